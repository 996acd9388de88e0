"""The questions that the engine puts to the strategy in a seat."""

from collections.abc import Callable
from typing import Any

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING
from simcore.engine.rulebook.going_out import empties_hand
from simcore.engine.state import Action, Game, Phase
from simcore.engine.view import View
from simcore.jit import inline
from simcore.jit.intrinsics import call_at

# A question has the number of the phase in which a game waits for its answer.
TAKE = Phase.TAKE.value
PLAY = Phase.PLAY.value
ASK = Phase.ASK.value
PERMIT = Phase.PERMIT.value
KEEP_THREE = Phase.KEEP_THREE.value
SHOW_SPECIAL = Phase.SHOW_SPECIAL.value
# These ask for one half of PLAY. The engine never does, but a strategy that is made of others does.
MELD_ONLY, DISCARD_ONLY = -1, -2

Hook = Callable[[View, Any], Any]
"""A function `(view, params)` that makes one decision."""


@inline
def consult(game: Game, question: int, view: View) -> Action:
    """Return the answer of the strategy that sits in the view's seat.

    The strategy is compiled separately, and is called by its address. An engine that is specialised for one
    matchup replaces this function with one that has the strategies built in.
    """
    player = game.players[view.seat]
    return call_at(Action, player.code, player.params, question, view)


def decider(
    take: Hook, meld: Hook, discard: Hook, ask: Hook, permit: Hook, keep_three: Hook, show_special: Hook
) -> Callable[[int, View, Any], Action]:
    """Return one function that answers any of the engine's questions by calling the right hooks."""

    def decide(question: int, view: View, params: Any) -> Action:
        if question == PLAY or question <= MELD_ONLY:
            laid = NOTHING if question == DISCARD_ONLY else meld(view, params)
            if question == MELD_ONLY or not view.hand.holds(laid.cards):
                # With cards that are not held, there is no sound view for `discard`. The engine will refuse them.
                return Action(laid, NO_CARD)
            after = view.after(laid)
            # With one card left there is no choice, and with none `lowest` is NO_CARD.
            card = after.hand.kinds.lowest if empties_hand(after) else discard(after, params)
            return Action(laid, card)
        if question == TAKE:
            return Action(take(view, params), 0)
        if question == ASK:
            return Action(NOTHING, ask(view, params))
        if question == PERMIT:
            return Action(NOTHING, permit(view, params))
        if question == KEEP_THREE:
            return Action(NOTHING, keep_three(view, params))
        return Action(NOTHING, show_special(view, params))

    return decide
