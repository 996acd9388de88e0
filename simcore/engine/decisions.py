"""The questions that the engine puts to the strategy in a seat."""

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


@inline
def consult(game: Game, question: int, view: View) -> Action:
    """Return the answer of the strategy that sits in the view's seat.

    The strategy is compiled separately, and is called by its address. An engine that is specialised for one
    matchup replaces this function with one that has the strategies built in.
    """
    player = game.players[view.seat]
    return call_at(Action, player.code, player.params, question, view)
