"""Runs rollouts on threads. Deal number n is the same for every move, and on any number of threads."""

import contextvars
import functools
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from simcore.advice import rollouts
from simcore.advice.position import Position
from simcore.advice.rollouts import DRAW, ROLLOUTS_A_CALL, Outcome, Rollouts
from simcore.cards.melds import Melds
from simcore.engine.state import FAULT, Game, Move
from simcore.errors import StrategyFailure
from simcore.jit import NativeError, compiled
from simcore.jit.blocks import as_words
from simcore.plugins.seating import DecisionError, Seated
from simcore.plugins.strategy import Strategy
from simcore.running import failure
from simcore.running.sums import Ints
from simcore.running.watchdog import supervise
from simcore.waiting import wait_for
from simcore.words import printable

COLUMNS = tuple(Outcome.layout)


class Table:
    """The position with a strategy in every seat, laid out once for each thread that plays it."""

    def __init__(self, position: Position, strategy: Strategy, seed: int, pool: ThreadPoolExecutor) -> None:
        self.position, self.strategy, self.seed, self.pool = position, strategy, seed, pool
        self._own = threading.local()

    @property
    def _block(self) -> Rollouts:
        if not hasattr(self._own, "block"):
            p = self.position
            self._own.seats = [Seated(self.strategy, p.rules) for _ in range(p.rules.options.players)]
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
        try:
            supervise(play, block.game, lambda: f"It is the strategy {name}, in a game from this position.")
        except (NativeError, DecisionError) as error:
            raise StrategyFailure(
                f"The strategy {name} raised {error.__cause__ or error} in a rollout. Try `strategies check`."
            ) from None
        if block.game.ending == FAULT:
            details = failure.fault_lines(block.game, self.position.rules.options)
            raise StrategyFailure(
                "\n  ".join([f"The strategy {name} made an illegal move in a rollout.", *details])
            )
