"""Count how often a strategy takes the pile, opens, freezes and goes out when it has the choice.

Each count is kept by situation and by a band of the figure that matters most to that choice. All but `count_habits`
is compiled.
"""

import numpy as np
from numpy.typing import NDArray

from simcore.cards.melds import NOTHING
from simcore.cards.packed import NATURALS, WILDS
from simcore.engine.rulebook.discarding import can_stay, discards
from simcore.engine.rulebook.going_out import goes_out
from simcore.engine.rulebook.pile import must_take
from simcore.engine.solvers.going_out import going_out
from simcore.engine.solvers.moves import cheapest_take, table_points
from simcore.engine.solvers.openings import cheapest_opening
from simcore.engine.state import Game, Move
from simcore.engine.step import apply, start_turn
from simcore.engine.stepper import DRAW_FROM_STOCK
from simcore.engine.view import View, view_of
from simcore.engine.walker import Observer
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.execution.watching import one_game_a_rotation, walker_for, watch
from simcore.jit import inline, outline
from simcore.jit.blocks import ArrayOf

SITUATIONS = 10
(
    TAKE_TO_OPEN,
    TAKE_WITH_PAIR,
    TAKE_WITH_WILD,
    TAKE_BY_LAYING_OFF,
    OPEN_FIRST,
    OPEN_SECOND,
    FREEZE_UNOPENED,
    FREEZE_OPENED,
    OUT_BEFORE_THEIR_CANASTA,
    OUT_AFTER_THEIR_CANASTA,
) = range(SITUATIONS)

# Each band starts at one of these. The first band also takes all that is below it.
PILE_SIZES = np.array([1, 2, 3, 4, 6, 8, 11, 15])
WILDS_NEEDED = np.array([0, 1, 2, 3])
TABLE_LEADS = np.array([-2000, -500, 0, 500, 1000, 1500, 2000])
"""How far the side would be ahead of the next side on the table, once it had laid its cards to go out."""
_MOST_BANDS = len(PILE_SIZES)
# At this cost of a wild, an opening uses as few as it can.
_SAVING_WILDS = 5.0


class _Counter(Observer):
    label = "the counting of habits"

    counts: ArrayOf("int64", 3, True)  # type: ignore[valid-type]
    before: Game

    def before_turn(self, game: Game) -> None:
        self.before = game

    def after_turn(self, game: Game) -> None:
        if not game.move.passes and not game.move.special:
            _count_turn(self, game.move)


PROGRAM = walker_for(_Counter)


def count_habits(matchup: Matchup, rotations: int) -> NDArray[np.int64]:
    """Play one game of each rotation. Return counts by situation, by band, and by whether the chance was taken."""
    counts = np.zeros((SITUATIONS, _MOST_BANDS, 2), np.int64)
    watch(
        LoadedMatchup(matchup), _Counter(counts=counts), one_game_a_rotation(range(rotations), matchup.sides)
    )
    return counts


@outline
def _count_turn(counter: _Counter, move: Move) -> None:
    game = counter.before
    start_turn(game, move.keep_three)
    _count_taking(counter, view_of(game), move)
    if not move.take:
        apply(game, DRAW_FROM_STOCK)
    view = view_of(game).after_take(move.take) if move.take else view_of(game)
    after = view.after(move.meld)

    opening = NOTHING if view.opened else cheapest_opening(view, _SAVING_WILDS)
    if opening:
        situation = OPEN_SECOND if view.their_melds else OPEN_FIRST
        _count(counter, situation, WILDS_NEEDED, opening.cards.wilds, after.opened)
    out = going_out(view)
    if out and can_stay(view):
        situation = OUT_AFTER_THEIR_CANASTA if view.their_melds.canastas else OUT_BEFORE_THEIR_CANASTA
        lead = table_points(view.after(out), view.side) - table_points(view, view.next_side)
        _count(counter, situation, TABLE_LEADS, lead, goes_out(after))
    is_open_to_them = bool(view.pile) and not view.frozen_for(view.next_side) and not view.rules.frozen_never
    if is_open_to_them and after.hand.size > 2 and discards(after) & WILDS and discards(after) & NATURALS:
        situation = FREEZE_OPENED if after.opened else FREEZE_UNOPENED
        _count(counter, situation, PILE_SIZES, view.pile.size, move.discard in WILDS)


@inline
def _count_taking(counter: _Counter, view: View, move: Move) -> None:
    take = cheapest_take(view)
    if not take or must_take(view):
        return
    if not view.opened:
        situation = TAKE_TO_OPEN
    elif take.cards.wilds:
        situation = TAKE_WITH_WILD
    else:
        situation = TAKE_WITH_PAIR if take.naturals.count(view.top) > 2 else TAKE_BY_LAYING_OFF
    _count(counter, situation, PILE_SIZES, view.pile.size, bool(move.take))


@inline
def _count(
    counter: _Counter, situation: int, band_starts: NDArray[np.int64], figure: int, was_done: bool
) -> None:
    band = 0
    while band + 1 < len(band_starts) and figure >= band_starts[band + 1]:
        band += 1
    counter.counts[situation, band, int(was_done)] += 1
