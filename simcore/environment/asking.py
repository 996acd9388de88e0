"""Put one decision to a strategy, outside any game. This module is compiled."""

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING, Melds
from simcore.cards.packed import Cards
from simcore.engine import turn
from simcore.engine.decisions import PLAY, SHOW_SPECIAL, TAKE, consult
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.rulebook.legality import judge_play
from simcore.engine.rulebook.pile import could_take, judge_take, must_take
from simcore.engine.state import DRAW, Game, Move
from simcore.engine.view import View
from simcore.jit import Block, Program
from simcore.jit.intrinsics import clear_bytes


class Asking(Block):
    """A decision, with room for its answer."""

    game: Game
    hand: Cards
    melds: Melds
    took: bool
    question: int
    stops_after_take: bool
    move: Move
    says_yes: bool
    fault: Fault


def _answer(asking: Asking) -> None:
    """Put to the strategy in turn the questions that the engine would, until the turn ends or a card is unknown."""
    game = asking.game
    view, take = View(game.table, asking.hand, asking.melds, asking.took), NOTHING
    clear_bytes(game.players[view.seat].scratch, game.players[view.seat].scratch_bytes)
    asking.move, asking.fault = DRAW, LEGAL
    if asking.question == TAKE:
        take = consult(game, TAKE, view).laid if could_take(view) else NOTHING
        asking.move = Move(take, NOTHING, NO_CARD)
        asking.fault = (
            judge_take(view, take) if take else fault(Reason.MUST_TAKE) if must_take(view) else LEGAL
        )
        if asking.fault or not take or asking.stops_after_take:
            return
        view = view.after_take(take) if view.rules.hand_and_foot else turn.take_pile(game, view, take)
    elif asking.question != PLAY:
        asking.says_yes = consult(game, asking.question, view).choice != 0
        return
    elif not view.took and turn.may_show_special(view, take) and consult(game, SHOW_SPECIAL, view).choice:
        asking.move = Move(NOTHING, NOTHING, NO_CARD, special=True)
        return
    action = consult(game, PLAY, view)
    asking.move, asking.fault = (
        Move(take, action.laid, action.choice),
        judge_play(view, action.laid, action.choice),
    )


ANSWER = Program(_answer, "the answers to positions")
