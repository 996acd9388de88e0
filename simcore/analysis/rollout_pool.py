"""Runs rollouts on threads. Deal number n is the same for every move, and on any number of threads."""

import contextvars
import functools
import threading
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np

from simcore.analysis import rollouts
from simcore.analysis.rollouts import DRAW, ROLLOUTS_A_CALL, RolloutResult, Rollouts
from simcore.cards.melds import Melds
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


class RolloutPool:
    """The position with a strategy in every seat, laid out once for each thread that plays it."""

    def __init__(self, position: Position, strategy: Strategy, seed: int, pool: Executor) -> None:
        self.position, self.strategy, self.seed, self.pool = position, strategy, seed, pool
        self._own = threading.local()

    @property
    def _block(self) -> Rollouts:
        if not hasattr(self._own, "block"):
            p = self.position
            self._own.seats = [SeatedStrategy(self.strategy, p.rules) for _ in range(p.rules.options.players)]
            block = Rollouts(
                position=p.game, drawn=p.drawn, hidden_pile=p.hidden_pile, talons=p.talons, seed=self.seed
            )
            for index, seat in enumerate(self._own.seats):
                block.position.players[index] = seat.player
            self._own.block = block
        return self._own.block  # type: ignore[no-any-return]

    def deal(self, number: int) -> Game:
        compiled(rollouts.redeal)(self._block, number)
        return self._block.game.copy()

    def strategy_move(self, take: Melds | None = None) -> Move:
        """The strategy's whole turn; after this take, if one is given."""
        self._call(
            rollouts.strategy_move, Move(take, DRAW.meld, DRAW.discard) if take else DRAW, take is None
        )
        return self._block.game.move

    def play(self, work: Sequence[tuple[Move, range]]) -> list[Ints]:
        """For each move, a row of COLUMNS for each of its deals; the last stands for a total a side."""
        futures = [
            [
                self.pool.submit(
                    contextvars.copy_context().run, self._play, move, deals[start : start + ROLLOUTS_A_CALL]
                )
                for start in range(0, len(deals), ROLLOUTS_A_CALL)
            ]
            for move, deals in work
        ]
        return [np.concatenate([wait_for(future) for future in parts]) for parts in futures]

    def _play(self, move: Move, deals: range) -> Ints:
        self._call(rollouts.roll_out, move, deals.start, len(deals))
        width = len(COLUMNS) - 1 + self.position.rules.options.sides
        return (
            as_words(self._block.outcomes).reshape(ROLLOUTS_A_CALL, -1)[: len(deals), :width].astype(np.int32)
        )

    def _call(self, function: Any, move: Move, *numbers: int) -> None:
        block, name = self._block, printable(self.strategy.label)
        block.move = move
        play = functools.partial(compiled(function), block, *numbers)
        failures.let_strategies_play(
            play, block.game, lambda: f"It is {name}, in a game from this position. Try `strategies check`."
        )
        if block.game.ending == FAULT:
            details = failures.fault_lines(block.game, self.position.rules.options)
            raise StrategyFailure(
                "\n  ".join([f"The strategy {name} made an illegal move in a rollout.", *details])
            )
