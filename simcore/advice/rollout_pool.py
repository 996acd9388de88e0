"""Run the searches and the rollouts of a position on threads.

Rollout number n has the same hidden cards for every move and on any number of threads.
"""

import contextlib
import functools
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from simcore.engine.state import DRAW, FAULT, Game, Move
from simcore.equity.self_play import DealSampler
from simcore.execution import failures
from simcore.execution.matchup import derived_seed
from simcore.execution.mode import InThisThread, thread_pool
from simcore.execution.sums import Ints
from simcore.execution.watching import walker_for
from simcore.jit.blocks import as_words
from simcore.jit.compiler import Program
from simcore.messages.errors import StrategyFailure
from simcore.messages.text import printable
from simcore.notation.plays import Play, Reply
from simcore.notation.position.position import Position
from simcore.plugins.strategy import Strategy
from simcore.rules.loading import Rules
from simcore.search.full_rollouts import COLUMNS, ROLLOUTS_A_CALL, Rollouts, roll_out
from simcore.search.halving import MAX_WIDTH, Search, search
from simcore.search.memory import SeatedTable
from simcore.search.rollouts import Decision
from simcore.system.waiting import wait_for

_SEARCH, _ROLL_OUT = (Program(one, "the search", group=(search, roll_out)) for one in (search, roll_out))
PROGRAMS = (_SEARCH, walker_for(DealSampler))
"""What the analysis of a position calls compiled."""

# A strategy with no judge has no first opinion, so more plays are tried, each on fewer and longer rollouts.
_DEALS_WITHOUT_JUDGE = 1 / 4


class Searched(NamedTuple):
    """What a search found."""

    strategys_move: Play
    ranked: list[Play]
    """Every candidate, best first. Those beyond the search's width are in the order of the judge's opinion."""
    opinions: dict[Play, float]
    """The judge's first opinion of each candidate."""


class Workbench:
    """One strategy in every seat, and threads that each have their own memory for its searches and rollouts."""

    def __init__(self, strategy: Strategy, rules: Rules, threads: Executor) -> None:
        self.strategy = strategy
        self.threads = threads
        self._rules = rules
        self._per_thread = threading.local()

    def on_calling_thread(self) -> "Workbench":
        """Return a workbench that does its work on whichever thread asks for it."""
        return Workbench(self.strategy, self._rules, InThisThread())

    def memory(self) -> tuple[SeatedTable, Search, Rollouts]:
        """Return the calling thread's memory, which is made on first use."""
        if not hasattr(self._per_thread, "memory"):
            table = SeatedTable(self.strategy, self._rules)
            self._per_thread.memory = table, table.new_search(), Rollouts(hand_model=table.hand_model)
        memory: tuple[SeatedTable, Search, Rollouts] = self._per_thread.memory
        return memory


@contextlib.contextmanager
def workbench_for(strategy: Strategy, rules: Rules, jobs: int) -> Iterator[Workbench]:
    """Give a workbench with this many threads. Work that has not begun when the block ends is given up."""
    threads = thread_pool(jobs)
    try:
        yield Workbench(strategy, rules, threads)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


