"""Tactics for judging when to go out, and when the deal is about to end anyway.

An argument called `out` holds the cards that the player would lay to go out, as `going_out` gives them.
"""

from simcore.api import CANASTA_SIZE, Melds, View, inline, table_points, three_points

# The points that a card in another player's hand is assumed to be worth, when nothing is known of it.
UNKNOWN_CARD = 13
_BELOW_ANY_SCORE = -(2**60)


@inline
def projected_points_at(view: View, side: int, unknown_card: float) -> float:
    """Return what a side would score for the deal if the viewing player went out now, without his bonus.

    That is its points on the table, less the cards in its other players' hands. A card that the viewing
    player cannot know costs `unknown_card` points.
    """
    points: float = table_points(view, side)
    seat = side
    while seat < view.rules.players:
        if seat != view.seat:
            known = view.known(seat)
            points -= known.points + unknown_card * (view.hand_size(seat) - known.size)
        seat += view.rules.sides
    return points


def projected_points(view: View, side: int) -> int:
    """Return `projected_points_at`, with each unknown card at `UNKNOWN_CARD` points."""
    return int(projected_points_at(view, side, UNKNOWN_CARD))


def _scores_after(view: View, out: Melds, with_totals: bool) -> tuple[int, int]:
    """Return our projected score after going out, and that of the best other side.

    The scores are for the whole game if `with_totals` is true, and else for this deal alone.
    """
    after = view.after(out)
    theirs = _BELOW_ANY_SCORE
    for side in range(view.rules.sides):
        if side != view.side:
            their_total = view.total_of(side) if with_totals else 0
            theirs = max(theirs, their_total + projected_points(after, side))
    our_total = view.total if with_totals else 0
    ours = our_total + projected_points(after, view.side) + view.rules.going_out
    return ours, theirs


def deal_lead(view: View, out: Melds) -> int:
    """Return by how many points going out seems to win the deal. It is negative for a loss."""
    ours, theirs = _scores_after(view, out, with_totals=False)
    return ours - theirs


def ends_game(view: View, out: Melds) -> bool:
    """Return whether going out seems to end the game: this is the last deal, or a side reaches the target."""
    if view.deals_left:
        return view.deals_left == 1
    ours, theirs = _scores_after(view, out, with_totals=True)
    return max(ours, theirs) >= view.rules.target


def wins_game(view: View, out: Melds) -> bool:
    """Return whether going out seems to end the game with our side ahead of every other."""
    ours, theirs = _scores_after(view, out, with_totals=True)
    is_over = view.deals_left == 1 if view.deals_left else ours >= view.rules.target
    return is_over and ours > theirs


@inline
def _opponent_may_go_out(view: View, side: int) -> bool:
    melds = view.melds_of(side)
    return side != view.side and len(melds.canastas) >= view.rules.canastas_to_go_out and bool(melds)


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
            is_closing |= view.hand_size(seat) <= cards and _opponent_may_go_out(view, view.side_of(seat))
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
            if len(view.melds_of(side).canastas) < view.rules.threes_need_canastas:
                most = max(most, three_points(view.rules, view.threes_of(side)))
    return most


def stranded_points(view: View) -> int:
    """Return what the viewing player would lose if his partner went out now.

    That is the points in his hand, and a bonus for each canasta that he could finish with at most one wild.
    """
    unfinished = view.melds.unfinished
    sizes_with_hand = view.melds.sizes + view.hand.only(unfinished)
    finishable = sizes_with_hand.at_least(CANASTA_SIZE - min(view.hand.wilds, 1)) & unfinished
    return view.hand.points + view.rules.mixed_canasta * len(finishable)
