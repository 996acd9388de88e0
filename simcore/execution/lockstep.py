"""`Lockstep`: many games that all wait for their next small action, so that one call can answer them all.

Seats that hold no strategy are played by whoever holds the `Lockstep`. Strategies in plain Python are asked here,
between rounds, and all other strategies play inside the rooms.
"""

import functools
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from simcore.actions.arrays import BadActions, Words
from simcore.actions.observation import observation_names
from simcore.engine.batch import Batch
from simcore.engine.state import Game
from simcore.engine.stepper import pending_view
from simcore.engine.table_rules import table_rules
from simcore.execution import failures
from simcore.execution.advisers import Adviser, suggest_actions
from simcore.execution.loaded_matchup import PlayBatch
from simcore.execution.matchup import Matchup
from simcore.execution.mode import InThisThread, thread_pool
from simcore.execution.rooms import (
    NO_ACTION,
    ROOM_SIZE,
    Exchange,
    Place,
    Room,
    caller_in_seat,
    play_room,
    start_games,
)
from simcore.jit import NativeError, Program
from simcore.jit.blocks import as_words
from simcore.plugins.plain_python import chosen_actions
from simcore.plugins.seating import DecisionError, SeatedStrategy
from simcore.plugins.strategy import Strategy
from simcore.rules.loading import Rules
from simcore.system.recycling import RecycledArrays

_GROUP = (play_room, start_games, suggest_actions)
PLAY_ROOM, _START_GAMES, _SUGGEST_ACTIONS = (
    Program(one, "the small actions", group=_GROUP) for one in _GROUP
)
HOLDER = 0
"""The caller that plays the seats without a strategy. The strategies in plain Python are the callers from 1 on."""


@dataclass(frozen=True)
class Seating:
    """The terms of the games. Unlike those of a `Matchup`, its seats may all differ, or be empty."""

    rules: Rules
    lineup: Sequence[Strategy | None]
    seed: int
    start_scores: Sequence[int]
    how_to_replay: Callable[[int], str] = lambda number: ""

    def strategy_in_turn(self, game: Game) -> Strategy | None:
        """Return the strategy of the seat in turn. The sides move round from one numbered game to the next."""
        side, sides = game.table.side, self.rules.options.sides
        return self.lineup[game.table.seat - side + (side - game.number) % sides]


@dataclass
class _LoadedRoom:
    """A room with all the memory to which it points."""

    room: Room
    batch: Batch
    play: Callable[[], int]
    kept_alive: list[object]
    advisers: dict[int, tuple[Adviser, object]] = field(default_factory=dict)


