"""The report of `advise`: the position as it was understood, and the plays ranked from the best down.

A `move` in this file is one row of `Advice.moves`, as `itertuples` gives it. Its `Index` is its rank, from 0.
"""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from reports.content.notes import INTERVAL_NOTE
from reports.content.provenance import options_of, provenance
from reports.rendering.document import (
    Document,
    Plot,
    Section,
    TextTable,
    interval,
    labelled_table,
    number,
    percent,
    percent_estimate,
)
from reports.rendering.plots import BLUE, ORANGE, mark_zero, plot_label
from simcore import Advice
from simcore.notation.cards import read_cards
from simcore.text import counted, listed

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_TOP_PLAYS_SHOWN = 8
_MOST_CLOSE_PLAYS_NAMED = 2


def advice_document(advice: Advice) -> Document:
    moves = advice.moves
    strategy = advice.setup["strategy"]["strategy"]
    is_marked = moves["is_strategys"] | moves["is_played"] | moves["is_tried"]
    shown = moves[(moves.index < _TOP_PLAYS_SHOWN) | is_marked]

    sections = [Section("The position", table=labelled_table(_position_rows(advice.position, advice.setup)))]
    if advice.assumed:
        sections.append(Section("What was assumed", advice.assumed))
    sections += [
        _plays_section(shown, strategy),
        Section("What each play leads to", [_consequences(move) for move in shown.itertuples()]),
        Section(text=_closing_notes(advice, strategy, plays_left_out=len(moves) - len(shown))),
        *provenance(advice.setup, [advice.setup["strategy"]], advice.command),
    ]
    verdict = " ".join([*advice.warnings, _verdict(moves)])
    return Document(f"Advice under {advice.setup['rules_name']}", verdict, sections)


def _verdict(moves: "pd.DataFrame") -> str:
    best = moves["play"].iloc[0]
    if len(moves) == 1:
        if best == "draw":
            return (
                "The only play is to draw. To ask what to play after the draw, add --drawn. "
                "If you typed the hand, also add the card that you drew to it."
            )
        return f"The only play is to {best}."
    close = list(moves["play"][moves["too_close"]])
    if len(close) > _MOST_CLOSE_PLAYS_NAMED:
        return f"Best: {best}. But {len(close)} other plays are too close to call."
    if close:
        return f"Best: {best}. Too close to call: {'; '.join(close)}."
    return f"Best: {best}."


def _position_rows(position: Mapping[str, Any], setup: Mapping[str, Any]) -> list[tuple[str, str]]:
    hand_size = counted(len(read_cards(position["hand"])), "card")
    when = "after the draw" if position["drawn"] else "before the draw"
    rows = [
        ("Hand", f"{position['hand']} ({hand_size}, {when})"),
        ("Your side", _side_text(" ".join(position["melds"]), position["threes"], position["score"])),
    ]
    their_melds = position["their_melds"].split(" / ")
    for side in zip(their_melds, position["their_threes"], position["their_score"], strict=True):
        rows.append(("Their side", _side_text(*side)))
    rows += [
        ("Pile", _pile_text(position["pile"])),
        ("Stock", counted(position["stock"], "card")),
        ("Other hands", _other_hands_text(position, options_of(setup).sides)),
    ]
    return rows


def _side_text(melds: str, threes: str, score: int) -> str:
    parts = [melds or "Has not opened"]
    if threes:
        parts.append(f"threes {threes}")
    parts.append(f"score {score:,}")
    return "; ".join(parts)


def _pile_text(pile: str) -> str:
    if not pile:
        return "empty"
    size = len(read_cards(pile.replace("?", "4")))  # To be counted, an unknown card can be read as any card.
    return f"{pile} ({counted(size, 'card')}, the last on top)"


def _other_hands_text(position: Mapping[str, Any], sides: int) -> str:
    hands = zip(position["hand_sizes"], position["known"], position["talon_sizes"], strict=True)
    parts = []
    for seat, (size, known_cards, talon_size) in enumerate(hands, start=1):
        who = "your partner" if seat % sides == 0 else "an opponent"
        part = f"{who} has {size}"
        if known_cards:
            part += f" (including {known_cards})"
        if talon_size:
            part += f" and a talon of {talon_size}"
        parts.append(part)
    return f"In order of play: {listed(parts)}"


