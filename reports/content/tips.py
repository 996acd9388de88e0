"""The report of `tips`: whether following each piece of advice wins more games than ignoring it.

`Tips.rows` has a row for each strategy, tip and opponent. A `row` in this file is one of them, as
`itertuples` gives it.
"""

import math
import re
from functools import partial
from typing import Any

import pandas as pd

from reports.content.meanings import meaning_of
from reports.content.notes import LONGEST_SUGGESTED_SECONDS, duration, reading_notes, whole_games
from reports.content.provenance import provenance
from reports.rendering.document import Axes, Document, Plot, Section, TextTable, percent, rate_change
from reports.rendering.plots import label_rows, mark_zero, plot_label, series_style
from simcore import Tips
from simcore.messages.text import listed
from simcore.playbooks.lines import DISCARD_POINTS, looks_like_line
from simcore.stats.verdicts import round_up
from simcore.storage.setup import Setup

_HEADER = ("Tip", "Against", "Verdict", "Effect", "95 % interval", "Changes play", "Done anyway")
_COLUMN_NOTES = (
    "'Effect' is how many more games in a hundred are won by following the tip than by ignoring it.",
    "'Changes play' is the share of the deals in which the tip changed at least one move.",
    "'Done anyway' is how often the strategy follows the tip without being told, in turns where it matters.",
    "Among many tips, one may look good by luck, so a verdict needs more evidence than the interval alone.",
)


def report(tips: Tips) -> Document:
    setup = tips.setup
    strategies = list(tips.rows["strategy"].drop_duplicates())
    notes = [*_COLUMN_NOTES, *reading_notes(tips.anytime_valid, tips.rows["capped_games"].sum())]
    if tips.skipped:
        notes.append(f"Not tested: {strategies[-1]} has no parameters for {listed(tips.skipped)}.")
    height = 1.5 + 0.2 * min(len(tips.rows), 150)
    plot = Plot("tips", "Each tip's effect on the win rate", partial(_draw_effects, tips), height)

    sections = [Section(text=notes, plot=plot)]
    for strategy, rows in tips.rows.groupby("strategy", sort=False):
        table = TextTable(_HEADER, [_table_row(row, tips) for row in rows.itertuples()], numbers_from=3)
        sections.append(Section(f"For {strategy}", table=table))
    sections += [_tip_section(row, setup) for row in tips.rows.drop_duplicates("tip").itertuples()]
    teams = [setup["strategy"], *setup.get("other_strategies", ()), *setup["against"]]
    distinct_teams = {team["strategy"]: team for team in teams}.values()
    sections += provenance(setup, distinct_teams, tips.command)

    title = (
        f"Tips for {listed(strategies)} under {setup['rules_name']}: "
        f"{tips.games:,} games with each tip, and as many without"
    )
    return Document(title, _verdict(tips), sections)


def _verdict(tips: Tips) -> str:
    """Return a sentence for each strategy, on how the tips did against its first opponent."""
    against_first_opponent = tips.rows.drop_duplicates(["strategy", "tip"])
    sentences = [
        f"For {strategy} against {rows['against'].iloc[0]}, {_summary(rows)}."
        for strategy, rows in against_first_opponent.groupby("strategy", sort=False)
    ]
    if tips.disagreements:
        sentences.append(
            f"The strategies get different verdicts on {listed(map(_name, tips.disagreements))}."
        )
    return " ".join(sentences)


def _summary(rows: pd.DataFrame) -> str:
    """Return the words that name the tips that help and those that hurt."""
    if (rows["verdict"] == "never-applied").all():
        return f"{listed(map(_name, rows['tip']))} changed no move"
    if len(rows) == 1:
        return _one_tip(next(rows.itertuples()))
    parts = []
    for verdict, plural_verb in (("helps", "help"), ("hurts", "hurt")):
        names = list(map(_name, rows["tip"][rows["verdict"] == verdict]))
        if names:
            parts.append(f"{listed(names)} {verdict if len(names) == 1 else plural_verb}")
    return "; ".join(parts) or "no tip clearly helps or hurts"


