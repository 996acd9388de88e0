"""Make a matchup ready to play: compile its strategies, and lay it out in memory for the engine."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence

from simcore.engine.batch import Batch, play_batch
from simcore.engine.classic_family import family_constants
from simcore.engine.step import STEP
from simcore.engine.table_rules import table_rules
from simcore.execution.matchup import Matchup
from simcore.execution.tally import ADD_UP
from simcore.jit.compiler import (
    Program,
    compiled_or_none,
    compiling_side_by_side,
    key_of,
    key_with_constants,
    make_caller,
)
from simcore.jit.helper import Compilation
from simcore.jit.jobs import Job
from simcore.playbooks.player import BOOK_PLAYER
from simcore.plugins.loading import installed, load_strategy
from simcore.plugins.seating import SeatedStrategy
from simcore.plugins.strategy import Strategy
from simcore.plugins.trained_file import Tables
from simcore.rules.loading import Rules
from simcore.rules.options import Options

PlayBatch = Callable[[Batch, int, int], int]
PLAY_BATCH_ARGUMENTS = (Batch, int, int)


def compile_all(matchups: Iterable[Matchup]) -> None:
    """Compile all that these matchups need now, so that a strategy that does not compile is refused before play."""
    with compiling(matchups):
        pass


def compiling(
    matchups: Iterable[Matchup], programs: Sequence[Program] = (), uses_engine: bool = True
) -> contextlib.AbstractContextManager[None]:
    """Return a context that does as `compile_all` does, and meanwhile compiles these further `programs`.

    A run needs the engine only if it counts whole games.
    """
    matchups = list(matchups)
    widths = dict.fromkeys(matchup.rules.options.hand_and_foot for matchup in matchups)
    with_step = (*([STEP] if programs else []), *reversed(programs))  # A helper starts from the end.
    later = (program.in_width(wide).compilation() for wide in widths for program in with_step)
    return compiling_side_by_side(compilations_for(matchups, uses_engine), later)


def compiling_for_seats(
    rules: Rules, strategies: Iterable[Strategy], programs: Sequence[Program]
) -> contextlib.AbstractContextManager[None]:
    """Do as `compiling` does, for strategies that belong to no matchup."""
    wide = rules.options.hand_and_foot
    of_programs = (program.in_width(wide).compilation() for program in (STEP, *programs))
    of_strategies = (one for strategy in strategies for one in _compilations_of(strategy, rules))
    return compiling_side_by_side(itertools.chain(of_programs, of_strategies))


def compilations_for(matchups: Iterable[Matchup], uses_engine: bool) -> Iterator[Compilation]:
    """Yield what these matchups need compiled."""
    for matchup in matchups:
        rules = matchup.rules.options
        # A user's code goes first, so that its faults are heard of at once. Then the largest programs get their start.
        early = [one for one in matchup.members if one.plugin.sources or one.plugin.judge]
        for strategy in early:
            yield from _compilations_of(strategy, matchup.rules)
        if uses_engine and not matchup.plays_in_lockstep:
            key = key_with_constants(engine_key(), family_constants(rules))
            yield Compilation(key, functools.partial(general_engine, rules))
        if uses_engine:
            yield ADD_UP.in_width(rules.hand_and_foot).compilation()
        for strategy in matchup.members:
            yield from _compilations_of(strategy, matchup.rules)


def _compilations_of(strategy: Strategy, rules: Rules) -> Iterator[Compilation]:
    plugin, options, wide = strategy.plugin, rules.options, rules.options.hand_and_foot
    key = key_with_constants(plugin.code_key, family_constants(options))
    if plugin.sources or plugin.name not in installed():
        yield Compilation(key, functools.partial(plugin.compile, options), is_built_in=False)
    else:
        yield Compilation(key, functools.partial(_compile_built_in, plugin.name, options))
    if strategy.lines(rules):
        yield BOOK_PLAYER.in_width(wide).compilation()


def _compile_built_in(name: str, rules: Options) -> None:
    load_strategy(name).plugin.compile(rules)


def general_engine(rules: Options) -> PlayBatch:
    """Return `play_batch`, compiled for the family of these rules. It plays any strategies."""
    return compiled_or_none(lambda: _compile_engine(rules)) or play_batch


def _compile_engine(rules: Options) -> PlayBatch:
    constants = family_constants(rules)
    job = Job(
        play_batch, PLAY_BATCH_ARGUMENTS, constants=constants, optimise_twice=True, wide=rules.hand_and_foot
    )
    return make_caller(key_with_constants(engine_key(), constants), job, "the engine")


@functools.cache
def engine_key() -> str:
    """Return the cache key of the engine's code."""
    return key_of(play_batch, PLAY_BATCH_ARGUMENTS)


class LoadedMatchup:
    """A matchup with the memory in which its games are played. Each thread needs its own.

    `batch` is what the engine's `play_batch` takes, and `game` is the game in play within it. `shared` gives
    arrays that all seats use in place of their own scratch memory of the same names.
    """

    def __init__(self, matchup: Matchup, shared: Tables | None = None) -> None:
        self.matchup = matchup
        # The batch holds only raw addresses, so this list is what keeps the strategies' memory alive.
        self.seated = [SeatedStrategy(strategy, matchup.rules, shared) for strategy in matchup.lineup()]
        self.batch = Batch(
            seed=matchup.seed, lineup=[seat.player for seat in self.seated], start_scores=matchup.start_scores
        )
        self.game = self.batch.game
        self.game.table.rules = table_rules(matchup.rules.options)
        self.game.table.keeps_history = matchup.reads_history
