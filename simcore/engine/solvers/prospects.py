"""Estimate what going out would lead to, from the cards that a player can see or remember.

An argument called `out` holds the cards that the player would lay to go out, as `going_out` gives them.
"""

from simcore.cards.melds import Melds
from simcore.engine.rulebook.scoring import hand_cost
from simcore.engine.solvers.moves import table_points
from simcore.engine.view import View
from simcore.jit import inline

# The points that a card in another player's hand is assumed to be worth, when nothing is known of it.
UNKNOWN_CARD = 13
_BELOW_ANY_SCORE = -(2**60)


@inline
def projected_points_at(view: View, side: int, unknown_card: float) -> float:
    """Return what a side would score for the deal if the viewing player went out now, without his bonus.

    That is its points on the table, less the cards in its other players' hands and feet. A card that the viewing
    player cannot know costs `unknown_card` points.
    """
    points: float = table_points(view, side)
    seat = side
    while seat < view.rules.players:
        if seat != view.seat:
            known = view.known(seat)
            if view.rules.hand_and_foot:
                # Players throw their threes away, but nobody has yet seen those in a foot.
                mean_cost = hand_cost(view.rules, view.rules.deck) / view.rules.deck_size
                points -= hand_cost(view.rules, known) - known.points + mean_cost * view.foot_size(seat)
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