class Lockstep:
    """Games side by side. Each public array has a row for each game, and is written anew by every round."""

    def __init__(self, seating: Seating, size: int, threads: int = 1, **room_settings: int) -> None:
        """`room_settings` are fields of `Room`."""
        self.seating, self.size = seating, size
        options = seating.rules.options
        plain = {id(one): one for one in seating.lineup if one and one.plugin.plain_function}
        self._plain_callers = dict(enumerate(plain.values(), HOLDER + 1))
        self.actions, self.allowed, self.seats, self.callers = np.zeros((4, size), np.int64)
        self.done = np.zeros(size, bool)
        self.rewards = np.zeros((size, options.sides), np.float32)
        self.points = np.zeros((size, options.sides), np.int64)
        names = ("actions", "allowed", "seats", "callers", "done", "rewards", "points")
        self._exchange = Exchange(
            columns=len(observation_names(options)), **{name: getattr(self, name) for name in names}
        )
        self._spare_arrays = RecycledArrays(size * self._exchange.columns)
        self.observations = self.renew_observations()
        first_rows = range(0, size, ROOM_SIZE)
        memory = np.zeros((len(first_rows), Room.word_count), np.int64)  # One large array gets larger pages.
        self._rooms = [
            self._load_room(Room.over(words), row, room_settings)
            for words, row in zip(memory, first_rows, strict=True)
        ]
        self._threads = min(threads, len(self._rooms))
        self._pool: Executor = thread_pool(self._threads) if self._threads > 1 else InThisThread()
        self.on_round: Callable[[Words], None] = lambda actions: None
        """This is shown the actions of each round before they are taken."""

    def renew_observations(self) -> NDArray[np.float32]:
        """Have later rounds write into a new array, so that the caller may keep the old one."""
        numbers = self._spare_arrays.take()
        self.observations = numbers.reshape(self.size, -1)
        self._exchange.numbers, self._exchange.start = numbers, numbers.ctypes.data
        return self.observations

    def _load_room(self, room: Room, first_row: int, settings: dict[str, int]) -> _LoadedRoom:
        seating, options = self.seating, self.seating.rules.options
        callers = {id(None): HOLDER} | {id(one): caller for caller, one in self._plain_callers.items()}
        seated = [
            SeatedStrategy(one, seating.rules) if one and id(one) not in callers else None
            for one in seating.lineup
        ]
        players = [
            seat.player if seat else caller_in_seat(callers[id(one)])
            for seat, one in zip(seated, seating.lineup, strict=True)
        ]
        batch = Batch(seed=seating.seed, lineup=players, start_scores=seating.start_scores)
        batch.game.table.rules = table_rules(options)
        size, memory_bytes = min(ROOM_SIZE, self.size - first_row), max(one.scratch_bytes for one in players)
        memory = np.zeros(size * options.players * memory_bytes, np.uint8)
        room.size, room.first_row = size, first_row
        room.memory, room.memory_bytes = memory.ctypes.data, memory_bytes
        for name, value in settings.items():
            setattr(room, name, value)
        return _LoadedRoom(room, batch, PLAY_ROOM.bound_to(room, batch, self._exchange), [seated, memory])

    @property
    def first_batch(self) -> Batch:
        """The batch that holds the results of the first room's games."""
        return self._rooms[0].batch

    def use_seed(self, seed: int) -> None:
        """Deal the games that are started from now on from another seed."""
        self.seating = replace(self.seating, seed=seed)
        for loaded in self._rooms:
            loaded.batch.seed = seed

    def place(self, row: int) -> Place:
        return self._rooms[row // ROOM_SIZE].room.places[row % ROOM_SIZE]

    def start(self, first: int, spacing: int) -> None:
        """Start the games whose numbers run from `first` in steps of `spacing`. They wait for a first round."""
        for loaded in self._rooms:
            _START_GAMES(loaded.room, loaded.batch, first + spacing * loaded.room.first_row, spacing)
            for adviser, _ in loaded.advisers.values():
                for index in range(loaded.room.size):
                    adviser.advice[index].is_current = False
        self.actions[:] = NO_ACTION

    def play_round(self) -> None:
        """Take `actions`, and play each game on until it waits for a caller."""
        self.on_round(self.actions)
        self._in_each_room(self._play_room)

    def let_plain_python_play(self) -> bool:
        """If any game waits for a strategy in plain Python, play a round with its actions and return True."""
        if not self._plain_callers or self.callers.max() <= HOLDER:
            return False
        self.actions[:] = NO_ACTION
        for caller, strategy in self._plain_callers.items():
            if len(rows := np.flatnonzero(self.callers == caller)):
                self.actions[rows] = self.suggestions(strategy, rows)
        self.play_round()
        return True

    def suggestions(self, strategy: Strategy, rows: NDArray[np.intp]) -> Words:
        """Return the action that a strategy would take in each of these games. Keep it for as long as they last."""
        if strategy.chooses_for_many_games:
            return self._choices(strategy, rows)
        actions = np.full(self.size, NO_ACTION)
        actions[rows] = 0
        for loaded in self._rooms:
            if id(strategy) not in loaded.advisers:
                loaded.advisers[id(strategy)] = self._load_adviser(strategy, loaded.room)
        self._in_each_room(functools.partial(self._suggest_in_room, strategy, actions))
        return actions[rows]

    def _load_adviser(self, strategy: Strategy, room: Room) -> tuple[Adviser, object]:
        seated = SeatedStrategy(strategy, self.seating.rules)
        memory = np.zeros(room.size * len(self.seating.lineup) * seated.player.scratch_bytes, np.uint8)
        return Adviser(player=seated.player, memory=memory.ctypes.data), (strategy, seated, memory)

    def _in_each_room(self, work: Callable[[_LoadedRoom], None]) -> None:
        def in_rooms(rooms: Iterable[_LoadedRoom]) -> None:
            for loaded in rooms:
                work(loaded)

        if self._threads == 1:
            in_rooms(self._rooms)
            return
        shares = [
            self._pool.submit(in_rooms, self._rooms[start :: self._threads]) for start in range(self._threads)
        ]
        for error in [share.exception() for share in shares]:  # No room is left in play after a failure.
            if error:
                raise error

    def _play_room(self, loaded: _LoadedRoom) -> None:
        try:
            if loaded.play():
                return
            error = None
        except (NativeError, DecisionError) as raised:
            error = raised
        game = loaded.room.places[loaded.room.current].game
        self._report(self.seating.strategy_in_turn(game), game, error)

    def _suggest_in_room(self, strategy: Strategy, actions: Words, loaded: _LoadedRoom) -> None:
        adviser, _ = loaded.advisers[id(strategy)]
        adviser.actions = actions
        try:
            if not _SUGGEST_ACTIONS.in_width(self.seating.rules.options.hand_and_foot).bound_to(
                loaded.room, adviser
            )():
                self._report(strategy, adviser.trial, None)
        except (NativeError, DecisionError) as error:
            self._report(strategy, loaded.room.places[loaded.room.current].game, error)

    def _report(self, strategy: Strategy | None, game: Game, error: Exception | None) -> NoReturn:
        """Raise the report of an exception, or else of the illegal move that has stopped the game."""
        what_it_did, details = "made an illegal move", []
        if isinstance(error, DecisionError):
            what_it_did, details = error.what_it_did, [*error.details, *failures.lines_of_view(error.view)]
        elif error:
            what_it_did, details = (
                "raised an exception",
                [str(error), *failures.lines_of_view(pending_view(game))],
            )
        else:
            details = failures.fault_lines(game, self.seating.rules.options)
        name, replay = (
            strategy.label if strategy else "of the caller",
            self.seating.how_to_replay(game.number),
        )
        raise failures.report(name, what_it_did, failures.place_of(game), details, replay) from None

    def _choices(self, strategy: Strategy, rows: NDArray[np.intp]) -> Words:
        """Return the actions that a strategy's `choose` picks in these games."""
        assert strategy.plugin.plain_function
        try:
            return chosen_actions(strategy.plugin.plain_function, self.observations[rows], self.allowed[rows])
        except BadActions as error:
            game = self.place(rows[error.row or 0]).game
            failure = DecisionError("choose", pending_view(game), f"It returned {error}")
        except (Exception, SystemExit) as error:
            game = self.place(rows[self._first_to_raise(strategy, rows)]).game
            failure = DecisionError("choose", pending_view(game))
            failure.__cause__ = error
        self._report(strategy, game, failure)

    def _first_to_raise(self, strategy: Strategy, rows: NDArray[np.intp]) -> int:
        """Return which of these rows is the first for which `choose` raises by itself, or 0 if there is none."""
        assert strategy.plugin.plain_function
        for index, row in enumerate(rows):
            try:
                chosen_actions(strategy.plugin.plain_function, self.observations[[row]], self.allowed[[row]])
            except (Exception, SystemExit):
                return index
        return 0


def engine_in_lockstep(matchup: Matchup) -> PlayBatch:
    """Return a function that does as `play_batch` does, but asks each `choose` about all of a batch's games at once."""
    how_to_replay = functools.partial(failures.how_to_replay, matchup)
    seating = Seating(matchup.rules, matchup.lineup(), matchup.seed, matchup.start_scores, how_to_replay)
    lockstep_of_size = functools.lru_cache(maxsize=1)(lambda size: Lockstep(seating, size, skips_forced=True))

    def play_batch(batch: Batch, first: int, count: int) -> int:
        games = lockstep_of_size(count)
        games.start(first, 1)
        games.play_round()
        while not batch.stop and games.callers.max() > HOLDER:
            # The watchdog looks at this game, and must see it change.
            batch.game = games.place(int(games.callers.argmax())).game
            games.let_plain_python_play()
        as_words(batch.results)[:] = as_words(games.first_batch.results)
        return 0 if batch.stop else count

    return play_batch
