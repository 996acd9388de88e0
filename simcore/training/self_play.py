"""Self-play for a strategy that learns: it plays against itself, and its learner trains on those games.

Training goes in rounds. A round is split into batches of games, which threads or a cluster's workers play side
by side. The split does not depend on their number, so the same seed trains the same tables with any number.
"""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, NamedTuple

from numpy.typing import NDArray

from simcore.execution.cluster import Cluster
from simcore.execution.matchup import Matchup, Terms, derived_seed
from simcore.execution.mode import ThreadsWithContext
from simcore.hands.model import HAND_MODEL, HandModel
from simcore.plugins.nets import features_of
from simcore.plugins.strategy import Team
from simcore.plugins.trained_file import Tables, TrainedNet
from simcore.rules.loading import Rules
from simcore.system.waiting import wait_for
from simcore.training.hand_model import HandSamples, fit_hand_model
from simcore.training.learner import Learner, learning_on
from simcore.training.logged_games import play_logged_games
from simcore.training.remote import play_on_cluster

BATCHES_A_ROUND = 8
GAMES_A_BATCH = 32
GAMES_A_ROUND = BATCHES_A_ROUND * GAMES_A_BATCH

RulesOfBatch = Callable[[int], Rules]
"""Gives the rules of the batch with this number, for a training on many rule sets."""


class Machines(NamedTuple):
    """Where a training runs. With a cluster, its workers play and all the `jobs` threads here learn."""

    jobs: int
    cluster: Cluster | None = None

    @property
    def learning_threads(self) -> int:
        # Playing a game takes about six times as long as learning from it.
        return self.jobs if self.cluster else max(self.jobs // 4, 1)

    @property
    def pool_threads(self) -> int:
        """The threads that play a batch or wait for one. In each round, one of them first leads the learning."""
        return BATCHES_A_ROUND + 1 if self.cluster else self.jobs


class _Reviewed(NamedTuple):
    """What one batch gives the learner and the hand model."""

    lesson: Any
    hands: HandSamples


def with_tables(matchup: Matchup, tables: Tables) -> Team:
    """Return a team of the matchup's first strategy that plays with these trained tables."""
    strategy = matchup.first.members[0]
    about = {
        "strategy": strategy.plugin.name,
        "features": features_of(strategy.plugin),
        "rules_name": matchup.rules.label,
        "options": matchup.rules.options.model_dump(mode="json"),
    }
    return Team((replace(strategy, net=TrainedNet(None, about, tables)),))


class SelfPlay:
    """Rounds of self-play, in which the learner trains on one round while the next is being played.

    Call `play` to start the first round, `advance` once for each round, and `close` at the end. A `progress`
    argument says how far the whole training has got, from 0 to 1.
    """

    def __init__(
        self,
        matchup: Matchup,
        learner: Learner,
        hand_model: HandModel | None,
        machines: Machines,
        rules_of_batch: RulesOfBatch | None = None,
    ) -> None:
        """`hand_model` is fitted in place beside the learner. It is None if the strategy has none."""
        self.matchup = matchup
        self.playing: Tables = {}
        """The tables with which the current round is played."""
        self._learner = learner
        self._hand_model = hand_model
        self._machines = machines
        self._rules_of_batch = rules_of_batch or (lambda batch: matchup.rules)
        self._pool = ThreadsWithContext(machines.pool_threads)
        self._first_place = 0
        self._batches: list[Future[_Reviewed]] = []

    @property
    def state(self) -> dict[str, NDArray[Any]]:
        """All that has been learned. A training that resumes fills these arrays in place."""
        if self._hand_model is None:
            return self._learner.state
        return {**self._learner.state, HAND_MODEL: self._hand_model}

    def tables(self) -> Tables:
        """Return new arrays for the strategy to play with, which hold what has been learned so far."""
        if self._hand_model is None:
            return self._learner.tables()
        return {**self._learner.tables(), HAND_MODEL: self._hand_model.copy()}

    def play(self, games: range, tables: Tables, progress: float) -> None:
        """Start a round of these games in the background. The next `advance` will learn from it."""
        self.playing = tables
        team = with_tables(self.matchup, tables)
        # Each batch makes its notes in a numbered place of the learner's. Rounds alternate between two sets
        # of places, since the last round's notes are still being read while this round's are written.
        self._first_place = BATCHES_A_ROUND if self._first_place == 0 else 0
        batches = [games[start : start + GAMES_A_BATCH] for start in range(0, len(games), GAMES_A_BATCH)]
        self._batches = [
            self._pool.submit(self._play_batch, team, batch, place, tables, progress)
            for place, batch in enumerate(batches, self._first_place)
        ]

    def advance(self, next_games: range, progress: float, next_progress: float) -> None:
        """Finish the current round and learn from it, while the next round starts with the older tables."""
        reviewed = [wait_for(future) for future in self._batches]
        if self._machines.cluster:
            self._machines.cluster.forget_nets()
        tables = self.tables()
        # The label is hashed into the seed, so rewording it would change what a seed trains.
        seed = derived_seed(self.matchup.seed, f"lesson {next_games.start}")
        learning = self._pool.submit(self._learn, reviewed, seed, progress)
        self.play(next_games, tables, next_progress)
        wait_for(learning)

    def close(self) -> None:
        """Give up the round that is being played."""
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _play_batch(self, team: Team, games: range, place: int, tables: Tables, progress: float) -> _Reviewed:
        terms = Terms(self._rules_of_batch(games.start // GAMES_A_BATCH), self.matchup.seed)
        matchup = terms.matchup(team, team)
        notebook = self._learner.notebook(place)
        hands = HandSamples()
        if self._machines.cluster:
            deals = play_on_cluster(self._machines.cluster, matchup, notebook, games, hands)
        else:
            deals = play_logged_games(matchup, notebook, games, hands)
        return _Reviewed(self._learner.review(place, tables, deals, progress), hands)

    def _learn(self, reviewed: list[_Reviewed], seed: int, progress: float) -> None:
        with learning_on(self._machines.learning_threads):
            self._learner.learn([batch.lesson for batch in reviewed], seed, progress)
        if self._hand_model is not None:
            fit_hand_model(self._hand_model, [batch.hands for batch in reviewed], seed, progress)
