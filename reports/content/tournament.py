"""The report of `tournament`."""

from functools import partial
from typing import TYPE_CHECKING

from reports.content.provenance import ANYTIME_NOTE, capped_note, provenance
from reports.rendering.document import (
    Document,
    Plot,
    Section,
    TextTable,
    interval,
    number,
    percent,
    percent_estimate,
)
from reports.rendering.plots import BLUE, plot_label
from simcore import Tournament

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def tournament_document(t: Tournament) -> Document:
    ratings = [
        (str(name), number(elo, sign=True), interval(low, high, 0, True), number(100 * edge, 1, True))
        for name, elo, low, high, edge in t.ratings.itertuples()
    ]
    matches = [
        (
            m.first,
            m.second,
            {"first": m.first, "second": m.second}.get(m.verdict, m.verdict),
            percent_estimate(m.value, m.low, m.high),
        )
        for m in t.matches.itertuples()
    ]
    if t.par == 0.5:
        scale = "Ratings average 0. A lead of 100 means winning 64 % of the games, and 200 means 76 %."
    else:
        scale = (
            f"The first of a pairing holds one side and the second the others, so par is {percent(t.par)}. "
            "The ranking is by mean edge over par, which the rating puts on the Elo scale."
        )
    notes = [
        f"A cycle: {' beats '.join([*cycle, cycle[0]])}. No single ranking tells that story."
        for cycle in t.cycles
    ]
    notes += [
        f"{name} never won, so its rating is only an upper bound."
        for name, edge in t.ratings["edge"].items()
        if edge <= -t.par
    ]
    notes += [ANYTIME_NOTE] * t.anytime_valid + capped_note(t.matches["capped_games"].sum())
    sections = [
        Section(
            "Ratings",
            [*notes, scale],
            TextTable(("Strategy", "Elo", "95 % interval", "Mean edge, points"), ratings),
            Plot(
                "ratings",
                "The ratings with their intervals",
                partial(_ratings, t),
                1.2 + 0.4 * min(len(ratings), 60),
            ),
        ),
        Section(
            "Who beats whom",
            ["A winner is named only if it stands out even among this many pairings."],
            TextTable(("First", "Second", "Better", "First wins"), matches, 3),
        ),
        *provenance(t.setup, t.setup["strategies"], t.command),
    ]
    return Document(
        f"A tournament under {t.setup['rules_name']}: {t.games:,} games a pairing", _verdict(t), sections
    )


def _verdict(t: Tournament) -> str:
    leader, matches = t.ratings.index[0], t.matches
    as_first, as_second = (
        matches[matches[side] == leader]["verdict"] == side for side in ("first", "second")
    )
    if as_first.all() and as_second.all():
        return f"{leader} ranks first, and beats every other strategy."
    return f"{leader} ranks first, but does not clearly beat every other strategy."


def _ratings(t: Tournament, axes: "Axes") -> None:
    elo, places = t.ratings["elo"], range(len(t.ratings))
    errors = [elo - t.ratings["low"], t.ratings["high"] - elo]
    axes.errorbar(elo, places, xerr=errors, fmt="o", color=BLUE, capsize=5, markersize=5)
    axes.set_yticks(places, [plot_label(name, 26) for name in t.ratings.index])
    axes.set(xlabel="Elo rating, with 95 % intervals", ylim=(len(places) - 0.5, -0.5))
