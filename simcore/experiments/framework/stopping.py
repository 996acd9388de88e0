"""Decide how long an experiment plays: for a fixed number of games, or until it knows enough."""

import collections
import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from simcore.execution.matchup import Matchup, rotations_for
from simcore.execution.mode import default_size
from simcore.execution.sums import Sums
from simcore.experiments.framework.request import Request
from simcore.experiments.framework.runner import STAGES, Runner
from simcore.messages.errors import BadInput
from simcore.messages.progress import progress_stage
from simcore.rules.loading import Rules
from simcore.stats.intervals import FIXED, Confidence, Estimate
from simcore.stats.verdicts import verdict

T = TypeVar("T")
MAX_MATCHUPS = 10_000
MOST_GAMES_WHEN_STOPPING_EARLY = 10_000_000
# By default an experiment of many matchups plays about this many games in all, within the bounds for each matchup.
_TABLE_GAMES = 1_000_000
_FEWEST_A_MATCHUP = 1000
_MOST_A_MATCHUP = 100_000
# The first look at the results needs enough rotations for their variance to be trusted.
_FIRST_LOOK = 500
_GROWTH_BETWEEN_LOOKS = 1.2
_TIGHTEST_UNTIL_DECIDED = 20_000


class InterimEstimate(NamedTuple):
    """What an experiment knows so far."""

    rates: Sequence[Estimate]
    """The rates that must reach the precision."""
    edges: Sequence[Estimate]
    """The differences that must each have a verdict."""


@dataclass(frozen=True)
class StoppingRule:
    """When to stop playing. Saved runs store these fields by name."""

    rotations: int
    """For each matchup, the number to play; or the most, if the run may stop early."""
    precision: float | None = None
    """As a fraction: 0.005 is half a percentage point."""
    until_decided: bool = False

    @property
    def stops_early(self) -> bool:
        return self.precision is not None or self.until_decided

    @property
    def confidence(self) -> Confidence:
        """The kind of interval that stays honest under this rule."""
        if not self.stops_early:
            return FIXED
        # A rotation's standard deviation is about a third, and the interval is about three standard errors wide.
        # So a precision P takes about 1 / P**2 rotations.
        return Confidence(tightest_at=self.precision**-2 if self.precision else _TIGHTEST_UNTIL_DECIDED)

    def games(self, rules: Rules) -> int:
        """Return the number of games in its rotations."""
        return self.rotations * rules.options.sides

    def looks(self) -> Iterator[int]:
        """Yield the counts of rotations after which the results are looked at.

        They are fixed in advance, so a run stops at the same game on any number of cores.
        """
        look = _FIRST_LOOK
        while self.stops_early and look < self.rotations:
            yield look
            look = int(look * _GROWTH_BETWEEN_LOOKS)
        yield self.rotations

    def is_met(self, interim: InterimEstimate) -> bool:
        """Return whether these estimates are good enough to stop at."""
        half_widths = [max(rate.high - rate.value, rate.value - rate.low) for rate in interim.rates]
        if self.precision and any(half_width > self.precision for half_width in half_widths):
            return False
        return not (self.until_decided and "undecided" in map(verdict, interim.edges))

    def play(
        self,
        matchups: Sequence[Matchup],
        runner: Runner,
        interim: Callable[[list[Sums]], InterimEstimate] | None = None,
        detailed: bool = False,
    ) -> list[Sums]:
        """Play the matchups until this rule is met, and return the sums of each.

        `interim` gives the estimates by which to stop early. Unless `detailed`, the sums serve only for win rates.
        """
        sums: dict[str, Sums] = collections.defaultdict(Sums)

        def so_far() -> list[Sums]:
            return [sums[matchup.key] for matchup in matchups]

        def play_stage(rotations: range, later_rotations: int) -> list[Sums]:
            runner.play_into(sums, matchups, rotations, detailed, later_rotations)
            return so_far()

        games_a_rotation = sum(matchup.sides for matchup in matchups)
        if len({matchup.key for matchup in matchups}) > 1:
            return self.play_stages(play_stage, games_a_rotation, runner, interim)
        with contextlib.suppress(KeyboardInterrupt):
            self.play_stages(play_stage, games_a_rotation, runner, interim, stages=())
            return so_far()
        if not so_far()[0].total("games"):
            raise KeyboardInterrupt
        runner.handle_interrupt()
        return so_far()

    def play_stages(
        self,
        play_stage: Callable[[range, int], T],
        games_a_rotation: int,
        runner: Runner,
        interim: Callable[[T], InterimEstimate] | None,
        stages: Sequence[int] = STAGES,
        label: str = "Playing",
    ) -> T:
        """Call `play_stage` until this rule is met, and return what it last returned.

        It gets the rotations to add, and how many more are likely to follow. All its matchups thus advance together, so
        that after Ctrl-C there is a stage that all have reached.
        """
        looks, played = set(self.looks()), []
        ends = sorted(looks | {stage for stage in stages if stage < self.rotations})
        try:
            with progress_stage(
                f"{label}, at the most" if self.stops_early else label, self.rotations * games_a_rotation
            ):
                for start, end in itertools.pairwise([0, *ends]):
                    played = [play_stage(range(start, end), self._likely_later(start, end))]
                    if interim and end in looks and end < self.rotations and self.is_met(interim(played[0])):
                        break
        except KeyboardInterrupt:
            if not played or not stages:
                raise
            runner.handle_interrupt()
        return played[0]

    def _likely_later(self, start: int, end: int) -> int:
        """Return how many rotations are likely to follow these. A run that may stop is likely to last as long again."""
        remaining = self.rotations - end
        return min(remaining, start) if self.stops_early else remaining


def stopping_rule(request: Request, rules: Rules, usual_games: int, matchup_count: int = 1) -> StoppingRule:
    """Return the rule that was asked for. `usual_games` is the default for each matchup."""
    games = request.games
    if games is None:
        if request.precision or request.until_decided:
            usual_games = max(MOST_GAMES_WHEN_STOPPING_EARLY // matchup_count, usual_games)
        games = default_size("games", usual_games)
    precision = request.precision / 100 if request.precision else None
    return StoppingRule(rotations_for(games, rules), precision, request.until_decided)


def table_games(matchup_count: int) -> int:
    """Return the usual games of each of many matchups, or refuse the experiment if they are too many."""
    if matchup_count > MAX_MATCHUPS:
        raise BadInput(
            f"That is {matchup_count:,} matchups, and the limit is {MAX_MATCHUPS:,}. Try fewer at a time."
        )
    whole_thousands = _TABLE_GAMES // matchup_count // 1000 * 1000
    return min(max(whole_thousands, _FEWEST_A_MATCHUP), _MOST_A_MATCHUP)


def table_stopping_rule(request: Request, rules: Rules, matchup_count: int) -> StoppingRule:
    """Return the rule for an experiment of many matchups."""
    return stopping_rule(request, rules, table_games(matchup_count), matchup_count)
