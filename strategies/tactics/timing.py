"""Tactics for judging when to go out, and when the deal is about to end anyway."""

from simcore.api import CANASTA_SIZE, View, canastas_lacking, inline, three_points
from simcore.api import UNKNOWN_CARD as UNKNOWN_CARD
from simcore.api import deal_lead as deal_lead
from simcore.api import ends_game as ends_game
from simcore.api import projected_points as projected_points
from simcore.api import projected_points_at as projected_points_at
from simcore.api import wins_game as wins_game
from strategies.tactics import books


@inline
def _opponent_may_go_out(view: View, side: int) -> bool:
    melds = view.melds_of(side)
    if view.rules.hand_and_foot:
        return side != view.side and not canastas_lacking(view.rules, melds)
    return side != view.side and melds.canasta_count >= view.rules.canastas_to_go_out and bool(melds)


def they_may_go_out(view: View) -> bool:
    """Return whether any other side has the canastas to go out."""
    found = False
    for side in range(view.rules.sides):
        found |= _opponent_may_go_out(view, side)
    return found


@inline
def deal_is_closing(view: View, stock: int, cards: int) -> bool:
    """Return whether the deal is about to end.

    It is if the stock has fewer than `stock` cards, or if an opponent who may go out holds `cards` or fewer.
    With `cards` at 0, only the stock counts.
    """
    is_closing = view.stock < stock
    if cards:
        for seat in range(view.rules.players):
            is_closing |= view.hand_size(seat) + view.foot_size(seat) <= cards and _opponent_may_go_out(
                view, view.side_of(seat)
            )
    return is_closing


def can_catch_unopened(view: View, minimum: int) -> bool:
    """Return whether another side has yet to open, and needs `minimum` points or more to do so."""
    found = False
    for side in range(view.rules.sides):
        found |= side != view.side and not view.melds_of(side) and view.minimum_of(side) >= minimum
    return found


def controls_pile(view: View, size: int) -> bool:
    """Return whether the player has just taken a pile of about `size` cards, or has two pairs to take one."""
    if view.took:
        return view.hand.size >= size
    return view.pile.size >= size and len(view.hand.at_least(2)) >= 2


@inline
def threes_at_stake(view: View) -> int:
    """Return the most points that any one side has in threes, while it lacks the canastas to score them."""
    most = 0
    if view.rules.threes_need_canastas:
        for side in range(view.rules.sides):
            if view.melds_of(side).canasta_count < view.rules.threes_need_canastas:
                most = max(most, three_points(view.rules, view.threes_of(side)))
    return most


def stranded_points(view: View) -> int:
    """Return what the viewing player would lose if his partner went out now.

    That is the points in his hand and any foot, and a bonus for each canasta that he could finish with one wild
    or none.
    """
    unfinished = view.melds.unfinished
    sizes_with_hand = view.melds.sizes + view.hand.only(unfinished)
    finishable = sizes_with_hand.at_least(CANASTA_SIZE - min(view.hand.wilds, 1)) & unfinished
    held = int(books.cost_of_going_out_now(view)) if view.rules.hand_and_foot else view.hand.points
    return held + view.rules.mixed_canasta * len(finishable)
