"""Run the rollouts of a position on threads.

Rollout number n has the same hidden cards for every move and on any number of threads.
"""

import contextvars
import functools
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future

import numpy as np

from simcore.analysis import rollouts
from simcore.analysis.rollouts import DRAW, ROLLOUTS_A_CALL, RolloutResult, Rollouts
from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING, Melds
from simcore.engine.state import FAULT, Game, Move
from simcore.errors import StrategyFailure
from simcore.execution import failures
from simcore.execution.sums import Ints
from simcore.jit import compiled
from simcore.jit.blocks import as_words
from simcore.notation.position.reading import Position
from simcore.plugins.seating import SeatedStrategy
from simcore.plugins.strategy import Strategy
from simcore.text import printable
from simcore.waiting import wait_for

COLUMNS = tuple(RolloutResult.layout)
"""The columns of a rollout's row. The last, `totals`, stands for one column for each side."""


class RolloutPool:
    """A position with one strategy in every seat, and the threads on which its rollouts are played."""

    def __init__(self, position: Position, strategy: Strategy, seed: int, pool: Executor) -> None:
        self.position = position
        self.strategy = strategy
        self.seed = seed
        self.pool = pool
        self._per_thread = threading.local()

    def deal(self, number: int) -> Game:
        """Return the position with the hidden cards of rollout `number` filled in."""
        memory = self._memory()
        compiled(rollouts.redeal)(memory, number)
        return memory.game.copy()

    def strategy_move(self, take: Melds | None = None) -> Move:
        """Return the whole turn that the strategy would play. If a `take` is given, it must start so."""
        start = Move(take, NOTHING, NO_CARD) if take else DRAW
        chooses_take = take is None
        self._run(rollouts.strategy_move, start, chooses_take)
        return self._memory().game.move

    def play(self, work: Sequence[tuple[Move, range]]) -> list[Ints]:
        """Try each move in its range of rollouts. Return an array a move, with a row for each rollout."""
        futures_by_move = [self._submit(move, numbers) for move, numbers in work]
        return [np.concatenate([wait_for(future) for future in futures]) for futures in futures_by_move]

    def _submit(self, move: Move, numbers: range) -> list[Future[Ints]]:
        """Start these rollouts on the pool, in parts that each fit one call to compiled code."""
        starts = range(0, len(numbers), ROLLOUTS_A_CALL)
        parts = [numbers[start : start + ROLLOUTS_A_CALL] for start in starts]
        return [self.pool.submit(contextvars.copy_context().run, self._play, move, part) for part in parts]

    def _play(self, move: Move, numbers: range) -> Ints:
        """Play these rollouts on the calling thread, and return their rows."""
        self._run(rollouts.roll_out, move, numbers.start, len(numbers))
        rows = as_words(self._memory().results).reshape(ROLLOUTS_A_CALL, -1)
        width = COLUMNS.index("totals") + self.position.rules.options.sides
        return rows[: len(numbers), :width].astype(np.int32)

    def _run(self, function: Callable[..., None], move: Move, *arguments: int) -> None:
        """Call a compiled function of `rollouts` for this move, and report a strategy that fails in it."""
        memory = self._memory()
        memory.move = move
        name = printable(self.strategy.label)
        play = functools.partial(compiled(function), memory, *arguments)
        failures.let_strategies_play(
            play, memory.game, lambda: f"It is {name}, in a game from this position. Try `strategies check`."
        )
        if memory.game.ending == FAULT:
            details = failures.fault_lines(memory.game, self.position.rules.options)
            raise StrategyFailure(
                "\n  ".join([f"The strategy {name} made an illegal move in a rollout.", *details])
            )

    def _memory(self) -> Rollouts:
        """Return the calling thread's own working memory, which is made on first use."""
        if not hasattr(self._per_thread, "memory"):
            self._per_thread.memory = self._new_memory()
        memory: Rollouts = self._per_thread.memory
        return memory

    def _new_memory(self) -> Rollouts:
        position = self.position
        memory = Rollouts(
            position=position.game,
            drawn=position.drawn,
            hidden_pile=position.hidden_pile,
            talons=position.talons,
            seed=self.seed,
        )
        seated = [
            SeatedStrategy(self.strategy, position.rules) for _ in range(position.rules.options.players)
        ]
        for seat, strategy in enumerate(seated):
            memory.position.players[seat] = strategy.player
        self._per_thread.seated = seated  # The game holds only their addresses, so they must be kept alive.
        return memory
