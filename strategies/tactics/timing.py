"""When to go out, and when the deal is about to end anyway."""

from simcore.api import CANASTA_SIZE, Melds, View, inline, table_points, three_points

# What a card that cannot be seen is taken to cost its holder.
UNKNOWN_CARD = 13


def projected_points(view: View, side: int) -> int:
    """What a side would score if the player in view went out now, going out itself aside."""
    points, seat = table_points(view, side), side
    while seat < view.rules.players:
        if seat != view.seat:
            known = view.known(seat)
            points -= known.points + UNKNOWN_CARD * (view.hand_size(seat) - known.size)
        seat += view.rules.sides
    return points


def _standing(view: View, out: Melds, with_totals: bool) -> tuple[int, int]:
    """Our points after going out with these cards, and the best opponents'."""
    after, theirs = view.after(out), -(2**60)
    for side in range(view.rules.sides):
        if side != view.side:
            theirs = max(theirs, projected_points(after, side) + view.total_of(side) * with_totals)
    return projected_points(after, view.side) + view.rules.going_out + view.total * with_totals, theirs


def deal_lead(view: View, out: Melds) -> int:
    """By how much going out with these cards seems to win the deal."""
    ours, theirs = _standing(view, out, False)
    return ours - theirs


def ends_game(view: View, out: Melds) -> bool:
    ours, theirs = _standing(view, out, True)
    return max(ours, theirs) >= view.rules.target


def wins_game(view: View, out: Melds) -> bool:
    ours, theirs = _standing(view, out, True)
    return ours >= view.rules.target and ours > theirs


@inline
def _may_go_out(view: View, side: int) -> bool:
    return side != view.side and len(view.melds_of(side).canastas) >= view.rules.canastas_to_go_out


def they_may_go_out(view: View) -> bool:
    """Whether any other side has the canastas to go out."""
    found = False
    for side in range(view.rules.sides):
        found |= _may_go_out(view, side)
    return found


@inline
def deal_is_closing(view: View, stock: int, cards: int) -> bool:
    """Whether the stock is under `stock`, or an opponent who may go out holds `cards` or fewer."""
    closing = view.stock < stock
    if cards:
        for seat in range(view.rules.players):
            closing |= view.hand_size(seat) <= cards and _may_go_out(view, view.side_of(seat))
    return closing


def can_catch_unopened(view: View, minimum: int) -> bool:
    """Whether opponents who need this much or more have yet to open."""
    found = False
    for side in range(view.rules.sides):
        found |= side != view.side and not view.melds_of(side) and view.minimum_of(side) >= minimum
    return found


def controls_pile(view: View, size: int) -> bool:
    """Whether the player has just taken a pile of about this size, or holds the pairs to take the one there."""
    if view.took:
        return view.hand.size >= size
    return view.pile.size >= size and len(view.hand.at_least(2)) >= 2


@inline
def threes_at_stake(view: View) -> int:
    """The most that any side's threes are worth, of sides that still lack the canastas to score them."""
    most = 0
    if view.rules.threes_need_canastas:
        for side in range(view.rules.sides):
            if len(view.melds_of(side).canastas) < view.rules.threes_need_canastas:
                most = max(most, three_points(view.rules, view.threes_of(side)))
    return most


def stranded_points(view: View) -> int:
    """What going out now would cost the player asked: his cards, and any canasta that he could finish."""
    unfinished = view.melds.unfinished
    naturals = view.melds.sizes + view.hand.only(unfinished)
    finishable = naturals.at_least(CANASTA_SIZE - min(view.hand.wilds, 1)) & unfinished
    return view.hand.points + view.rules.mixed_canasta * len(finishable)
