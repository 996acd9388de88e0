"""How long an experiment plays: a fixed number of games, or until it knows enough."""

import collections
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from simcore.errors import BadInput
from simcore.execution.matchup import Matchup
from simcore.execution.sums import Sums
from simcore.experiments.framework.options import ExperimentOptions, read_rotations
from simcore.experiments.framework.runner import STAGES, Runner
from simcore.jit import jit_enabled
from simcore.parsing import percentage_points
from simcore.progress import progress_stage
from simcore.rules.loading import Rules
from simcore.stats.intervals import FIXED, Confidence, Estimate
from simcore.stats.verdicts import verdict

MAX_MATCHUPS = 10_000
CEILING = 10_000_000
GAMES_UNCOMPILED = 20
ROTATIONS_AFTER_INTERRUPT = 100
"""The most rotations in a matchup that is played after Ctrl-C, to round off the partial result."""
# A table's default: about this many games in all, within these bounds for each matchup.
_TABLE_GAMES, _FEWEST, _MOST = 1_000_000, 1000, 100_000
# The first look needs enough rotations for their variance to be trusted.
_FIRST_LOOK, _GROWTH = 500, 1.2
_TIGHTEST_UNTIL_DECIDED = 20_000


class InterimEstimate(NamedTuple):
    """What an experiment knows so far: the rates that a precision applies to, and the edges to decide."""

    rates: Sequence[Estimate]
    edges: Sequence[Estimate]


@dataclass(frozen=True)
class StoppingRule:
    rotations: int
    """For each matchup: the number to play, or the ceiling."""
    precision: float | None = None
    until_decided: bool = False

    @property
    def stops_early(self) -> bool:
        return self.precision is not None or self.until_decided

    @property
    def confidence(self) -> Confidence:
        if not self.stops_early:
            return FIXED
        # A rotation's spread is about a third, and the sequence about three standard errors wide.
        return Confidence(tightest_at=self.precision**-2 if self.precision else _TIGHTEST_UNTIL_DECIDED)

    def looks(self) -> Iterator[int]:
        """Fixed counts of rotations, so that a run stops at the same game on any number of cores."""
        look = _FIRST_LOOK
        while self.stops_early and look < self.rotations:
            yield look
            look = int(look * _GROWTH)
        yield self.rotations

    def is_met(self, standing: InterimEstimate) -> bool:
        precise = all(max(r.high - r.value, r.value - r.low) <= (self.precision or 1) for r in standing.rates)
        return precise and not (self.until_decided and "undecided" in map(verdict, standing.edges))

    def play(
        self,
        matchups: Sequence[Matchup],
        runner: Runner,
        standing: Callable[[list[Sums]], InterimEstimate],
        detailed: bool = False,
    ) -> list[Sums]:
        """Several matchups advance in stages, so that after Ctrl-C there is a stage that all have reached."""
        sums: dict[str, Sums] = collections.defaultdict(Sums)
        whole: list[Sums] = []
        looks, is_alone = set(self.looks()), len({matchup.key for matchup in matchups}) == 1
        ends = sorted(looks | {stage for stage in STAGES if stage < self.rotations and not is_alone})
        label = "Playing, at the most" if self.stops_early else "Playing"
        try:
            with progress_stage(label, self.rotations * sum(matchup.sides for matchup in matchups)):
                for start, end in itertools.pairwise([0, *ends]):
                    # A run that may stop early is likely to last as long again as it has.
                    further = min(self.rotations - end, start if self.stops_early else self.rotations)
                    runner.add_to(sums, matchups, range(start, end), detailed, further)
                    whole = [sums[matchup.key] for matchup in matchups]
                    if end in looks and end < self.rotations and self.is_met(standing(whole)):
                        break
        except KeyboardInterrupt:
            whole = [sums[matchups[0].key]] * len(matchups) if is_alone else whole
            if not whole or not whole[0].total("games"):
                raise
            runner.handle_interrupt()
        return whole

    def options(self, sides: int) -> list[str]:
        """The command-line options that ask for this length."""
        words = ["--games", str(self.rotations * sides), *["--until-decided"] * self.until_decided]
        return words + (["--precision", f"{100 * self.precision:g}"] if self.precision else [])


def read_length(terms: ExperimentOptions, rules: Rules, usual: int, matchups: int = 1) -> StoppingRule:
    wanted = None if terms.precision is None else percentage_points(terms.precision, "--precision")
    games = terms.games
    if games is None:
        games = max(CEILING // matchups, usual) if wanted or terms.until_decided else usual
        games = games if jit_enabled() else GAMES_UNCOMPILED
    return StoppingRule(read_rotations(games, rules), wanted, bool(terms.until_decided))


def table_length(terms: ExperimentOptions, rules: Rules, matchups: int) -> StoppingRule:
    """For an experiment of many matchups, which is refused at once if they are too many."""
    if matchups > MAX_MATCHUPS:
        raise BadInput(
            f"That is {matchups:,} matchups, and the limit is {MAX_MATCHUPS:,}. Try fewer at a time."
        )
    usual = min(max(_TABLE_GAMES // matchups // 1000 * 1000, _FEWEST), _MOST)
    return read_length(terms, rules, usual, matchups)
