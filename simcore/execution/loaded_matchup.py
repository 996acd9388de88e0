"""A matchup compiled and laid out in memory for the engine."""

from collections.abc import Iterable

from simcore.engine.batch import Batch, play_batch
from simcore.engine.table_rules import table_rules
from simcore.execution.matchup import Matchup
from simcore.execution.tally import add_up
from simcore.jit import compiled
from simcore.plugins.seating import SeatedStrategy
from simcore.plugins.trained_file import Tables


def compile_all(matchups: Iterable[Matchup]) -> None:
    """Compile now, so that a strategy that cannot be is refused before any play."""
    for matchup in matchups:
        for strategy in (*matchup.first.members, *matchup.second.members):
            strategy.plugin.compile()
    compiled(play_batch)
    compiled(add_up)


class LoadedMatchup:
    """A matchup laid out for the engine. Each thread needs its own."""

    def __init__(self, matchup: Matchup, shared: Tables | None = None) -> None:
        self.matchup = matchup
        self.seated = [SeatedStrategy(strategy, matchup.rules, shared) for strategy in matchup.lineup()]
        self.batch = Batch(
            seed=matchup.seed, lineup=[seat.player for seat in self.seated], start_scores=matchup.start_scores
        )
        self.game = self.batch.game
        self.game.table.rules = table_rules(matchup.rules.options)
