"""The report of `compare`: which of two strategies is better, where its points come from, and how each plays.

Its plots are in `plots.py`. "Par" is the win rate that the first strategy would have if it were
exactly as good as the second, and the "edge" is its win rate minus par. The report's text avoids both words.
"""

from collections.abc import Mapping
from functools import partial

from reports.content.compare.plots import draw_convergence, draw_margins, draw_points
from reports.content.notes import (
    LONGEST_SUGGESTED_SECONDS,
    duration,
    more_games_hint,
    par_clause,
    reading_notes,
)
from reports.content.provenance import provenance, rules_of, scores_text
from reports.rendering.document import (
    Document,
    Plot,
    Section,
    TextTable,
    interval,
    label_of,
    number,
    percent,
    percent_estimate,
    places_for,
    speed,
)
from simcore import Comparison, Estimate
from simcore.experiments.compare.measures import HABITS
from simcore.messages.text import counted
from simcore.stats.verdicts import games_to_decide

Row = Mapping[str, float]
# With fewer games than this, the measured gain from sharing decks is itself mostly luck.
_FEWEST_FOR_PAIRING_GAIN = 400
# A gain above this is measured too roughly to quote, and is put in words.
_LARGEST_QUOTED_PAIRING_GAIN = 5


def report(result: Comparison) -> Document:
    setup = result.setup
    title = (
        f"{result.first} against {result.second}: {counted(result.games, 'game')} of {setup['rules_name']}"
    )
    closing = provenance(setup, [setup["first"], setup["second"]], result.command)
    if result.same_play:
        no_difference = Section(text=["So there is no difference to measure."])
        return Document(title, result.explanation, [no_difference, *closing])
    sections = [
        Section(text=_opening_notes(result), table=_summary_table(result)),
        _margins_section(result),
        _convergence_section(result),
        _points_section(result),
        _habits_section(result),
        Section(text=_closing_notes(result)),
        *closing,
    ]
    return Document(title, result.explanation or _verdict(result), sections)


def _verdict(result: Comparison) -> str:
    first, second = result.first, result.second
    rate, low, high = result.win_rate
    # An interval that only just leaves out par must not be rounded onto it.
    is_borderline = min(abs(low - result.par), abs(high - result.par)) < 0.0005
    places = 2 if is_borderline else 1
    wins = f"{percent_estimate(rate, low, high, places)} of the games{par_clause(result.par)}"

    if result.verdict == "first":
        return f"{first} is better than {second}: it wins {wins}."
    if result.verdict == "second" and result.par == 0.5:
        second_rate = percent_estimate(1 - rate, 1 - high, 1 - low, places)
        return f"{second} is better than {first}: it wins {second_rate} of the games."
    if result.verdict == "second":
        return f"{second} is better than {first}, which wins only {wins}."
    if result.verdict == "equal":
        return f"{first} and {second} are equal to within half a percentage point: {first} wins {wins}."
    return f"Undecided: {first} wins {wins}, and that could be luck. {_how_to_decide(result)}".strip()


def _how_to_decide(result: Comparison) -> str:
    games = games_to_decide(result.edge, result.games)
    seconds = result.timing["play_seconds"] * games / result.games
    if seconds <= LONGEST_SUGGESTED_SECONDS:
        return f"Try --games {games}, which is enough to decide. That takes {duration(seconds)}."
    return f"To be sure of deciding it would take {duration(seconds)}. {more_games_hint(result.games, result.timing)}"


def _opening_notes(result: Comparison) -> list[str]:
    """Return what the reader must know to read the figures, including anything unusual about the games."""
    options = rules_of(result.setup).options
    start_scores = result.setup["start_scores"]
    notes = reading_notes(result.anytime_valid)
    if options.sides > 2:
        notes.append(
            f"{result.first} plays one of the {options.sides} sides, and {result.second} the others."
        )
    if min(start_scores) != max(start_scores):
        notes.append(
            f"The games start at {scores_text(start_scores)}, and {result.first} has the first of those "
            f"scores. To judge it fairly, {result.second} also played from that score, "
            f"and won {percent(result.par)}."
        )
    if result.capped_games:
        share = percent(result.capped_games / result.games)
        notes.append(
            f"Note: {result.capped_games:,} of the games ({share}) were cut short "
            f"by the limit of {counted(options.max_deals, 'deal')}. "
            "They count, and the side with the higher total won."
        )
    return notes


