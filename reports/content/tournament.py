"""The report of `tournament`: a rating for each strategy, and the result of each pairing."""

from functools import partial
from typing import Any

from reports.content.notes import reading_notes
from reports.content.provenance import provenance
from reports.rendering.document import (
    Axes,
    Document,
    Plot,
    Section,
    TextTable,
    interval,
    number,
    percent,
    percent_estimate,
)
from reports.rendering.plots import BLUE, label_rows, plot_label
from simcore import Tournament


def report(tournament: Tournament) -> Document:
    setup = tournament.setup
    sections = [
        _ratings_section(tournament),
        _pairings_section(tournament),
        *provenance(setup, setup["strategies"], tournament.command),
    ]
    title = (
        f"A tournament under {setup['rules_name']}: {tournament.games:,} games for each pair of strategies"
    )
    return Document(title, _verdict(tournament), sections)


def _verdict(tournament: Tournament) -> str:
    leader = tournament.ratings.index[0]
    own_matches = [
        match for match in tournament.matches.itertuples() if leader in (match.first, match.second)
    ]
    if all(_winner(match) == leader for match in own_matches):
        return f"{leader} ranks first, and beats every other strategy."
    return f"{leader} ranks first, but does not clearly beat every other strategy."


def _winner(match: Any) -> str | None:
    """Return the clearly better strategy in a row of `Tournament.matches`, if there is one."""
    return {"first": match.first, "second": match.second}.get(match.verdict)


def _ratings_section(tournament: Tournament) -> Section:
    rows = [
        (str(name), number(elo, sign=True), interval(low, high, sign=True), number(100 * edge, 1, sign=True))
        for name, elo, low, high, edge in tournament.ratings.itertuples()
    ]
    notes = [
        *_cautions(tournament),
        *_scale_notes(tournament.par),
        *reading_notes(tournament.anytime_valid, tournament.matches["capped_games"].sum()),
    ]
    table = TextTable(("Strategy", "Rating", "95 % interval", "Extra wins"), rows)
    height = 1.2 + 0.4 * min(len(rows), 60)
    plot = Plot("ratings", "The ratings with their intervals", partial(_draw_ratings, tournament), height)
    return Section("Ratings", notes, table, plot)


def _cautions(tournament: Tournament) -> list[str]:
    """Return a sentence for each thing in the results that the ratings cannot show."""
    cautions = [
        f"These go round in a circle, which no ranking can show: {' beats '.join([*cycle, cycle[0]])}."
        for cycle in tournament.cycles
    ]
    for name, edge in tournament.ratings["edge"].items():
        if edge <= -tournament.par:
            cautions.append(f"{name} never won, so its true rating may be far lower than the one shown.")
    return cautions


def _scale_notes(par: float) -> list[str]:
    """Return the paragraphs that explain the table. `par` is the win rate in an even match."""
    extra_wins = (
        "'Extra wins' is how many more games in a hundred a strategy wins than it would in an even match, on "
        "average over its opponents."
    )
    if par == 0.5:
        scale = (
            "These are Elo ratings, as in chess, and they average 0. A strategy that is rated 100 higher "
            "than another wins 64 % of their games; at 200 higher it wins 76 %."
        )
        return [scale, extra_wins]
    seating = (
        "In each pairing, the first strategy plays one side and the second plays all the others. So in an "
        f"even match the first wins {percent(par)}."
    )
    return [seating, f"{extra_wins} The rating is that figure on the Elo scale, which is used in chess."]


def _pairings_section(tournament: Tournament) -> Section:
    rows = [
        (
            match.first,
            match.second,
            _winner(match) or match.verdict,
            percent_estimate(match.value, match.low, match.high),
        )
        for match in tournament.matches.itertuples()
    ]
    note = "A strategy is called better only if its lead is too large to be luck, even among many pairings."
    table = TextTable(("First", "Second", "Better", "Games won by the first"), rows, numbers_from=3)
    return Section("Who beats whom", [note], table)


def _draw_ratings(tournament: Tournament, axes: Axes) -> None:
    ratings = tournament.ratings
    positions = range(len(ratings))
    errors = [ratings["elo"] - ratings["low"], ratings["high"] - ratings["elo"]]
    axes.errorbar(ratings["elo"], positions, xerr=errors, fmt="o", color=BLUE, capsize=5, markersize=5)
    label_rows(axes, [plot_label(name, 26) for name in ratings.index], "Elo rating (lines: 95 % intervals)")
