"""How `expert` plays Classic, counted over its self-play. Prints the figures, and draws the plots of the findings."""

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from reports.rendering.document import Plot
from reports.rendering.plots import SERIES, as_png
from simcore import api
from simcore.engine.view import view_of
from simcore.execution.recording import TurnLog, record_games
from simcore.experiments.framework.options import read_matchup
from strategies.tactics import timing

GAMES, SEED, FEWEST = 500, 2026, 40
PLOTS = Path(__file__).parents[1] / "docs" / "plots"
PILES = [1, 2, 3, 4, 6, 8, 11, 15]
# By habit: the label of each axis, and where the bands along the bottom start.
AXES = {
    "takes": ("Takes it, % of chances", "Cards in the pile", PILES),
    "freezes": ("Freezes, % of chances", "Cards in the pile", PILES),
    "opens": ("Opens, % of chances", "Wilds that the opening needs", [0, 1, 2, 3]),
    "goes-out": (
        "Goes out, % of chances",
        "Lead in the deal if it goes out",
        [-2000, -400, 0, 400, 800, 1200, 1600],
    ),
}
seen: dict[str, list[tuple[str, int, bool]]] = defaultdict(list)


def their_state(view: api.View) -> str:
    if not view.their_melds:
        return "they are not open"
    return "they have a canasta" if view.their_melds.canastas else "they have none"


def watch(turn: TurnLog) -> None:
    game, move = turn.before.copy(), turn.move
    view = view_of(game)
    if way := api.cheapest_take(view):
        kind = (
            "with a pair"
            if way.naturals.count(view.top) > 2
            else "with a wild"
            if way.cards.wilds
            else "by laying off"
        )
        seen["takes"].append((kind if view.opened else "by opening", view.pile.size, bool(move.take)))
    game.hands[turn.seat] += turn.drawn - turn.tabled
    view = view.after_take(move.take) if move.take else view_of(game)
    after = view.after(move.meld)
    if not view.opened and (opening := api.cheapest_opening(view, 5.0)):
        seen["opens"].append((their_state(view), opening.cards.wilds, after.opened))
    if (out := api.going_out(view)) and api.can_stay(view) and not timing.ends_game(view, out):
        seen["goes-out"].append((their_state(view), timing.deal_lead(view, out), after.hand.size <= 1))
    if (
        after.hand.wilds
        and after.hand.size > 2
        and view.their_melds
        and view.pile
        and not view.frozen_for_all
    ):
        kind = (
            "not yet open"
            if not after.opened
            else "open, 7 cards or more"
            if after.hand.size > 7
            else "open, fewer"
        )
        seen["freezes"].append((kind, view.pile.size, move.discard in api.WILDS))


def draw(rates: Any, habit: str, axes: Any) -> None:
    up, across, starts = AXES[habit]
    for (kind, line), (colour, marker) in zip(rates.items(), SERIES, strict=False):
        axes.plot(
            [starts.index(start) for start in line.index], line, color=colour, marker=marker, label=kind
        )
    names = [f"{start}" if start + 1 in starts else f"{start}+" for start in starts]
    axes.set_xticks(
        range(len(starts)),
        [f"under {starts[1]}" if start < -1000 else n for start, n in zip(starts, names, strict=True)],
    )
    axes.set(xlabel=across, ylabel=up, ylim=(-3, 103))
    axes.figure.legend(
        ncols=len(rates.columns), loc="outside upper center", columnspacing=0.8, handletextpad=0.3
    )


if __name__ == "__main__":
    for log in record_games(
        read_matchup("expert", "expert", "classic", None, SEED, None), range(0, 2 * GAMES, 2)
    ):
        for turn in (turn for deal in log.deals for turn in deal.turns if not turn.move.passes):
            watch(turn)
    for habit, rows in seen.items():
        frame, starts = pd.DataFrame(rows, columns=["kind", "at", "did"]), AXES[habit][2]
        frame["at"] = [max([starts[0], *(start for start in starts if start <= at)]) for at in frame["at"]]
        counts = frame.groupby(["at", "kind"])["did"].agg(["mean", "size"])
        rates = (100 * counts["mean"][counts["size"] >= FEWEST]).unstack()
        print(f"\n{habit}: {100 * frame['did'].mean():.0f} % of {len(frame):,} chances\n{rates.round()}")
        (PLOTS / f"expert-{habit}.png").write_bytes(as_png(Plot(habit, "", partial(draw, rates, habit), 3.2)))
