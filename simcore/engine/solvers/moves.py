"""Answer a strategy's everyday questions: is this legal, how do I take the pile, what is the table worth?"""

from simcore.cards.kinds import ACE
from simcore.cards.melds import NOTHING, Melds, lay, lay_wilds
from simcore.cards.packed import NO_CARDS, NO_RANKS, Cards, Ranks
from simcore.engine.rulebook.discarding import can_avoid_going_out, can_stay
from simcore.engine.rulebook.legality import judge_meld
from simcore.engine.rulebook.pile import judge_take
from simcore.engine.rulebook.scoring import NO_HANDS, score_side
from simcore.engine.solvers.going_out import can_go_out
from simcore.engine.solvers.openings import cheapest_opening_take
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


def cheapest_take(view: View, wild_cost: float = 1.0) -> Melds:
    """Return the legal take that spends least, or NOTHING: a lay-off, else a pair, else a natural and a wild.

    For a side that has not opened, the take includes the cheapest opening. `wild_cost` matters only then, and
    means what it does in `cheapest_opening`.
    """
    top = view.top
    if top > ACE:
        return NOTHING
    if not view.opened:
        return cheapest_opening_take(view, wild_cost)
    if top in view.melds.cards and can_take(view, lay(top, 1)):
        return lay(top, 1)
    if view.hand.count(top) >= 2:
        with_pair = lay(top, 3)
        return with_pair if can_take(view, with_pair) else NOTHING
    with_wild = lay(top, 2) + lay_wilds(top, 1, view.hand)
    return with_wild if top not in view.melds.cards and can_take(view, with_wild) else NOTHING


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
