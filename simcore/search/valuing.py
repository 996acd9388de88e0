"""Value a move by a strategy's judge: at once, or after some more turns of play. All of this module is compiled."""

from simcore.cards.melds import NOTHING
from simcore.engine.game import is_won_outright
from simcore.engine.rulebook.going_out import empties_hand
from simcore.engine.state import FAULT, IN_PLAY, Game, Move, Phase
from simcore.engine.step import advance, apply, finish_turn, is_finished, strategy_action
from simcore.engine.stepper import PROCEED, awaits_player, pending_view
from simcore.engine.view import View
from simcore.jit import Block, inline, outline
from simcore.jit.intrinsics import call_at
from simcore.plugins.judge import Appraisal, DealOutcome

# Without a judge, a deal is worth its margin in these points, and the game is worth this much more.
_POINTS_A_UNIT, _GAME_VALUE = 1000.0, 3.0


class JudgeCode(Block):
    """The addresses of the two functions of a strategy's `Judge`, and of the `params` of each."""

    exists: bool
    play: int
    play_params: int
    outcome: int
    outcome_params: int


@outline
def value_ahead(judge: JudgeCode, game: Game, start: View, first_turn: int, turns: int) -> float:
    """Play on from the end of a turn that began at `start`, and return the value of what comes of it.

    `first_turn` is the number of turns that the game had had by `start`.
    Play stops in the same player's first turn that is at least `turns` later, if the deal lasts that long.
    """
    players = game.table.rules.players
    last_turn = first_turn + (turns + players - 1) // players * players
    while game.ending == IN_PLAY and (game.result.turns < last_turn or not judge.exists):
        advance(game)
    if game.ending == IN_PLAY:
        apply(game, PROCEED)
        while awaits_player(game) and game.phase != Phase.PLAY:
            apply(game, strategy_action(game))
    if game.ending == IN_PLAY:
        view, action = pending_view(game), strategy_action(game)
        if view.hand.holds(action.laid.cards) and (
            view.foot_is_down or not empties_hand(view.after(action.laid))
        ):
            return appraise_play(judge, view, Move(NOTHING, action.laid, action.choice)).value
        apply(game, action)
        finish_turn(game)
        while game.ending == IN_PLAY:  # The partner said no, or a talon keeps the player in.
            advance(game)
    return 0.0 if game.ending == FAULT else _outcome_value(judge, game, start)


@outline
def _outcome_value(judge: JudgeCode, game: Game, view: View) -> float:
    """Score the deal that has ended, and return its value."""
    apply(game, PROCEED)
    sides = view.rules.sides
    total = game.table.sides[view.side].total
    best_other_total = game.table.sides[view.next_side].total
    margin = float(total - view.total)
    for side in range(sides):
        if side != view.side:
            best_other_total = max(best_other_total, game.table.sides[side].total)
            margin -= (game.table.sides[side].total - view.total_of(side)) / (sides - 1)
    # A special hand can win the game whatever the totals, so the winner is put ahead.
    if is_won_outright(game) and game.table.side == view.side:
        total = max(total, best_other_total + 1)
    elif is_won_outright(game):
        best_other_total = max(best_other_total, total + 1)
    if judge.exists:
        outcome = DealOutcome(total, best_other_total, margin, is_finished(game))
        return call_at(Appraisal, judge.outcome, judge.outcome_params, view, outcome).value
    result = int(total > best_other_total) - int(total < best_other_total) if is_finished(game) else 0
    return margin / _POINTS_A_UNIT + _GAME_VALUE * result


@inline
def appraise_play(judge: JudgeCode, view: View, move: Move) -> Appraisal:
    """Return the opinion that a judge has of a play."""
    return call_at(Appraisal, judge.play, judge.play_params, view, move)