def _name(tip: str) -> str:
    """Return a tip's name as it stands in a sentence."""
    return f"“{tip}”" if looks_like_line(tip) else tip


def _one_tip(row: Any) -> str:
    if row.verdict == "helps":
        return f"{_name(row.tip)} helps: it wins about {whole_games(100 * row.value, 'more')} in 100"
    if row.verdict == "hurts":
        return f"{_name(row.tip)} hurts: it loses about {whole_games(-100 * row.value, 'more')} in 100"
    most = whole_games(100 * max(row.high, -row.low))
    return f"{_name(row.tip)} makes no clear difference: at most about {most} in 100 either way"


def _table_row(row: Any, tips: Tips) -> tuple[str, ...]:
    # Each game is played with the tip and without it.
    seconds = 2 * row.more_games / max(tips.timing["games_per_second"], 1e-9)
    if row.more_games and seconds <= LONGEST_SUGGESTED_SECONDS:
        verdict = f"undecided; needs at most {round_up(row.more_games):,} more games, {duration(seconds)}"
    else:
        verdict = row.verdict.replace("-", " ")
    effect, effect_interval = rate_change(row.value, row.low, row.high)
    done_anyway = percent(row.own_accord_rate, 0) if math.isfinite(row.own_accord_rate) else "-"
    return row.tip, row.against, verdict, effect, effect_interval, percent(row.fired_rate), done_anyway


def _change(row: Any, setup: Setup) -> str:
    """Return what the player did otherwise to follow a tip, in words and then as the two strategies."""
    if f"[{row.tip}]" in row.follow:
        return f"putting this line on top of the strategy, as in {row.follow}"
    follow, instead = (dict(re.findall(r"(\w+)=([^,]+)", label)) for label in (row.follow, row.instead))
    changed = [name for name in follow if follow[name] != instead.get(name) and name in instead]
    if not changed or "meanings" not in setup:
        return f"playing as {row.follow} in place of {row.instead}"
    with_tip, without = (
        listed(meaning_of(setup, name, values[name]) for name in changed) for values in (follow, instead)
    )
    return f"{with_tip}, in place of {without} (that is, {row.follow} and {row.instead})"


def _tip_section(row: Any, setup: Setup) -> Section:
    """Return the section that says what a tip advises and how it was tested."""
    starts_at_zero = not row.start_scores.strip("0:")
    start = "" if starts_at_zero else f", in games that start at {row.start_scores}"
    sentences = [
        row.says,
        DISCARD_POINTS if row.tip.startswith(("discard +", "discard -")) else "",
        "" if row.verdict == "never-applied" else f"This was tested by {_change(row, setup)}{start}.",
        row.note,
    ]
    if row.replay:
        sentences.append("To see a game in which it changed a move, run:")
    return Section(row.tip, [" ".join(sentence for sentence in sentences if sentence)], code=row.replay)


def _draw_effects(tips: Tips, axes: Axes) -> None:
    names = list(tips.rows["tip"].drop_duplicates())
    pairings = tips.rows.groupby(["strategy", "against"], sort=False)
    for index, ((strategy, opponent), rows) in enumerate(pairings):
        # The pairings are spread out around each tip's line, so that their markers do not overlap.
        offset = 0.6 * ((index + 0.5) / len(pairings) - 0.5)
        positions = [names.index(tip) + offset for tip in rows["tip"]]
        effects = 100 * rows["value"]
        errors = 100 * (rows["high"] - rows["value"])
        colour, marker = series_style(index)
        label = f"{plot_label(strategy, 12)} against {plot_label(opponent, 12)}"
        axes.errorbar(effects, positions, xerr=errors, fmt=marker, color=colour, capsize=2, ms=5, label=label)
    mark_zero(axes)
    xlabel = "Extra wins per 100 games (lines: 95 % intervals)"
    label_rows(axes, [plot_label(name, 36) for name in names], xlabel)
    axes.figure.legend(ncols=2, loc="outside upper center")
