"""Compile all that the next questions will need, in a process of its own, while the user reads or types."""

from collections.abc import Iterator, Sequence

from simcore.advice import rollout_pool
from simcore.engine.step import STEP
from simcore.equity.replays import programs_for
from simcore.execution.loaded_matchup import compilations_for
from simcore.execution.matchup import Terms
from simcore.jit import cache
from simcore.jit.helper import Compilation, claiming, compile_unclaimed
from simcore.observers import choices, disagreements, shadowing, turns
from simcore.plugins.loading import load_strategy
from simcore.rules.loading import Rules, preset

_CLAIM = "ahead"


def compile_all_ahead(first_rules: Sequence[Rules] = ()) -> None:
    """Compile for these rules, and then for Classic and American ones, unless another process is doing so."""
    with claiming(_CLAIM, waits=False) as is_ours:
        for rules in (*first_rules, preset("classic"), preset("american")) if is_ours else ():
            for compilation in _compilations(rules):
                if not cache.CLAIMS.path(_CLAIM).exists():
                    return  # The user has removed the cache, which is not to come back by itself.
                compile_unclaimed([compilation])


def _compilations(rules: Rules) -> Iterator[Compilation]:
    """Yield what the commands need under these rules, with what is most often wanted first."""

    def of_players(*names: str) -> Iterator[Compilation]:
        matchups = (Terms(rules).matchup(player, player) for player in map(load_strategy, names))
        return compilations_for(matchups, uses_engine=True)

    wide = rules.options.hand_and_foot
    yield from of_players("expert", "club")
    yield from (program.in_width(wide).compilation() for program in (STEP, *rollout_pool.PROGRAMS))
    yield from of_players("greedy", "playbook", "meld-early", "hold-pairs", "random")
    observers = (shadowing, turns, disagreements, choices)
    programs = (programs_for(rules.options)[0], *(observer.PROGRAM for observer in observers))
    yield from (program.in_width(wide).compilation() for program in programs)
