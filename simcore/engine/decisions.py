"""How the engine asks the strategy in a seat for a decision."""

from dataclasses import dataclass

from simcore.cards.melds import Melds
from simcore.engine.state import Game
from simcore.engine.view import View
from simcore.jit import Value, inline
from simcore.jit.intrinsics import call_at

TAKE, PLAY, ASK, PERMIT, KEEP_THREE, SHOW_SPECIAL = range(6)


@dataclass(frozen=True, slots=True)
class Answer(Value):
    """`laid` answers TAKE. PLAY is answered by `laid` and the discard as `choice`; the rest by 1 for yes."""

    laid: Melds
    choice: int


@inline
def consult(game: Game, question: int, view: View) -> Answer:
    player = game.players[view.seat]
    return call_at(Answer, player.code, player.params, question, view)
