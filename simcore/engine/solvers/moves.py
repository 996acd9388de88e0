"""A strategy's everyday questions: is this legal, how do I take the pile, what is the table worth?"""

from simcore.cards.kinds import ACE
from simcore.cards.melds import NOTHING, Melds, lay, lay_wilds
from simcore.engine.rulebook.discarding import can_stay
from simcore.engine.rulebook.legality import judge_meld
from simcore.engine.rulebook.pile import judge_take
from simcore.engine.rulebook.scoring import NO_HANDS, score_side
from simcore.engine.solvers.going_out import can_go_out
from simcore.engine.solvers.openings import cheapest_opening_take
from simcore.engine.state import STOCK_OUT
from simcore.engine.view import View


def can_lay(view: View, laid: Melds) -> bool:
    """Whether `meld` may return this: the melds are legal, and so is some way to end the turn."""
    return not judge_meld(view, laid)


def can_take(view: View, laid: Melds) -> bool:
    """Whether `take` may return this, which includes the top card."""
    if judge_take(view, laid):
        return False
    after = view.after_take(laid)
    return can_stay(after) or can_go_out(after)


def cheapest_take(view: View, wild_cost: float = 1.0) -> Melds:
    """The legal take that spends least: a lay-off, else a pair, else a natural and a wild; or NOTHING.

    For a side that has not opened it includes the cheapest opening.
    """
    top = view.top
    if top > ACE:
        return NOTHING
    if not view.opened:
        return cheapest_opening_take(view, wild_cost)
    if top in view.melds.cards and can_take(view, lay(top, 1)):
        return lay(top, 1)
    if view.hand.count(top) >= 2:
        return lay(top, 3) if can_take(view, lay(top, 3)) else NOTHING
    with_wild = lay(top, 2) + lay_wilds(top, 1, view.hand)
    return with_wild if top not in view.melds.cards and can_take(view, with_wild) else NOTHING


def table_points(view: View, side: int) -> int:
    """What a side's melds and threes would score if the deal ended now; hands and going out are left out."""
    return score_side(view.rules, view.melds_of(side), view.threes_of(side), NO_HANDS, STOCK_OUT).points
