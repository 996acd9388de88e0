"""Keep the actions that a `Lockstep` was given, and play one of its games again to make the record."""

import collections
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.actions.arrays import Words
from simcore.engine.stepper import awaits_player
from simcore.execution.lockstep import Lockstep, Seating
from simcore.execution.recording import ReplayedGame
from simcore.execution.rooms import NO_ACTION

_ROUNDS_BETWEEN_TRIMS = 4096
CALLERS_NAME = "caller"


class Tape:
    """The actions of every round since the oldest game that a place last finished."""

    def __init__(self, games: Lockstep) -> None:
        self._games = games
        self._rounds: collections.deque[NDArray[np.int8]] = collections.deque()
        self._first_round = 0

    def add(self, actions: Words) -> None:
        self._rounds.append(actions.astype(np.int8))
        if (self._first_round + len(self._rounds)) % _ROUNDS_BETWEEN_TRIMS == 0:
            places = map(self._games.place, range(self._games.size))
            for _ in range(min(place.finished.first_round for place in places) - self._first_round):
                self._rounds.popleft()
                self._first_round += 1

    def record(self, row: int) -> dict[str, Any] | None:
        """Return the record of the game that last finished in a place, or None if none has."""
        span, seating = self._games.place(row).finished, self._games.seating
        if not span.end_round:
            return None
        rounds = list(self._rounds)[span.first_round - self._first_round : span.end_round - self._first_round]
        actions = (one[row] for one in rounds if one[row] != NO_ACTION)

        # The actions of strategies in plain Python are on the tape too, so they are not asked again.
        lineup = [one if one and not one.plugin.plain_function else None for one in seating.lineup]
        again = Lockstep(
            Seating(seating.rules, lineup, seating.seed, seating.start_scores), 1, pauses_between_turns=True
        )
        names = [one.label if one else CALLERS_NAME for one in seating.lineup]
        log = ReplayedGame(seating.rules, names, number=span.number, seed=seating.seed)
        again.start(span.number, 1)
        game = again.place(0).game
        while not log.is_over:
            again.actions[0] = next(actions) if again.allowed[0] else NO_ACTION
            again.play_round()
            if not awaits_player(game):
                log.add(game.copy())
        return log.record()