def _plays_section(shown: "pd.DataFrame", strategy: str) -> Section:
    notes = [
        INTERVAL_NOTE,
        "'Behind by' is how many percentage points lower your chance to win is than with the best play. "
        "'Too close' means that the gap could be luck.",
        "'Lead in this deal' is your side's points for the deal minus those of the opponents.",
    ]
    if any(":" in play for play in shown["play"]):
        notes.append("A colon names the meld that cards go on: Q:2 means a two laid on the queens.")
    header = ("", "Play", "Chance to win the game", "Behind by", "Lead in this deal")
    table = TextTable(header, [_play_row(move, strategy) for move in shown.itertuples()], numbers_from=2)
    plot = None
    if len(shown) > 1:
        height = 1.3 + 0.36 * len(shown)
        plot = Plot("plays", "How far each play is behind the best", partial(_draw_plays, shown), height)
    return Section("The plays, best first", notes, table, plot)


def _play_row(move: Any, strategy: str) -> tuple[str, ...]:
    return (
        str(move.Index + 1),
        _marked_play(move, strategy),
        percent_estimate(move.win_rate, move.win_rate_low, move.win_rate_high),
        _behind_text(move),
        f"{number(move.points, sign=True)} ({interval(move.points_low, move.points_high, sign=True)})",
    )


def _marked_play(move: Any, strategy: str) -> str:
    """Return a play in words, followed by who chose it, if anyone did."""
    marks = []
    if move.is_strategys:
        marks.append(f"{strategy}'s choice")
    if move.is_played:
        marks.append("as played")
    if move.is_tried:
        marks.append("yours")
    return f"{move.play} ({', '.join(marks)})" if marks else str(move.play)


def _behind_text(move: Any) -> str:
    if move.Index == 0:
        return "best"
    if move.too_close:
        return "too close"
    return f"{number(100 * move.behind, 1)} ± {number(100 * (move.behind_high - move.behind), 1)}"


def _consequences(move: Any) -> str:
    penalties = f" It pays {number(move.penalties)} in penalties." if move.penalties >= 0.5 else ""
    return (
        f"{move.Index + 1}. The next player takes the pile {percent(move.next_takes_pile, 0)} of the time. "
        f"Your side goes out {percent(move.goes_out, 0)} of the time. "
        f"On average it makes {move.canastas:.1f} canastas "
        f"and is left with {number(move.stranded_points)} points in hand.{penalties}"
    )


def _closing_notes(advice: Advice, strategy: str, plays_left_out: int) -> list[str]:
    notes = []
    if plays_left_out:
        notes.append(f"{counted(plays_left_out, 'other play')} ranked lower; --json has them all.")
    return [
        *notes,
        f"Each leading play was played out to the end of the deal {advice.moves['rollouts'].max():,} times. "
        "All met the same cards, so one can be clearly better than another even if their intervals overlap.",
        f"The advice assumes that everyone, you too, plays on as {strategy} does. "
        "Unseen cards are dealt at random: nothing is read into what the others chose to throw or keep.",
        "The chance to win the game is worked out from the scores after this deal, going by how "
        f"{advice.fitted_games:,} simulated games turned out.",
    ]


def _draw_plays(shown: "pd.DataFrame", axes: "Axes") -> None:
    positions = range(len(shown))
    behind = 100 * shown["behind"]
    errors = 100 * shown["behind_high"] - behind
    colours = [BLUE if is_close else ORANGE for is_close in shown["too_close"]]
    axes.barh(positions, behind, xerr=errors, color=colours, height=0.6, capsize=2)
    labels = [plot_label(play.replace("take the pile with", "take"), 34) for play in shown["play"]]
    axes.set_yticks(positions, labels)
    mark_zero(axes)
    xlabel = "Chance to win given up, percentage points"
    if BLUE in colours:
        xlabel += "\nBlue: too close to call"
    axes.set(xlabel=xlabel, ylim=(len(shown) - 0.4, -0.6))
    axes.yaxis.grid(False)