def _summary_table(result: Comparison) -> TextTable:
    rows = [_summary_row("Games won, %", result.win_rate, scale=100, min_places=1, sign=False)]
    if result.par != 0.5:
        label = f"Percentage points above {percent(result.par)}"
        rows.append(_summary_row(label, result.edge, scale=100, min_places=1, sign=True))
    rows.append(_summary_row("Average final lead, points", result.margin, scale=1, min_places=0, sign=True))
    return TextTable((f"For {result.first}", "Estimate", "95 % interval"), rows)


def _summary_row(label: str, estimate: Estimate, scale: int, min_places: int, sign: bool) -> tuple[str, ...]:
    value, low, high = (scale * part for part in estimate)
    places = places_for(low, high, min_places)
    return label, number(value, places, sign), interval(low, high, min_places, sign)


def _margins_section(result: Comparison) -> Section:
    return Section(
        "How the games ended",
        [f"Each bar shows the share of the games that ended with about that lead for {result.first}."],
        plot=Plot("margins", "How often the games ended with each lead", partial(draw_margins, result)),
        in_terminal=False,
    )


def _convergence_section(result: Comparison) -> Section:
    note = (
        "The line is the share of the games won so far, and the band around it is its 95 % interval. "
        "Early swings are the luck of the cards."
    )
    plot = Plot("convergence", "The win rate as games were added", partial(draw_convergence, result))
    return Section("How the estimate settled", [note], plot=plot, in_terminal=False)


def _points_section(result: Comparison) -> Section:
    # Leave out the sources of points that never came up, such as special hands under classic rules.
    sources = {name: row for name, row in result.rows_of("points").items() if row["first"] or row["second"]}
    rows = [_side_by_side_row(label_of(source), row, places=0) for source, row in sources.items()]
    return Section(
        "Where the points came from",
        [_largest_gains(result, sources)],
        TextTable(_side_by_side_header("Points per game", result), rows),
        Plot(
            "points",
            "The difference in points per game, by source",
            partial(draw_points, result, list(sources)),
        ),
    )


def _largest_gains(result: Comparison, sources: Mapping[str, Row]) -> str:
    """Return a sentence that names the source of points on which each strategy clearly gains most."""
    differences = {
        name: row["difference"] for name, row in sources.items() if row["low"] > 0 or row["high"] < 0
    }
    if not differences:
        return "These games show no clear difference in any source of points."
    signs = [(result.first, 1), (result.second, -1)]
    if result.verdict == "second":  # The winner is named first.
        signs.reverse()
    parts = []
    for strategy, sign in signs:
        gain, source = max((sign * difference, name) for name, difference in differences.items())
        if gain > 0:
            parts.append(
                f"{strategy} gains most on {label_of(source).lower()} ({number(gain, sign=True)} per game)"
            )
    return "; ".join(parts) + "."


def _habits_section(result: Comparison) -> Section:
    rows = []
    habits = result.rows_of("habits")
    for name, (_, _, label, places) in HABITS.items():
        scale = 100 if name.endswith("_rate") else 1
        row = {column: scale * value for column, value in habits[name].items()}
        rows.append(_side_by_side_row(label, row, places))
    return Section(
        "How they played", table=TextTable(_side_by_side_header("Average for one side", result), rows)
    )


def _side_by_side_header(title: str, result: Comparison) -> tuple[str, ...]:
    return title, result.first, result.second, "Difference", "95 % interval"


def _side_by_side_row(label: str, row: Row, places: int) -> tuple[str, ...]:
    """Return one measure for both strategies. The difference gets one more decimal place if it needs it."""
    difference_places = min(places_for(row["low"], row["high"], places), places + 1)
    difference, low, high = (
        number(row[column], difference_places, sign=True) for column in ("difference", "low", "high")
    )
    return label, number(row["first"], places), number(row["second"], places), difference, f"{low} to {high}"


def _closing_notes(result: Comparison) -> list[str]:
    averages = result.averages
    timing = result.timing
    return [
        f"The average game took {averages['deals_per_game']:.1f} deals "
        f"of {averages['turns_per_deal']:.0f} turns. Tied games: {result.drawn_games:,}. "
        f"Games cut short by the limit on deals: {result.capped_games:,}.",
        _shared_decks_note(result),
        f"Played in {timing['play_seconds']:.1f} s, at {speed(timing['games_per_second'])} games per second.",
    ]


def _shared_decks_note(result: Comparison) -> str:
    note = "As in duplicate bridge, the same shuffles were played again with the strategies changing seats."
    if result.games < _FEWEST_FOR_PAIRING_GAIN:
        return note
    if result.pairing_gain > _LARGEST_QUOTED_PAIRING_GAIN:
        return f"{note} That cancelled nearly all the luck of the cards."
    return f"{note} That made each game tell as much as {result.pairing_gain:.2f} games with new shuffles."
