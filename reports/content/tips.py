"""The report of `tips`."""

import math
from functools import partial
from typing import TYPE_CHECKING, Any

from reports.content.provenance import ANYTIME_NOTE, capped_note, provenance
from reports.rendering.document import Document, Plot, Section, TextTable, interval, number, percent
from reports.rendering.plots import SERIES, plot_label
from simcore import Tips
from simcore.text import listed

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def tips_document(t: Tips) -> Document:
    players = list(t.rows["strategy"].drop_duplicates())
    notes = [
        "The effect is the win rate with the tip less that without it, in points, on the same decks. Applied is "
        "the share of deals in which it changed a move. Unbidden is how often the strategy, left to itself, plays "
        "just as the tip would where that matters. Verdicts allow for the number of rows.",
        *[f"{players[-1]} has no parameters for {listed(t.skipped)}."] * bool(t.skipped),
        *[ANYTIME_NOTE] * t.anytime_valid,
        *capped_note(t.rows["capped_games"].sum()),
    ]
    height = 1.5 + 0.2 * min(len(t.rows), 150)
    sections = [
        Section(
            "", notes, plot=Plot("tips", "Each tip's effect on the win rate", partial(_effects, t), height)
        )
    ]
    header = ("Tip", "Against", "Verdict", "Effect", "95 % interval", "Applied", "Unbidden")
    for player, rows in t.rows.groupby("strategy", sort=False):
        sections.append(
            Section(f"For {player}", table=TextTable(header, list(map(_row, rows.itertuples())), 3))
        )
    for tip in t.rows.drop_duplicates("tip").itertuples():
        start = f", from scores of {tip.start_scores}" if tip.start_scores.strip("0:") else ""
        meaning = f"{tip.says} Taken to mean {tip.follow}, in place of {tip.instead}{start}. {tip.note}"
        text = meaning.strip() + (" A game in which it changed a move:" if tip.replay else "")
        sections.append(Section(tip.tip, [text], code=tip.replay))
    teams = (t.setup["strategy"], *t.setup.get("other_strategies", ()), *t.setup["against"])
    sections += provenance(t.setup, {team["strategy"]: team for team in teams}.values(), t.command)
    title = f"Tips for {listed(players)} under {t.setup['rules_name']}: {t.games:,} games a matchup"
    return Document(title, _verdict(t), sections)


def _row(row: Any) -> tuple[str, ...]:
    verdict = (
        f"undecided; about {row.more_games:,} more games" if row.more_games else row.verdict.replace("-", " ")
    )
    own_accord = getattr(row, "own_accord_rate", math.nan)
    effect = number(100 * row.value, 1, True), interval(100 * row.low, 100 * row.high, 1, True)
    unbidden = percent(own_accord, 0) if math.isfinite(own_accord) else "-"
    return row.tip, row.against, verdict, *effect, percent(row.fired_rate), unbidden


def _verdict(t: Tips) -> str:
    sentences = []
    for player, first in t.rows.drop_duplicates(["strategy", "tip"]).groupby("strategy", sort=False):
        parts = [
            f"{listed(names)} {word if len(names) == 1 else word[:-1]}"
            for word in ("helps", "hurts")
            if (names := list(first["tip"][first["verdict"] == word]))
        ]
        found = "; ".join(parts) or "no tip clearly helps or hurts"
        if (first["verdict"] == "never-applied").all():
            found = f"{listed(first['tip'])} changed no move"
        sentences.append(f"For {player} against {first['against'].iloc[0]}, {found}.")
    return " ".join(sentences + [f"They disagree on {listed(t.disagreements)}."] * bool(t.disagreements))


def _effects(t: Tips, axes: "Axes") -> None:
    names, lines = list(t.rows["tip"].drop_duplicates()), t.rows.groupby(["strategy", "against"], sort=False)
    for n, ((player, opponent), rows) in enumerate(lines):
        colour, marker = SERIES[n % len(SERIES)]
        places = [names.index(tip) + 0.6 * ((n + 0.5) / len(lines) - 0.5) for tip in rows["tip"]]
        errors, label = (
            100 * (rows["high"] - rows["value"]),
            f"{plot_label(player, 12)} against {plot_label(opponent, 12)}",
        )
        axes.errorbar(
            100 * rows["value"], places, xerr=errors, fmt=marker, color=colour, capsize=2, ms=5, label=label
        )
    axes.axvline(0, color="black", linewidth=1)
    axes.set_yticks(range(len(names)), [plot_label(name, 24) for name in names])
    axes.set(xlabel="Effect on the win rate, points (95 % intervals)", ylim=(len(names) - 0.5, -0.5))
    axes.figure.legend(ncols=2, loc="outside upper center")
