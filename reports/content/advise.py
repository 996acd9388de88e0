"""The report of `advise`."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from reports.content.provenance import options_of, provenance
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
from reports.rendering.plots import BLUE, ORANGE, plot_label
from simcore import Advice
from simcore.notation.cards import read_cards
from simcore.text import counted, listed

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_SHOWN = 8


def advice_document(a: Advice) -> Document:
    moves, player = a.moves, a.setup["strategy"]["strategy"]
    shown = moves[(moves.index < _SHOWN) | moves["is_strategys"] | moves["is_played"] | moves["is_tried"]]
    rows = [
        (
            str(move.Index + 1),
            move.play + _marks(move, player),
            percent_estimate(move.win_rate, move.win_rate_low, move.win_rate_high),
            "best" if move.Index == 0 else "too close" if move.too_close else _behind(move),
            f"{number(move.points, sign=True)} ({interval(move.points_low, move.points_high, 0, True)})",
        )
        for move in shown.itertuples()
    ]
    header = ("", "Play", "Wins the game", "Behind by", "This deal's margin")
    others = len(moves) - len(shown)
    notes = [f"{counted(others, 'other play')} ranked lower; --json has them all."] * bool(others) + [
        f"Each leading play was played out {moves['rollouts'].max():,} times on the same deals, so two can differ "
        f"clearly though their intervals overlap. It assumes that everyone, you too, plays on as {player} does, and "
        "that the unseen cards lie at random: nothing is read into what the others chose to throw or keep. After this "
        f"deal, the chance of winning comes from a fit to {a.fitted_games:,} games.",
    ]
    plot = Plot(
        "plays", "How far each play is behind the best", partial(_plays, shown), 1.3 + 0.36 * len(shown)
    )
    sections = [
        Section("The position", table=TextTable(("", ""), _position(a.position, a.setup), 2)),
        *[Section("Assumed", a.assumed)] * bool(a.assumed),
        Section(
            "The plays, with 95 % intervals",
            table=TextTable(header, rows, 2),
            plot=plot if len(shown) > 1 else None,
        ),
        Section("Why", [f"{move.Index + 1}. {_why(move)}" for move in shown.itertuples()]),
        Section(text=notes),
        *provenance(a.setup, (a.setup["strategy"],), a.command),
    ]
    return Document(f"Advice under {a.setup['rules_name']}", " ".join([*a.warnings, _verdict(a)]), sections)


def _verdict(a: Advice) -> str:
    best, close = a.moves["play"].iloc[0], list(a.moves["play"][a.moves["too_close"]])
    if len(a.moves) == 1:
        more = (
            " To ask what to play after the draw, add --drawn, and to a typed hand the card drawn."
            if best == "draw"
            else ""
        )
        return f"The only play is to {best}.{more}"
    if len(close) > 2:
        return f"Best: {best}. But {len(close)} other plays are too close to call."
    return f"Best: {best}." + (f" Too close to call: {'; '.join(close)}." if close else "")


def _position(p: Mapping[str, Any], setup: Mapping[str, Any]) -> list[tuple[str, str]]:
    options, pile = options_of(setup), p["pile"].replace("?", "4")
    names = [
        "your partner" if seat % options.sides == 0 else "an opponent" for seat in range(1, options.players)
    ]
    hands = [
        f"{name} {size}" + f" (with {known})" * bool(known) + f" and a talon of {talon}" * bool(talon)
        for name, size, known, talon in zip(names, p["hand_sizes"], p["known"], p["talon_sizes"], strict=True)
    ]
    theirs = zip(p["their_melds"].split(" / "), p["their_threes"], p["their_score"], strict=True)
    when = "after the draw" if p["drawn"] else "before the draw"
    return [
        ("Hand", f"{p['hand']} ({counted(len(read_cards(p['hand'])), 'card')}, {when})"),
        ("Your side", _side(" ".join(p["melds"]), p["threes"], p["score"])),
        *(("Their side", _side(*side)) for side in theirs),
        (
            "Pile",
            f"{p['pile']} ({counted(len(read_cards(pile)), 'card')}, the last on top)" if pile else "empty",
        ),
        ("Stock", counted(p["stock"], "card")),
        ("Other hands", f"In order of play: {listed(hands)}"),
    ]


def _side(melds: str, threes: str, score: int) -> str:
    return f"{melds or 'Not open'}{f'; threes {threes}' if threes else ''}; score {score:,}"


def _marks(move: Any, player: str) -> str:
    marks = (
        [f"{player}'s choice"] * move.is_strategys
        + ["as played"] * move.is_played
        + ["yours"] * move.is_tried
    )
    return f" ({', '.join(marks)})" if marks else ""


def _behind(move: Any) -> str:
    return f"{number(100 * move.behind, 1)} ± {number(100 * (move.behind_high - move.behind), 1)}"


def _why(move: Any) -> str:
    fines = f" and is fined {number(move.penalties)}" if move.penalties >= 0.5 else ""
    return (
        f"The next player takes the pile in {percent(move.next_takes_pile, 0)} of the deals. Your side goes out in "
        f"{percent(move.goes_out, 0)}, makes {move.canastas:.1f} canastas, strands {number(move.stranded_points)} "
        f"points{fines}."
    )


def _plays(shown: "pd.DataFrame", axes: "Axes") -> None:
    behind, places = 100 * shown["behind"], range(len(shown))
    colours = [BLUE if close else ORANGE for close in shown["too_close"]]
    axes.barh(places, behind, xerr=100 * shown["behind_high"] - behind, color=colours, height=0.6, capsize=2)
    axes.set_yticks(
        places, [plot_label(play.replace("take the pile with", "take"), 34) for play in shown["play"]]
    )
    axes.axvline(0, color="black", linewidth=1)
    axes.set(
        xlabel="Points of win chance behind the best" + "\nBlue: too close to call" * (BLUE in colours),
        ylim=(len(shown) - 0.4, -0.6),
    )
    axes.yaxis.grid(False)
