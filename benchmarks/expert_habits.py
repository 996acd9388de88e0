"""Count how `expert` plays Classic against itself, and draw the plots for docs/findings.md.

For each of four habits it finds every turn that offered the choice, and prints how often `expert` took it.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from benchmarks.matchups import self_play
from reports.rendering.document import Plot
from reports.rendering.plots import SERIES, as_png
from simcore import api
from simcore.engine.view import view_of
from simcore.execution.recording import record_games
from simcore.notation.logs import TurnLog
from strategies.tactics import timing

GAMES = 500
SEED = 2026
# A point that rests on fewer chances than this is left off its plot.
FEWEST_CHANCES = 40
PLOTS = Path(__file__).parents[1] / "docs" / "plots"


class PlotAxes(NamedTuple):
    y_label: str
    x_label: str
    band_starts: list[int]
    """The x values are grouped into bands that start here. The first band also takes all below it."""


PILE_BANDS = [1, 2, 3, 4, 6, 8, 11, 15]
LEAD_BANDS = [-2000, -400, 0, 400, 800, 1200, 1600]
AXES = {
    "takes": PlotAxes("Takes it, % of chances", "Cards in the pile", PILE_BANDS),
    "freezes": PlotAxes("Freezes, % of chances", "Cards in the pile", PILE_BANDS),
    "opens": PlotAxes("Opens, % of chances", "Wilds that the opening needs", [0, 1, 2, 3]),
    "goes-out": PlotAxes("Goes out, % of chances", "Lead in the deal if it goes out", LEAD_BANDS),
}


class Chance(NamedTuple):
    """One occasion on which `expert` could have followed a habit."""

    habit: str
    situation: str
    """The line of the plot to which it belongs."""
    x: int
    taken: bool


def chances_in(turn: TurnLog) -> Iterator[Chance]:
    """Yield the chances that one turn offered."""
    game = turn.before.copy()
    move = turn.move
    view = view_of(game)
    take = api.cheapest_take(view)
    if take:
        yield Chance("takes", way_of_taking(view, take), view.pile.size, bool(move.take))

    game.hands[turn.seat] += turn.drawn - turn.tabled
    view = view.after_take(move.take) if move.take else view_of(game)
    after = view.after(move.meld)
    opening = api.NOTHING if view.opened else api.cheapest_opening(view, wild_cost=5.0)
    if opening:
        yield Chance("opens", opponents_state(view), opening.cards.wilds, after.opened)

    out = api.going_out(view)
    if out and api.can_stay(view) and not timing.ends_game(view, out):
        yield Chance("goes-out", opponents_state(view), timing.deal_lead(view, out), after.hand.size <= 1)

    can_spare_a_wild = after.hand.wilds and after.hand.size > 2
    if can_spare_a_wild and view.their_melds and view.pile and not view.frozen_for_all:
        yield Chance("freezes", own_state(after), view.pile.size, move.discard in api.WILDS)


def way_of_taking(view: api.View, take: api.Melds) -> str:
    if not view.opened:
        return "by opening"
    if take.naturals.count(view.top) > 2:
        return "with a pair"
    return "with a wild" if take.cards.wilds else "by laying off"


def opponents_state(view: api.View) -> str:
    if not view.their_melds:
        return "they are not open"
    return "they have a canasta" if view.their_melds.canastas else "they have none"


def own_state(before_discard: api.View) -> str:
    if not before_discard.opened:
        return "not yet open"
    return "open, 7 cards or more" if before_discard.hand.size > 7 else "open, fewer"


def chances_by_habit() -> dict[str, list[Chance]]:
    """Play the games, and return every chance that they offered."""
    matchup = self_play("expert", "classic", SEED)
    chances = defaultdict(list)
    # Each odd game repeats the deals of the one before, which in self-play gives the same game.
    for game in record_games(matchup, range(0, 2 * GAMES, 2)):
        turns = (turn for deal in game.deals for turn in deal.turns if not turn.move.passes)
        for turn in turns:
            for chance in chances_in(turn):
                chances[chance.habit].append(chance)
    return chances


def rates_of(chances: Any, band_starts: list[int]) -> Any:
    """Return the percentage of a frame's chances that were taken, by band (rows) and situation (columns)."""
    bands = [
        max((start for start in band_starts if start <= x), default=band_starts[0]) for x in chances["x"]
    ]
    counts = chances.assign(band=bands).groupby(["band", "situation"])["taken"].agg(["mean", "size"])
    return (100 * counts["mean"][counts["size"] >= FEWEST_CHANCES]).unstack()


def band_labels(band_starts: list[int]) -> list[str]:
    labels = [f"{start}" if start + 1 in band_starts else f"{start}+" for start in band_starts]
    if band_starts[0] < 0:
        labels[0] = f"under {band_starts[1]}"
    return labels


def draw(rates: Any, habit: str, axes: Any) -> None:
    """Draw one habit's rates on matplotlib axes, with a line for each situation."""
    y_label, x_label, band_starts = AXES[habit]
    for (situation, line), (colour, marker) in zip(rates.items(), SERIES, strict=False):
        positions = [band_starts.index(start) for start in line.index]
        axes.plot(positions, line, color=colour, marker=marker, label=situation)
    axes.set_xticks(range(len(band_starts)), band_labels(band_starts))
    axes.set(xlabel=x_label, ylabel=y_label, ylim=(-3, 103))
    axes.figure.legend(
        ncols=len(rates.columns), loc="outside upper center", columnspacing=0.8, handletextpad=0.3
    )


def main() -> None:
    for habit, chances in chances_by_habit().items():
        frame = pd.DataFrame(chances)
        rates = rates_of(frame, AXES[habit].band_starts)
        print(f"\n{habit}: {100 * frame['taken'].mean():.0f} % of {len(frame):,} chances\n{rates.round()}")
        plot = Plot(habit, "", partial(draw, rates, habit), 3.2)
        (PLOTS / f"expert-{habit}.png").write_bytes(as_png(plot))


if __name__ == "__main__":
    main()
