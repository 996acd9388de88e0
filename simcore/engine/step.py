"""Move a game on. All code that drives a game, other than the fused loop, does so through these functions.

    advance(game)                        # Deal, let the strategy in turn play, or score.
    apply(game, strategy_action(game))   # A strategy makes one decision.
    apply_move(game, move)               # A whole turn is given, as in a record.

They all call `step`, which is the one compiled program that holds the stepper and the fused turn. Other programs call
it by its address, so none has to compile the turn again. A call from Python runs that machine code too.
"""

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING
from simcore.engine.decisions import consult
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.fused_loop import play_turn
from simcore.engine.rulebook.legality import judge_move
from simcore.engine.rulebook.pile import could_take
from simcore.engine.rulebook.special_hands import may_keep_three
from simcore.engine.state import FAULT, STOCK_OUT, Action, Game, Move, Phase
from simcore.engine.stepper import (
    DRAW_FROM_STOCK,
    NO,
    PROCEED,
    YES,
    awaits_player,
    pending,
    pending_view,
    play_action,
)
from simcore.engine.turn import end_by_fault
from simcore.engine.view import view_of
from simcore.jit import inline, outline
from simcore.jit.compiler import Program, shared

_ADVANCE, _APPLY, _APPLY_MOVE, _DECIDE = range(4)


@inline
def is_finished(game: Game) -> bool:
    """Return whether the game is over, or has stopped on an illegal move."""
    phase = pending(game).phase
    return phase == Phase.GAME_OVER or phase == Phase.FAULT


@inline
def advance(game: Game) -> None:
    """Deal, play one whole turn or score the deal, whichever is due. A turn's move is left in `game.move`.

    The turn is the fused one. It is fast, but the partner's answer comes from the partner's strategy.
    """
    step(game, _ADVANCE)


@inline
def apply(game: Game, action: Action) -> None:
    """Judge the action that the game waits for, play it, and go on to the next pause."""
    game.action = action
    step(game, _APPLY)


def apply_at(game: Game, phase: int, action: Action) -> None:
    """Apply the action if the game waits in this phase."""
    if pending(game).phase == phase:
        apply(game, action)


@inline
def apply_move(game: Game, move: Move) -> None:
    """Apply a whole move as a series of actions, from the start of the turn or from where it is paused.

    No strategy is consulted, and the partner is not asked. An illegal move stops the game with a fault.
    """
    game.given_move = move
    step(game, _APPLY_MOVE)


@inline
def strategy_action(game: Game) -> Action:
    """Return the action that the strategy in the pending seat chooses, or PROCEED if no seat has a choice."""
    step(game, _DECIDE)
    return game.action


def start_turn(game: Game, keep_three: bool) -> None:
    """Play a turn up to the choice of the pile, unless a three at the end of the stock ends the deal first."""
    apply(game, PROCEED)
    apply_at(game, Phase.KEEP_THREE, YES if keep_three else NO)


@outline
def finish_turn(game: Game) -> None:
    """Let the strategies make the remaining decisions of the turn."""
    while awaits_player(game):
        apply(game, strategy_action(game))


@shared("the turn")
def step(game: Game, task: int) -> None:
    """Do the work of one of the functions above, which pass their arguments in the game."""
    if task == _ADVANCE and pending(game).phase == Phase.TURN:
        game.partner_answer = 0
        game.move = play_turn(game)
    elif task == _ADVANCE:
        if awaits_player(game):
            raise ValueError("advance needs a game that is not in the middle of a turn")
        play_action(game, PROCEED)
    elif task == _APPLY:
        play_action(game, game.action)
    elif task == _DECIDE:
        game.action = _chosen_action(game)
    else:
        problem = _apply_actions(game, game.given_move)
        if problem:
            end_by_fault(game, problem, game.given_move)


STEP = Program(step, "the turn")


def _chosen_action(game: Game) -> Action:
    """Strategies draw random numbers, so they are consulted exactly when the fused turn would consult them."""
    if not awaits_player(game):
        return PROCEED
    view = pending_view(game)
    if game.phase == Phase.TAKE and not could_take(view):
        return DRAW_FROM_STOCK
    return consult(game, game.phase, view)


def _apply_actions(game: Game, move: Move) -> Fault:
    """Answer each pause of the turn as the move says. Return the move's first fault, or LEGAL."""
    if pending(game).phase == Phase.TURN:
        if move.keep_three and not may_keep_three(view_of(game)):
            return fault(Reason.CANNOT_KEEP_THREE)
        play_action(game, PROCEED)
    _play_at(game, Phase.KEEP_THREE, YES if move.keep_three else NO)
    if game.ending == STOCK_OUT and not move.passes:  # A replacement was the three of `last_three_stays`.
        return fault(Reason.DRAW_WAS_EMPTY)

    if pending(game).phase == Phase.TAKE and not move.take:
        play_action(game, DRAW_FROM_STOCK)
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

    _play_at(game, Phase.TAKE, Action(move.take, 0))
    _play_at(game, Phase.SHOW_SPECIAL, YES if move.special else NO)
    if game.table.rules.hand_and_foot:
        return _apply_plays_with_foot(game, move)
    _play_at(game, Phase.PLAY, Action(move.meld, move.discard))
    _play_at(game, Phase.ASK, NO)
    return game.fault if game.ending == FAULT else LEGAL


def _apply_plays_with_foot(game: Game, move: Move) -> Fault:
    """Lay the cards of the hand and of the foot, and discard. A partner who must be asked says yes."""
    if pending(game).phase != Phase.PLAY:
        return game.fault if game.ending == FAULT else LEGAL
    view, laid = pending_view(game), move.meld
    if view.foot_is_down and view.hand == laid.cards:
        play_action(game, Action(laid, NO_CARD))
        if game.ending == STOCK_OUT and (move.foot_meld or move.discard != NO_CARD):
            return fault(Reason.FOOT_ENDED_DEAL)
        laid = move.foot_meld
    elif move.foot_meld:
        return fault(Reason.FOOT_NOT_REACHED)
    _play_at(game, Phase.PLAY, Action(laid, move.discard))
    _play_at(game, Phase.ASK, NO)
    _play_at(game, Phase.PERMIT, YES)
    return game.fault if game.ending == FAULT else LEGAL


def _play_at(game: Game, phase: int, action: Action) -> None:
    if pending(game).phase == phase:
        play_action(game, action)
