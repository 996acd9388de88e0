"""Help the person at the table: find the position to ask advice on, and warn of a mistake before it is made."""

from simcore.advice.decisions import PILE
from simcore.advice.grading import BLUNDER, MISTAKE, Graded, grade_play
from simcore.advice.rollout_pool import RolloutPool, workbench_for
from simcore.cards.melds import NOTHING
from simcore.engine.rulebook.pile import could_take
from simcore.engine.state import DRAW, Action, Move, Phase
from simcore.engine.stepper import NO, awaits_player
from simcore.equity.model import self_play_equity
from simcore.execution.matchup import Terms
from simcore.notation.position.position import Position
from simcore.notation.position.recorded import position_in
from simcore.play.person import Person
from simcore.plugins.strategy import Strategy
from simcore.system.cores import available_cores


def position_to_advise_on(person: Person) -> Position | None:
    """Return the person's position if it is one that `advise` can be asked about, and else None."""
    play = person.play
    if play.phase in (Phase.TAKE, Phase.PLAY) and not person.view.took and not person.view.refused:
        return position_in(play.game, play.rules, drawn=play.phase == Phase.PLAY)
    return None


def warning_about(person: Person, action: Action, adviser: Strategy) -> Graded | None:
    """Return the verdict on an action that the person is about to play, if it is a mistake or a blunder."""
    play = person.play
    is_first_step = play.phase == Phase.TAKE
    if not person.may_lay or (is_first_step and not could_take(person.view)):
        return None
    if is_first_step:
        position, move = position_in(play.game, play.rules, drawn=False), _turn_that_follows(person, action)
    else:
        # After a take, the turn is judged as a whole from where it began.
        took = person.view.took
        position = position_in(play.pauses[-1] if took else play.game, play.rules, drawn=not took)
        take = play.game.move.take if took else NOTHING
        move = Move(take, action.laid, action.choice, keep_three=play.game.move.keep_three)

    with workbench_for(adviser, play.rules, available_cores()) as workbench:
        equity = self_play_equity(Terms(play.rules).matchup(adviser, adviser), workbench.threads)
        pool = RolloutPool(position, workbench, seed=0)
        verdicts = grade_play(pool, equity, move, may_go_out=not person.view.refused, may_show_special=False)
    # The choice of the pile is warned of at the first step, and all else at the discard.
    mistakes = [
        graded
        for graded in verdicts
        if graded.cost.grade in (MISTAKE, BLUNDER) and (graded.kind == PILE) == is_first_step
    ]
    return max(mistakes, key=lambda graded: graded.cost.loss.value, default=None)


def _turn_that_follows(person: Person, action: Action) -> Move:
    """Return the draw, or the take with the rest of its turn as the adviser would play it."""
    if not action.laid:
        return DRAW
    play = person.play
    game = play.after(action)
    while awaits_player(game) and game.phase != Phase.PERMIT:
        game = play.after(NO if game.phase == Phase.ASK else play.strategy_action(game), game)
    return game.move
