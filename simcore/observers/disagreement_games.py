"""Find the turns of a game in which a teacher would have played otherwise. All of this module is compiled.

The teacher plays each of the first strategy's turns again on a copy, and its judge says what the difference is worth.
"""

from simcore.engine.batch import Batch, start_numbered_game
from simcore.engine.decisions import Action
from simcore.engine.drivers import advance, is_finished, strategy_action
from simcore.engine.state import DRAW, FAULT, Game, Move, Phase, Player
from simcore.engine.stepper import DRAW_FROM_STOCK, NO, PROCEED, YES, apply, pending
from simcore.engine.view import view_of
from simcore.jit import Block, Row, outline, row
from simcore.search.halving import JudgeCode, appraise_play
from simcore.search.rollouts import finish_turn

MOST_A_GAME = 128
# A difference that the judge values at less than this is not worth a word.
_LEAST_LOSS = 0.015


class Disagreement(Block):
    """One decision that the teacher would have made otherwise."""

    game: Game
    """The game, paused at that decision."""
    turn: int
    """The number of the turn in its deal, from 1."""
    drawn: bool
    played: Move
    better: Move
    loss: float
    """What the judge takes the difference to be worth."""


class Disagreements(Block):
    """The teacher, and what it found in the latest game."""

    teacher: Player
    judge: JudgeCode
    before: Game
    trial: Game
    count: int
    found: Row[Disagreement] = row(MOST_A_GAME)


def find_disagreements(batch: Batch, notes: Disagreements, number: int) -> None:
    """Play game `number`, and list the disagreements with the first strategy's side."""
    game = batch.game
    start_numbered_game(batch, number)
    notes.count = turn = 0
    while not is_finished(game):
        is_turn = pending(game).phase == Phase.TURN
        turn = turn + 1 if is_turn else 0
        is_watched = is_turn and game.table.side == number % game.table.rules.sides
        if is_watched:
            notes.before = game
        advance(game)
        # A partner's answer may have forced the move, and a pass is the end of the deal.
        is_free = not game.partner_answer and not game.move.passes and game.ending != FAULT
        if is_watched and is_free and notes.count < MOST_A_GAME:
            _compare(notes, game.move, turn)


@outline
def _compare(notes: Disagreements, played: Move, turn: int) -> None:
    before = notes.before
    for seat in range(before.table.rules.players):
        before.players[seat] = notes.teacher
    apply(before, PROCEED)
    if before.phase == Phase.KEEP_THREE:
        apply(before, YES if played.keep_three else NO)
    take = strategy_action(before).laid
    drawn = not take and not played.take
    if drawn:
        apply(before, DRAW_FROM_STOCK)

    better = DRAW
    if drawn or take:
        notes.trial = before
        if take:
            apply(notes.trial, Action(take, 0))
        finish_turn(notes.trial)
        better = notes.trial.move
    decided = played if drawn or played.take else DRAW
    view = view_of(before)
    loss = appraise_play(notes.judge, view, better).value - appraise_play(notes.judge, view, decided).value
    if loss >= _LEAST_LOSS:
        found = notes.found[notes.count]
        notes.count += 1
        found.game = before
        found.turn, found.drawn, found.loss = turn, drawn, loss
        found.played, found.better = decided, better
