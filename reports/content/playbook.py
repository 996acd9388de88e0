"""The report of `playbook`: one page to print, with the lines as sentences and what each is worth."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from reports.content.provenance import provenance, rules_of
from reports.rendering.document import Axes, Document, Plot, Section, TextTable, percent_estimate, rate_change
from reports.rendering.plots import BLUE, PALE_GREY, draw_bars
from simcore import Playbook
from simcore.messages.text import counted, listed
from simcore.playbooks.actions import DECISIONS, DISCARDING
from simcore.playbooks.lines import DISCARD_POINTS
from simcore.rules.options import CANASTA, HAND_AND_FOOT

_MELDING = {
    CANASTA: "finish canastas, lay all your naturals but a discard and one card, keep your other wilds,",
    HAND_AND_FOOT: "lay all your naturals, and finish canastas, but put no wild on the longest melds while you need "
    "them clean. Keep your other wilds, go to your foot when you can,",
}
_THREES = {CANASTA: "a black three", HAND_AND_FOOT: "a red three, a black three"}
_WORTH_NOTE = (
    "'Worth' is how many more games in 100 the playbook wins with that line than without it, against club, greedy "
    "and itself. Lines work together, so a worth holds in this playbook and is no general law."
)
_ROUGH_WIDTH = 0.1


def report(playbook: Playbook) -> Document:
    setup, lines = playbook.setup, playbook.lines
    game = rules_of(setup).options.game
    rows = [
        (row.topic, row.says, "{} ({})".format(*rate_change(row.worth, row.worth_low, row.worth_high)))
        for row in lines.itertuples()
    ]
    how_to_repeat, rules = provenance(setup, [], playbook.command)
    sections = [
        Section(text=[defaults_in_words(game)]),
        *line_sections(rows, "Worth", game),
        Section(text=[f"{_WORTH_NOTE} {_start(playbook)}"]),
        Section(
            "The lines as a strategy's file has them", code="\n".join(lines["line"]), is_screen_only=True
        ),
        Section(
            plot=worth_plot(lines["says"], lines) if len(lines) else None,
            in_terminal=False,
            is_screen_only=True,
        ),
        *(replace(section, is_screen_only=True) for section in (how_to_repeat, rules)),
    ]
    title = f"A playbook of {counted(len(lines), 'line')} for {setup['rules_name']}"
    return Document(title, _verdict(playbook), sections, is_one_page=True)


def defaults_in_words(game: str) -> str:
    """Return how to read a playbook, and what to do where it is silent."""
    return (
        "For each decision, follow the first line that fits. Where none fits, take the pile, open with few cards and "
        f"few wilds, {_MELDING[game]} and go out. 'They' are the side that plays next."
    )


def line_sections(rows: Iterable[Sequence[str]], last_title: str, game: str) -> list[Section]:
    """Return a table of a playbook's lines for each topic. A row has a line's topic, its sentence and one more cell."""
    discards = f"{DISCARD_POINTS} Of equal cards, throw {_THREES[game]} or else the lowest."
    by_topic: dict[str, list[Sequence[str]]] = {}
    for topic, *cells in rows:
        by_topic.setdefault(topic, []).append(cells)
    return [
        Section(
            text=[discards] if topic == DECISIONS[DISCARDING].topic else (),
            table=TextTable((topic, last_title), cells),
        )
        for topic, cells in by_topic.items()
    ]


def _verdict(playbook: Playbook) -> str:
    rates = [
        f"{percent_estimate(row.value, row.low, row.high, 0)} against {row.Index}"
        for row in playbook.win_rates.itertuples()
    ]
    par = "" if playbook.par == 0.5 else f" An even share is {100 * playbook.par:.0f} %."
    is_rough = (playbook.win_rates["high"] - playbook.win_rates["low"]).max() > _ROUGH_WIDTH
    hint = " This run was too short to show much. Give it more --games or --minutes." if is_rough else ""
    return f"On fresh deals it wins {listed(rates)}.{par}{hint}"


def _start(playbook: Playbook) -> str:
    start = f"the playbook for {playbook.start} that comes with canasta-sim"
    if not playbook.improved:
        return f"The search found nothing clearly better than {start}, so these are its lines."
    gain, gain_interval = rate_change(*playbook.gain)
    return (
        f"The search started from {start}, and changed the games won in 100 by {gain} ({gain_interval}). "
        "It never played against expert. The ranges are 95 % intervals."
    )


def worth_plot(sentences: Iterable[str], lines: Any) -> Plot:
    """Return the plot of a table that has the column `worth`, with its low and its high."""
    labels = [
        textwrap.fill(f"{place}. {sentence}", 62, max_lines=2, placeholder=" …")
        for place, sentence in enumerate(sentences, 1)
    ]
    return Plot(
        "playbook", "What each line is worth", partial(_draw_worths, labels, lines), 1 + 0.32 * len(lines)
    )


def _draw_worths(labels: list[str], lines: Any, axes: Axes) -> None:
    colours = [BLUE if low > 0 else PALE_GREY for low in lines["worth_low"]]
    draw_bars(
        axes, labels, 100 * lines[["worth", "worth_low", "worth_high"]], colours, "Extra wins per 100 games"
    )
    axes.tick_params(axis="y", labelsize=8)
