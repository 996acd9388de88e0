"""Count the turns that the stock has left for a player."""

from simcore.api import Cards, View, inline


@inline
def turns_left_for(view: View, unseen: Cards) -> int:
    """Return how many more turns the player gets if everyone draws from the stock until it is empty.

    An American three is replaced when it is drawn, so it gives nobody a turn. Red threes alone are left in the
    count, because they are few and allowing for them wins no more games.
    """
    rules = view.rules
    cards = view.stock - _threes_in_stock(view, unseen) if rules.american_threes else view.stock
    return int(cards / (rules.players * rules.draw))


@inline
def _threes_in_stock(view: View, unseen: Cards) -> int:
    """Return about how many bonus threes the stock holds. A hand seldom keeps one, but a talon may hide some."""
    outside_hands = unseen.size
    for seat in range(view.rules.players):
        if seat != view.seat:
            outside_hands -= view.hand_size(seat) - view.known(seat).size
    share_in_stock = view.stock / max(outside_hands, view.stock, 1)
    return min(int(share_in_stock * unseen.only(view.rules.bonus_threes).size + 0.5), view.stock)
