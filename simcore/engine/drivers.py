"""Conveniences for code that drives a game, built on `stepper` and `fused_loop`.

while not is_finished(game):
    advance(game)                        # The strategies play, a turn at a time.

apply(game, strategy_action(game))       # A strategy makes one decision.
apply_move(game, move)                   # A whole turn is given, as in a record.
"""

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING
from simcore.engine.decisions import Action, consult
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.fused_loop import play_turn
from simcore.engine.game import deal_next, settle_deal
from simcore.engine.rulebook.legality import judge_move
from simcore.engine.rulebook.pile import could_take
from simcore.engine.rulebook.special_hands import may_keep_three
from simcore.engine.state import FAULT, STOCK_OUT, Game, Move, Phase
from simcore.engine.stepper import (
    DRAW_FROM_STOCK,
    NO,
    PROCEED,
    YES,
    apply,
    awaits_player,
    pending,
    pending_view,
)
from simcore.engine.turn import end_by_fault
from simcore.engine.view import view_of
from simcore.jit import inline, outline


@inline
def is_finished(game: Game) -> bool:
    """Return whether the game is over, or has stopped on an illegal move."""
    phase = pending(game).phase
    return phase == Phase.GAME_OVER or phase == Phase.FAULT


@outline
def advance(game: Game) -> None:
    """Deal, play one whole turn or score the deal, whichever is due. A turn's move is left in `game.move`.

    The turn is the fused one. It is fast, but the partner's answer comes from the partner's strategy.
    """
    phase = pending(game).phase
    if phase == Phase.TURN:
        game.partner_answer = 0
        game.move = play_turn(game)
    elif phase == Phase.DEAL:
        deal_next(game)
    elif phase == Phase.SCORE:
        settle_deal(game)
    else:
        raise ValueError("advance needs a game that has not ended and is not in the middle of a turn")


def strategy_action(game: Game) -> Action:
    """Return the action that the strategy in the pending seat chooses, or PROCEED if no seat has a choice.

    Strategies draw random numbers, so they are consulted exactly when the fused turn would consult them.
    """
    if not awaits_player(game):
        return PROCEED
    view = pending_view(game)
    if game.phase == Phase.TAKE and not could_take(view):
        return DRAW_FROM_STOCK
    return consult(game, game.phase, view)


def apply_move(game: Game, move: Move) -> None:
    """Apply a whole move as a series of actions, from the start of the turn or from where it is paused.

    No strategy is consulted, and the partner is not asked. An illegal move stops the game with a fault.
    """
    problem = _apply_actions(game, move)
    if problem:
        end_by_fault(game, problem, move)


def _apply_actions(game: Game, move: Move) -> Fault:
    """Answer each pause of the turn as the move says. Return the move's first fault, or LEGAL."""
    if pending(game).phase == Phase.TURN:
        if move.keep_three and not may_keep_three(view_of(game)):
            return fault(Reason.CANNOT_KEEP_THREE)
        apply(game, PROCEED)
    apply_at(game, Phase.KEEP_THREE, YES if move.keep_three else NO)
    if game.ending == STOCK_OUT and not move.passes:  # A replacement was the three of `last_three_stays`.
        return fault(Reason.DRAW_WAS_EMPTY)

    if pending(game).phase == Phase.TAKE and not move.take:
        apply(game, DRAW_FROM_STOCK)
        if game.ending == FAULT:
            return game.fault
        if move.passes != (game.ending == STOCK_OUT):
            return fault(Reason.DRAW_WAS_NOT_EMPTY if move.passes else Reason.DRAW_WAS_EMPTY)

    # A move can claim what no pause offers: a special hand that is none, or a pass together with cards.
    plain_pass = Move(NOTHING, NOTHING, NO_CARD, passes=True, keep_three=move.keep_three)
    if move.special or (move.passes and move != plain_pass):
        problem = judge_move(view_of(game), move)
        if problem:
            return problem

    apply_at(game, Phase.TAKE, Action(move.take, 0))
    apply_at(game, Phase.SHOW_SPECIAL, YES if move.special else NO)
    apply_at(game, Phase.PLAY, Action(move.meld, move.discard))
    apply_at(game, Phase.ASK, NO)
    return game.fault if game.ending == FAULT else LEGAL


def apply_at(game: Game, phase: int, action: Action) -> None:
    """Apply the action if the game waits in this phase."""
    if pending(game).phase == phase:
        apply(game, action)