@dataclass(frozen=True)
class RolloutPool:
    """A position, and the workbench on which it is searched and rolled out."""

    position: Position
    workbench: Workbench
    seed: int
    reply: Reply | None = None
    """What the player says, in every rollout, to a question that takes a yes or a no."""

    def with_other_cards(self, purpose: str) -> "RolloutPool":
        """Return a pool whose hidden cards are unrelated to this one's, and to those for other purposes."""
        return replace(self, seed=derived_seed(self.seed, purpose))

    def replying(self, reply: Reply) -> "RolloutPool":
        """Return a pool with the same cards, in whose rollouts the player gives this reply."""
        return replace(self, reply=reply)

    def deal(self, number: int) -> Game:
        """Return the position with the hidden cards of rollout `number` filled in."""
        memory = self._rollouts()
        _ROLL_OUT(memory, number, 0)
        return memory.decision.dealer.dealt.copy()

    def search(
        self, width: int, deals: int, also: Play | None = None, among: Sequence[Play] = ()
    ) -> Future[Searched]:
        """Start a search in the background, on deals that no rollout has. With no deals, the judge alone ranks.

        `also` is a play to consider besides the usual ones. If `among` is given, only those plays are considered.
        """
        return self.workbench.threads.submit(self._search, width, deals, also, among)

    def play(self, work: Sequence[tuple[Play, range]]) -> list[Ints]:
        """Try each move in its range of rollouts. Return an array a move, with a row for each rollout."""
        futures_by_move = [
            [
                self.workbench.threads.submit(self._play, move, numbers[start : start + ROLLOUTS_A_CALL])
                for start in range(0, len(numbers), ROLLOUTS_A_CALL)
            ]
            for move, numbers in work
        ]
        return [np.concatenate([wait_for(future) for future in futures]) for futures in futures_by_move]

    def _search(self, width: int, deals: int, also: Play | None, among: Sequence[Play]) -> Searched:
        table, memory, _ = self.workbench.memory()
        self._set_up(table, memory.decision, derived_seed(self.seed, "search"))
        memory.offers_special = True
        memory.has_suggestion, memory.suggestion = also is not None, _as_searched(also) if also else DRAW
        memory.has_candidates, memory.candidates.count = bool(among), len(among)
        for index, move in enumerate(among):
            memory.candidates.moves[index] = _as_searched(move)
        if not memory.judge.exists:
            width, deals = MAX_WIDTH, int(deals * _DEALS_WITHOUT_JUDGE)
        self._run(functools.partial(_SEARCH, memory, width, deals), memory.decision.game)

        candidates = [
            self.position.play(memory.candidates.moves[index]) for index in range(memory.candidates.count)
        ]
        opinions = {move: memory.opinions[index] for index, move in enumerate(candidates)}
        contenders = [self.position.play(memory.contenders[index].move) for index in range(memory.count)]
        by_opinion = sorted(candidates, key=lambda move: -opinions[move])
        return Searched(candidates[0], list(dict.fromkeys([*contenders, *by_opinion])), opinions)

    def _play(self, move: Play, numbers: range) -> Ints:
        """Play these rollouts on the calling thread, and return their rows."""
        memory = self._rollouts()
        memory.move = _as_searched(move)
        memory.has_reply = self.reply is not None
        if self.reply:
            memory.question, memory.says_yes = self.reply
        self._run(functools.partial(_ROLL_OUT, memory, numbers.start, len(numbers)), memory.decision.game)
        rows = as_words(memory.results).reshape(ROLLOUTS_A_CALL, -1)
        width = COLUMNS.index("totals") + self.position.rules.options.sides
        return rows[: len(numbers), :width].astype(np.int32)

    def _rollouts(self) -> Rollouts:
        table, _, memory = self.workbench.memory()
        self._set_up(table, memory.decision, self.seed)
        return memory

    def _set_up(self, table: SeatedTable, decision: Decision, seed: int) -> None:
        decision.dealer.position = self.position.game
        decision.dealer.hidden_pile = self.position.hidden_pile
        likely_counts = self.position.likely_counts
        as_words(decision.dealer.likely_counts)[: likely_counts.size] = likely_counts.ravel()
        decision.dealer.likely_count = len(likely_counts)
        decision.drawn = self.position.drawn
        decision.seed = seed
        table.sit_down(decision)

    def _run(self, play: Callable[[], object], game: Game) -> None:
        """Call compiled code that plays `game`, and report a strategy that fails in it."""
        name = printable(self.workbench.strategy.label)
        failures.let_strategies_play(
            play, game, lambda: f"It is {name}, in a game from this position. Try `strategies check`."
        )
        if game.ending == FAULT:
            details = failures.fault_lines(game, self.position.rules.options)
            raise StrategyFailure(
                "\n  ".join([f"The strategy {name} made an illegal move in a rollout.", *details])
            )


def _as_searched(play: Play) -> Move:
    """Return a play as compiled code has it, for which leaving the pile is DRAW even if the stock is empty."""
    return DRAW if play.is_draw else play
