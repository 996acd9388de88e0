"""The report of `leaks`: which kinds of decision cost a strategy most, and the habits behind that."""

from functools import partial
from typing import Any

from reports.content.notes import KIND_NAMES, more_games_hint, reading_notes, win_points
from reports.content.positions import case_picture, read_case
from reports.content.provenance import provenance, rules_of
from reports.rendering.document import (
    Axes,
    Document,
    Plot,
    Section,
    TextTable,
    labelled_table,
    percent,
    percent_estimate,
    rate_change,
)
from reports.rendering.plots import BLUE, PALE_GREY, draw_bars
from simcore import Leaks

_VERDICTS = {
    "leak": "a leak",
    "strength": "better left alone",
    "negligible": "hardly matters",
    "undecided": "not proven",
}


def report(leaks: Leaks) -> Document:
    setup = leaks.setup
    closing = provenance(setup, [setup["strategy"], setup["against"]], leaks.command)
    if leaks.teacher is None:
        verdict = (
            f"There is no teacher for {leaks.strategy} under these rules: none of expert, club and greedy is better. "
            f"It wins {percent_estimate(*leaks.win_rate)} of its games against {leaks.against}. "
            "`tune` or `train` may still improve it."
        )
        return Document(f"The leaks of {leaks.strategy} under {setup['rules_name']}", verdict, closing)
    notes = [
        f"On its own, {leaks.strategy} wins {percent_estimate(*leaks.win_rate)} of its games against {leaks.against}. "
        f"'Gain' is how many more games in a hundred it wins when {leaks.teacher} makes that kind of decision for it. "
        "The gains need not add up, because one decision makes the next easier or harder.",
        *reading_notes(leaks.anytime_valid),
    ]
    rows = [
        (KIND_NAMES[row.kind], _VERDICTS[row.verdict], *rate_change(row.gain, row.gain_low, row.gain_high))
        for row in leaks.rows.itertuples()
    ]
    table = TextTable(("Decision", "", "Gain", "95 % interval"), rows, numbers_from=2)
    plot = Plot("leaks", "The gain for each kind of decision", partial(_draw_gains, leaks), 2.8)
    sections = [Section(text=notes, table=table, plot=plot)]
    for example in leaks.examples.itertuples():
        sections += _example_sections(example, leaks)
    sections += closing
    title = (
        f"The leaks of {leaks.strategy} under {setup['rules_name']}: {leaks.games:,} games for each decision"
    )
    return Document(title, _verdict(leaks), sections)


def _verdict(leaks: Leaks) -> str:
    worst = next(leaks.rows.itertuples())
    if worst.verdict != "leak":
        hint = more_games_hint(leaks.games, leaks.timing)
        return f"No kind of decision is shown to cost {leaks.strategy} anything. {hint}".strip()
    habits = leaks.examples["habit"][leaks.examples["kind"] == worst.kind]
    habit = f" Above all, it {habits.iloc[0]}." if len(habits) else ""
    return (
        f"{leaks.strategy} loses most by {KIND_NAMES[worst.kind].lower()}: with {leaks.teacher}'s help there it wins "
        f"{percent(leaks.win_rate.value + worst.gain)} in place of {percent(leaks.win_rate.value)}.{habit}"
    )


def _example_sections(example: Any, leaks: Leaks) -> list[Section]:
    position, played, best = read_case(example, rules_of(leaks.setup))
    often = (
        f"{example.times_a_game:.1f} times a game"
        if example.times_a_game >= 0.95
        else f"once in {1 / example.times_a_game:.1f} games"
    )
    as_tip = f" To test it, give `tips` the line: {example.line}." if example.line else ""
    place = f"game {example.game}, deal {example.deal}, turn {example.turn}"
    introduction = f"That happens about {often}.{as_tip} Here is {place}."
    cost = f"That cost {win_points(example.loss)} of the chance to win. {example.reason}"
    title = f"It {example.habit}"
    plays = f"It chose to {played}. Better: {best}."
    return [
        Section(title, [introduction], labelled_table(position.in_words()), on_page=False),
        Section(text=[plays, cost], code=example.replay, on_page=False),
        Section(title, [introduction], in_terminal=False),
        Section(
            text=[cost], cards=case_picture(position, played, best), code=example.replay, in_terminal=False
        ),
    ]


def _draw_gains(leaks: Leaks, axes: Axes) -> None:
    rows = leaks.rows
    colours = [BLUE if verdict in ("leak", "strength") else PALE_GREY for verdict in rows["verdict"]]
    labels, gains = list(rows["kind"].map(KIND_NAMES)), 100 * rows[["gain", "gain_low", "gain_high"]]
    draw_bars(axes, labels, gains, colours, "Extra wins per 100 games (grey: not proven)")
