"""Judge plays from the hands that the other players really held, which no advice can know.

Only the stock and the talons are shuffled again. So this judge shares no assumption with the model of the hands.
"""

from dataclasses import replace

from simcore.analysis.candidates import play_key
from simcore.analysis.measuring import Measurement
from simcore.analysis.rollout_pool import RolloutPool, workbench_for
from simcore.analysis.win_chance import self_play_win_chance
from simcore.cores import available_cores
from simcore.engine.state import Game, Move
from simcore.execution.matchup import Matchup
from simcore.notation.position.reading import Position
from simcore.plugins.loading import load_team


def true_gain(position: Position, whole: Game, better: Move, worse: Move, rollouts: int, seed: int) -> float:
    """Return how much more often one play wins than another. `whole` is the game from which the position came."""
    if play_key(better) == play_key(worse):
        return 0.0
    rules, game = position.rules, position.game.copy()
    players = rules.options.players
    for step in range(1, players):
        game.hands[step] = whole.hands[(position.seat + step) % players]
    expert = load_team("expert")
    with workbench_for(expert.members[0], rules, available_cores()) as workbench:
        model = self_play_win_chance(
            Matchup(rules, expert, expert, 0, (0,) * rules.options.sides), workbench.threads
        )
        measurement = Measurement(RolloutPool(replace(position, game=game), workbench, seed), model)
        first, second = measurement.play_up_to([better, worse], rollouts)
        return measurement.lead(first, second).value
