"""Judge plays from the hands that the other players really held, which no advice can know.

Only the stock and the talons are shuffled again. So this judge shares no assumption with the model of the hands.
"""

from contextlib import AbstractContextManager
from dataclasses import replace
from unittest import mock

from simcore.advice.measuring import Measurement, lead
from simcore.advice.rollout_pool import RolloutPool, workbench_for
from simcore.api import blank_hand_model
from simcore.engine.state import Game, Move
from simcore.equity.model import self_play_equity
from simcore.execution.matchup import Matchup
from simcore.notation.position.position import Position
from simcore.plugins.loading import load_team
from simcore.system.cores import available_cores


def true_gain(position: Position, whole: Game, better: Move, worse: Move, rollouts: int, seed: int) -> float:
    """Return how much more often one play wins than another. `whole` is the game from which the position came."""
    if position.play(better) == position.play(worse):
        return 0.0
    rules, game = position.rules, position.game.copy()
    players = rules.options.players
    for step in range(1, players):
        game.hands[step] = whole.hands[(position.seat + step) % players]
    return measured_gain(replace(position, game=game), better, worse, rollouts, seed)


def evenly_dealt() -> AbstractContextManager[object]:
    """Return a context in which new rollouts deal the hidden cards evenly, and not from the model of the hands."""
    return mock.patch("simcore.search.memory.hand_model_for", lambda *_: blank_hand_model())


def measured_gain(position: Position, better: Move, worse: Move, rollouts: int, seed: int) -> float:
    """Return how much more often one play wins than another, when `expert` plays on from a position."""
    rules, expert = position.rules, load_team("expert")
    with workbench_for(expert.members[0], rules, available_cores()) as workbench:
        equity = self_play_equity(
            Matchup(rules, expert, expert, 0, (0,) * rules.options.sides), workbench.threads
        )
        measurement = Measurement(RolloutPool(position, workbench, seed), equity)
        first, second = measurement.play_up_to(map(position.play, (better, worse)), rollouts)
        return lead(first, second).value
