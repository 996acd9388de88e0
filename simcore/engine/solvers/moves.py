"""Answer a strategy's everyday questions: is this legal, how do I take the pile, what is the table worth?"""

from simcore.cards.kinds import ACE, CANASTA_SIZE, TWO, WILD_MELD
from simcore.cards.melds import NOTHING, Melds, lay, lay_wilds
from simcore.cards.packed import NO_CARDS, NO_RANKS, Cards, Ranks
from simcore.cards.repeats import joined_steps, overflowing
from simcore.engine.rulebook.discarding import can_avoid_going_out, can_stay
from simcore.engine.rulebook.legality import judge_meld
from simcore.engine.rulebook.melding import MIN_MELD_SIZE
from simcore.engine.rulebook.pile import judge_take
from simcore.engine.rulebook.scoring import NO_HANDS, score_side
from simcore.engine.solvers.going_out import can_go_out
from simcore.engine.solvers.openings import cheapest_opening, cheapest_opening_take
from simcore.engine.state import STOCK_OUT
from simcore.engine.table_rules import TableRules
from simcore.engine.view import View
from simcore.jit import cold, inline


def can_lay(view: View, laid: Melds) -> bool:
    """Return whether a strategy's `meld` may lay these cards: they are legal, and the turn can be ended."""
    return not judge_meld(view, laid)


def can_take(view: View, laid: Melds) -> bool:
    """Return whether a strategy's `take` may lay these cards, which include the top card of the pile."""
    if judge_take(view, laid):
        return False
    after = view.after_take(laid)
    return can_stay(after) or _can_end_without_cards(after)


@cold
def _can_end_without_cards(view: View) -> bool:
    return can_go_out(view) or can_avoid_going_out(view)


@inline
def one_step(view: View, first: Melds, second: Melds) -> Melds:
    """Return `first` and `second` as cards to lay together, where `second` was planned on `view.after(first)`.

    That is `first + second`, unless `first` finishes a canasta and `second` puts wilds in the next meld of its rank.
    """
    if view.rules.hand_and_foot and view.rules.shelves_canastas:
        return joined_steps(view.melds, first, second)
    return first + second


def cheapest_take(view: View, wild_cost: float = 1.0) -> Melds:
    """Return the legal take that spends least, or NOTHING: a lay-off, else a pair, else a natural and a wild.

    For a side that has not opened, the take includes the cheapest opening. `wild_cost` matters only then, and
    means what it does in `cheapest_opening`.
    """
    top = view.top
    if top > ACE:
        return (
            _take_of_wild(view, wild_cost)
            if view.rules.hand_and_foot and top in view.rules.takeable_tops
            else NOTHING
        )
    if not view.opened:
        return cheapest_opening_take(view, wild_cost)
    if top in view.melds.cards and can_take(view, lay(top, 1)):
        return lay(top, 1)
    if view.hand.count(top) >= 2:
        with_pair = lay(top, 3)
        if view.rules.hand_and_foot and view.rules.shelves_canastas and overflowing(view.melds, with_pair):
            return _take_into_next_meld(view)
        return with_pair if can_take(view, with_pair) else NOTHING
    with_wild = lay(top, 2) + lay_wilds(top, 1, view.hand)
    return with_wild if top not in view.melds.cards and can_take(view, with_wild) else NOTHING


@cold
def _take_of_wild(view: View, wild_cost: float) -> Melds:
    """Return the take of a wild on top with two of the same card, and with an opening if the side needs one."""
    twos = 3 if view.top == TWO else 0
    laid = lay(WILD_MELD, 0, twos, 3 - twos)
    if not view.opened and view.hand.count(view.top) >= 2:
        with_top = View(view._table, view.hand + Cards.of(view.top), view.melds, False)
        laid = cheapest_opening(with_top, wild_cost, laid)
    return laid if laid and can_take(view, laid) else NOTHING


@cold
def _take_into_next_meld(view: View) -> Melds:
    """Return a take that finishes the top card's meld and starts the next, with naturals or else with one wild."""
    top = view.top
    room = CANASTA_SIZE - view.melds.sizes.count(top)
    laid = lay(top, room + MIN_MELD_SIZE)
    if not can_take(view, laid):
        laid = one_step(view, lay(top, room), lay(top, 2) + lay_wilds(top, 1, view.hand))
    return laid if can_take(view, laid) else NOTHING


@inline
def table_points(view: View, side: int) -> int:
    """Return what a side's melds and threes would score if the deal ended now, without hands or going out."""
    return score_side(view.rules, view.melds_of(side), view.threes_of(side), NO_HANDS, STOCK_OUT).points


def hand_penalty(rules: TableRules, hand: Cards) -> int:
    """Return what one player's hand costs if the deal ends now: its card points, and any fine for sevens or aces."""
    score = score_side(rules, NOTHING, NO_CARDS, NO_HANDS.with_hand(hand), STOCK_OUT)
    return -score.cards_in_hand - score.held_sevens_and_aces


@inline
def feeding_ranks(view: View) -> Ranks:
    """Return the ranks that the next player could lay off to take the pile."""
    if view.frozen_for(view.next_side):
        return NO_RANKS
    theirs = view.their_melds
    takes_onto_canastas = view.rules.take_onto_canasta and not view.rules.closed_canastas
    return theirs.ranks if takes_onto_canastas else theirs.ranks - theirs.canastas
