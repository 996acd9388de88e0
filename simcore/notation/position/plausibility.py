"""Notice what looks like a slip in a typed position. Advice is still given, since positions may be cut down."""

from simcore.engine.state import Game
from simcore.engine.view import view_of
from simcore.text import counted


def likely_slips(game: Game, drawn: bool) -> list[str]:
    """Return a sentence for each thing in the position that real play could not have led to."""
    return [*_hand_size_slips(game, drawn), *_minimum_slips(game)]


def _hand_size_slips(game: Game, drawn: bool) -> list[str]:
    view, rules = view_of(game), game.table.rules
    if view.opened:
        return []
    size, dealt = view.hand.size, rules.hand_size
    # Until his side opens, a player who draws two cards gains one in each turn, and any other player gains none.
    fewest = dealt + drawn
    if size == fewest or (size > fewest and rules.draw > 1):
        return []
    held = f"You hold {counted(size, 'card')}"
    if not drawn and size == dealt + 1:
        return [f"{held}, one more than were dealt. Have you drawn already? If so, add --drawn."]
    if drawn and size == dealt:
        return [f"{held}, as many as were dealt. Add the card that you drew, or leave out --drawn."]
    when = "after" if drawn else "before"
    return [
        f"{held}, but until his side opens a player holds {fewest} {when} the draw. Check the hand and the melds."
    ]


def _minimum_slips(game: Game) -> list[str]:
    rules, found = game.table.rules, []
    for index, side in enumerate(list(game.table.sides)[: rules.sides]):
        may_be_splash = rules.splash and side.melds.natural_canastas
        if side.melds and side.melds.points < side.minimum and not may_be_splash:
            found.append(
                f"{'Their' if index else 'Your'} melds come to {side.melds.points} points, which cannot have met "
                f"the minimum of {side.minimum}. Check the melds and the score."
            )
    return found
