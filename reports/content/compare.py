"""The report of `compare`."""

from functools import partial

import pandas as pd

from reports.content import compare_plots
from reports.content.provenance import ANYTIME_NOTE, options_of, provenance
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
)
from simcore import Comparison
from simcore.stats.verdicts import games_to_decide
from simcore.text import counted

_HABITS = {
    "piles_per_deal": ("Piles taken a deal", 2),
    "cards_taken_per_deal": ("Cards taken a deal", 1),
    "canastas_per_deal": ("Canastas a deal", 2),
    "natural_canastas_per_deal": ("of them natural", 2),
    "opened_rate": ("Opens, % of deals", 1),
    "opening_turn": ("Opens in own turn no.", 2),
    "go_out_rate": ("Goes out, % of deals", 1),
    "concealed_rate": ("concealed, % of deals", 2),
}


# With fewer games than this, the gain from sharing decks is itself mostly luck.
_FEWEST_FOR_PAIRING_GAIN = 400


def comparison_document(c: Comparison) -> Document:
    title = f"{c.first} against {c.second}: {counted(c.games, 'game')} of {c.setup['rules_name']}"
    closing = provenance(c.setup, (c.setup["first"], c.setup["second"]), c.command)
    if c.same_play:
        return Document(
            title, c.explanation, [Section(text=["So there is no difference to measure."]), *closing]
        )
    points = c.points[(c.points["first"] != 0) | (c.points["second"] != 0)]
    header = ("", c.first, c.second, "Difference", "95 % interval")
    point_rows = [_row(label_of(str(source)), row, 0) for source, row in points.iterrows()]
    habit_rows = [
        _row(label, c.habits.loc[name] * (100 if name.endswith("_rate") else 1), places)
        for name, (label, places) in _HABITS.items()
    ]
    sections = [
        Section(text=_basis(c), table=_headline(c)),
        Section(
            "How the games ended",
            [f"Each bar counts the games that ended with about that lead for {c.first}."],
            plot=Plot("margins", "The distribution of the final margin", partial(compare_plots.margins, c)),
            in_terminal=False,
        ),
        Section(
            "How the estimate settled",
            ["The band is the 95 % interval after so many games. Early swings are the luck of the cards."],
            plot=Plot(
                "convergence", "The win rate as games were added", partial(compare_plots.convergence, c)
            ),
            in_terminal=False,
        ),
        Section(
            "Where the points came from",
            [_why(c, points)],
            TextTable(("Points a game", *header[1:]), point_rows),
            Plot(
                "points",
                "The difference in points a game, by source",
                partial(compare_plots.points, c, points),
            ),
        ),
        Section("How they played", table=TextTable(("Each side", *header[1:]), habit_rows)),
        Section(text=[_the_games(c)]),
        *closing,
    ]
    return Document(title, c.explanation or verdict_sentence(c), sections)


def verdict_sentence(c: Comparison) -> str:
    _, low, high = c.win_rate
    # An interval that only just leaves out par must not be rounded onto it.
    places = 2 if min(abs(low - c.par), abs(high - c.par)) < 0.0005 else 1
    wins, par = (
        percent_estimate(*c.win_rate, places),
        "" if c.par == 0.5 else f", where par is {percent(c.par)}",
    )
    if c.verdict == "first":
        return f"{c.first} is better than {c.second}: it wins {wins} of the games{par}."
    if c.verdict == "second" and not par:
        theirs = percent_estimate(1 - c.win_rate.value, 1 - high, 1 - low, places)
        return f"{c.second} is better than {c.first}: it wins {theirs} of the games."
    if c.verdict == "second":
        return f"{c.second} is better than {c.first}, which wins only {wins} of the games{par}."
    if c.verdict == "equal":
        return f"{c.first} and {c.second} are equal to within half a point: {c.first} wins {wins} of the games{par}."
    return (
        f"Undecided: {c.first} wins {wins} of the games{par}, and that could be luck. "
        f"Try --games {games_to_decide(c.edge, c.games)}, which is enough to decide."
    )


def _basis(c: Comparison) -> list[str]:
    options, scores = options_of(c.setup), c.setup["start_scores"]
    texts = [ANYTIME_NOTE] if c.anytime_valid else []
    if options.sides > 2:
        texts.append(f"{c.first} holds one of {options.sides} sides, and {c.second} the others.")
    if min(scores) != max(scores):
        texts.append(
            f"Games start at {' : '.join(map(str, scores))}. Par is what {c.second} wins from the first place."
        )
    if c.capped_games:
        texts.append(
            f"Note: {c.capped_games:,} of the games ({percent(c.capped_games / c.games)}) reached the cap of "
            f"{counted(options.max_deals, 'deal')} before the target. They count, and the higher total won."
        )
    return texts


def _headline(c: Comparison) -> TextTable:
    low, high = 100 * c.win_rate.low, 100 * c.win_rate.high
    rows = [
        ("Games won, %", number(100 * c.win_rate.value, places_for(low, high, 1)), interval(low, high, 1))
    ]
    if c.par != 0.5:
        value, low, high = (100 * part for part in c.edge)
        rows.append(
            (
                "Over par, points of %",
                number(value, places_for(low, high, 1), True),
                interval(low, high, 1, True),
            )
        )
    value, low, high = c.margin
    rows.append(
        ("Final margin, points", number(value, places_for(low, high, 0), True), interval(low, high, 0, True))
    )
    return TextTable((f"For {c.first}", "Estimate", "95 % interval"), rows)


def _row(label: str, row: pd.Series, places: int) -> tuple[str, ...]:
    finer = min(places_for(row["low"], row["high"], places), places + 1)
    spread = f"{number(row['low'], finer, True)} to {number(row['high'], finer, True)}"
    return (
        label,
        number(row["first"], places),
        number(row["second"], places),
        number(row["difference"], finer, True),
        spread,
    )


def _why(c: Comparison, points: pd.DataFrame) -> str:
    clear = points[(points["low"] > 0) | (points["high"] < 0)]["difference"]
    if clear.empty:
        return "These games show no clear difference in any source of points."
    parts = [
        f"{name} gains most on {label_of(str(gains.idxmax())).lower()} ({number(gains.max(), sign=True)} a game)"
        for name, gains in ((c.first, clear[clear > 0]), (c.second, -clear[clear < 0]))
        if not gains.empty
    ]
    return "; ".join(reversed(parts) if c.verdict == "second" else parts) + "."


def _the_games(c: Comparison) -> str:
    play = c.play["value"]
    if c.games < _FEWEST_FOR_PAIRING_GAIN:
        pairing = "Both played every side of the same decks."
    elif c.pairing_gain > 5:
        pairing = (
            "Both played every side of the same decks, which cancelled nearly all the luck of the cards."
        )
    else:
        pairing = (
            f"Both played every side of the same decks, which made each game worth {c.pairing_gain:.2f} "
            "games on separate decks."
        )
    return (
        f"A game took {play['deals_per_game']:.1f} deals of {play['turns_per_deal']:.0f} turns. "
        f"Capped games: {c.capped_games:,}. Drawn games: {c.drawn_games:,}. {pairing} "
        f"Played in {c.timing['play_seconds']:.1f} s, {c.timing['games_per_second']:,.0f} games a second."
    )
