"""`BatchEnv`: many games of Canasta that one call moves on by a small action each."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simcore.actions.arrays import BadActions, as_mask, checked_actions
from simcore.actions.catalogue import ACTION_NAMES
from simcore.actions.observation import observation_names
from simcore.environment.tape import Tape
from simcore.execution.failures import place_of
from simcore.execution.loaded_matchup import compiling_for_seats
from simcore.execution.lockstep import PLAY_ROOM, Lockstep, Seating
from simcore.execution.mode import run_interruptibly
from simcore.experiments.requests import EnvironmentRequest
from simcore.inputs.parsing import number_within
from simcore.messages.errors import BadInput
from simcore.messages.fields import fields_named
from simcore.plugins.loading import load_strategy
from simcore.plugins.strategy import Strategy
from simcore.rules.loading import Rules

MAX_SIZE = 65_536
"""The most games of one environment. Each takes about 25 kB."""


class Step(NamedTuple):
    """Where the games stand. Each array has a row for each game, and is the caller's to keep."""

    observation: NDArray[np.float32]
    """All that the seat to act knows, with the columns of `observation_names`."""
    action_mask: NDArray[np.bool_]
    """The actions that it may take, with the columns of `action_names`."""
    seat: NDArray[np.int64]
    done: NDArray[np.bool_]
    """Whether this step ended the game in that place. The members above are then those of the next game."""
    reward: NDArray[np.float32]
    """Each side's share of the win less par, when `done`. Seat `s` plays for side `s % sides`."""
    points: NDArray[np.int64]
    """What each side scored in the deals that this step ended."""


class BatchEnv:
    """Many games side by side, for a player that learns.

    size: The number of games.
    seats: A strategy for each seat, or None where the caller plays. By default the caller plays them all.
    jobs: The number of threads, which changes no game. By default there is one for each core.
    """

    _restarts = True

    def __init__(
        self,
        size: int,
        rules: "str | os.PathLike[str] | Rules" = "classic",
        set: Mapping[str, Any] | None = None,
        seed: int = 0,
        seats: "Sequence[str | os.PathLike[str] | None] | None" = None,
        start_scores: str | Sequence[int] | None = None,
        jobs: int | None = None,
    ) -> None:
        self.size = number_within(size, 1, MAX_SIZE, "size")
        given = {"rules": rules, "set": set, "seed": seed, "start_scores": start_scores, "jobs": jobs}
        with fields_named({name: name for name in given}):
            request = EnvironmentRequest.read(given)
            terms, start_totals = request.terms, request.terms.score_of_each_side
        options = terms.rules.options
        self.players, self.sides = options.players, options.sides
        self.action_names, self.observation_names = ACTION_NAMES, observation_names(options)
        self._strategies: dict[str, Strategy] = {}
        lineup = self._lineup(seats)
        seated = [one for one in lineup if one]
        # Places play the first game of each rotation, in which the strategies sit as they were given.
        stride = self.size * self.sides if self._restarts else 0
        with compiling_for_seats(terms.rules, seated, [PLAY_ROOM]):
            seating = Seating(terms.rules, lineup, terms.seed, start_totals)
            self._games = Lockstep(seating, self.size, request.threads, stride=stride)
        self._may_hang = any(one.plugin.sources and not one.plugin.plain_function for one in seated)
        self._tape = Tape(self._games)
        self._is_ready = False

    def _lineup(self, seats: Any) -> list[Strategy | None]:
        if seats is None:
            return [None] * self.players
        if not isinstance(seats, list | tuple) or len(seats) != self.players:
            example = [None if seat % self.sides == 0 else "club" for seat in range(self.players)]
            raise BadInput(
                f"seats needs a strategy or None for each of {self.players} seats, like {example}."
            )
        if None not in seats:
            raise BadInput("seats leaves the caller no seat. Put None in one, or use compare.")
        return [None if name is None else self._strategy(name) for name in seats]

    def _strategy(self, name: "str | os.PathLike[str]") -> Strategy:
        if str(name) not in self._strategies:
            self._strategies[str(name)] = load_strategy(name)
        return self._strategies[str(name)]

    def reset(self, seed: int | None = None) -> Step:
        """Start again from the first decks of the seed, or of another, and return the first step."""
        if seed is not None:
            self._use_seed(seed)
        self._start(0)
        return self._latest_step()

    def _use_seed(self, seed: int) -> None:
        """Deal from another seed, from the next `reset` on."""
        self._is_ready = False
        self._games.use_seed(number_within(seed, 0, 2**63 - 1, "seed"))

    def _start(self, first_rotation: int) -> None:
        games = self._games
        self._tape = Tape(games)
        games.on_round = self._tape.add
        games.start(first_rotation * self.sides, self.sides)
        self._clear_outcome(is_done=True)  # This holds back what happens before the caller's first action.
        self._play_to_caller()
        games.done.fill(False)

    def step(self, actions: ArrayLike) -> Step:
        """Take one action in each game. If any is not allowed, raise `BadInput` and change nothing."""
        self._refuse_unless_ready()
        try:
            self._games.actions[:] = checked_actions(actions, self._games.allowed)
        except BadActions as error:
            if error.row is None:
                raise BadInput(f"step was given {error}") from None
            place = place_of(self._games.place(error.row).game)
            raise BadInput(f"In place {error.row} ({place}), step was given {error}") from None
        self._clear_outcome(is_done=False)
        self._play_to_caller()
        return self._latest_step()

    def _clear_outcome(self, is_done: bool) -> None:
        games = self._games
        games.renew_observations()
        games.done.fill(is_done)
        games.rewards.fill(0)
        games.points.fill(0)

    def _play_to_caller(self) -> None:
        self._is_ready = False  # It stays so if a strategy fails, or if Ctrl-C leaves the games half played.
        if self._may_hang:
            run_interruptibly(self._games.play_round)
        else:
            self._games.play_round()
        while self._games.let_plain_python_play():
            pass
        self._is_ready = True

    def _latest_step(self) -> Step:
        games = self._games
        copies = games.seats.copy(), games.done.copy(), games.rewards.copy(), games.points.copy()
        return Step(games.observations, as_mask(games.allowed), *copies)

    def suggest(self, strategy: "str | os.PathLike[str]" = "expert") -> NDArray[np.int64]:
        """Return the action that a strategy would take now in each game. The mask allows it."""
        self._refuse_unless_ready()
        return self._games.suggestions(self._strategy(strategy), np.arange(self.size))

    def record(self, place: int) -> dict[str, Any]:
        """Return the record of the game that last finished in a place, which counts from 0."""
        record = self._tape.record(number_within(place, 0, self.size - 1, "The place"))
        if record is None:
            raise BadInput(f"No game has finished in place {place} yet. Wait until its `done` is true.")
        return record

    def _refuse_unless_ready(self) -> None:
        if not self._is_ready:
            raise BadInput(
                "The games have not been started, or were stopped in the middle of a step. Call reset()."
            )
