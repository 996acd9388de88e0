"""Measure the versions of a strategy deal by deal where that is sound, and by whole games where it is not.

The manual's page on statistics explains the method. Which way is taken depends only on the question and its seed.
"""

import collections
import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from simcore.equity.curve import FittedCurve
from simcore.equity.replays import is_self_play, programs_for
from simcore.execution.matchup import Matchup
from simcore.execution.sums import Sums
from simcore.experiments.framework import measures
from simcore.experiments.framework.estimated_sums import EstimatedSums
from simcore.experiments.framework.replaying import GAMES_FOR_A_CURVE, Replays, curves_for, play_rotations
from simcore.experiments.framework.runner import STAGES, Runner
from simcore.experiments.framework.stopping import InterimEstimate, StoppingRule
from simcore.jit import Program
from simcore.messages.progress import current_listener

SAVING = 3
"""A deal that is replayed tells about as much as this many that are not. Default runs are that much shorter."""
# A shorter run would not repay the games for its curve. In a longer one, the errors of the method outweigh the luck.
_FEWEST_GAMES, _MOST_GAMES = 2000, 200_000
# A curve needs some games of each outcome.
_RAREST_OUTCOME = 0.03
_ROTATIONS_SAVED_TOGETHER = 1000
_ROUNDS_A_CURVE = 8


class Family(NamedTuple):
    """Matchups that differ only in their first team."""

    reference: Matchup
    """The one whose games are really played. It need not be among the members."""
    members: list[Matchup]

    @property
    def can_be_replayed(self) -> bool:
        """Whether there is a version to replay, and its rules and players allow that."""
        has_version = any(member.key != self.reference.key for member in self.members)
        return has_version and allow_replays([self.reference, *self.members])


def allow_replays(matchups: Sequence[Matchup]) -> bool:
    """Return whether there are two sides, and every strategy is quick and starts each turn afresh.

    With a third side, replays misjudge some tips by a fifth of their effect.
    """
    players = [one for matchup in matchups for one in matchup.members]
    has_two_sides = all(matchup.sides == 2 for matchup in matchups)
    return has_two_sides and not any(one.searches or one.plugin.may_remember for one in players)


def can_all_be_replayed(families: Sequence[Family]) -> bool:
    return bool(families) and all(family.can_be_replayed for family in families)


def usual_games(families: Sequence[Family], counted_games: int) -> int:
    """Return the games that give about the precision of this many whole games."""
    fewer = max(counted_games // SAVING // 1000 * 1000, _FEWEST_GAMES)
    return min(fewer, counted_games) if can_all_be_replayed(families) else counted_games


def games_to_ask_for(games: int, sums: Sums) -> int:
    """Return the games that would tell as much as this many like those of `sums`. A long run counts whole games."""
    return games * SAVING if isinstance(sums, EstimatedSums) and games > _MOST_GAMES else games


def programs(families: Sequence[Family], stopping: StoppingRule) -> list[Program]:
    """Return what `play` will need compiled, besides the engine."""
    return [programs_for(one.reference.rules.options)[0] for one in families if _suits_deals(one, stopping)]


def _suits_deals(family: Family, stopping: StoppingRule) -> bool:
    games = stopping.games(family.reference.rules)
    return (
        games >= _FEWEST_GAMES and (games <= _MOST_GAMES or stopping.stops_early) and family.can_be_replayed
    )


def play(
    families: Sequence[Family],
    stopping: StoppingRule,
    runner: Runner,
    interim: Callable[[list[list[Sums]]], InterimEstimate] | None = None,
    shows_win_rates: bool = False,
    label: str = "Playing",
) -> list[list[Sums]]:
    """Play until the rule is met, and return the sums of each family's members. They serve only for win rates.

    Replays make only differences precise. With `shows_win_rates`, the references play further games for the rates.
    """
    run = _Run(families, stopping, runner, shows_win_rates)
    games_a_rotation = sum(member.sides for family in families for member in family.members)
    return stopping.play_stages(run.play_stage, games_a_rotation, runner, interim, label=label)


def play_fixed(families: Sequence[Family], rotations: int, runner: Runner) -> list[list[Sums]]:
    """Do as `play` does for this many rotations, but leave the stage of progress and Ctrl-C to the caller."""
    run = _Run(families, StoppingRule(rotations), runner, shows_win_rates=False)
    ends = [stage for stage in STAGES if stage < rotations and run.replays]
    for start, end in itertools.pairwise([0, *ends, rotations]):
        sums = run.play_stage(range(start, end), 0)
    return sums


def rough_sums(
    families: Sequence[Family], curves: Sequence[FittedCurve], rotations: Sequence[int], runner: Runner
) -> list[list[EstimatedSums]]:
    """Return the sums of each family's members by deals, however large their gains. That is enough for a search."""
    all_replays = [Replays(*family, curve) for family, curve in zip(families, curves, strict=True)]
    work = [(replays, range(count)) for replays, count in zip(all_replays, rotations, strict=True)]
    play_rotations(work, runner)
    found = [replays.sums() for replays in all_replays]
    return [[sums[one.key] for one in family.members] for family, sums in zip(families, found, strict=True)]


class SearchScorer:
    """Gives rough win rates to one round of a search after another. Its references must change little between them."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._rounds = 0
        self._curves: Sequence[FittedCurve] = ()

    def win_rates(self, families: Sequence[Family], rotations: int) -> list[list[float]]:
        """Return the win rate of each family's members."""
        runner = self._runner
        if runner.needs_whole_games or not can_all_be_replayed(families):
            counted = [runner.play(family.members, range(rotations), detailed=False) for family in families]
            return [[measures.win_rate(sums).value for sums in row] for row in counted]
        games = rotations * sum(member.sides for family in families for member in family.members)
        if self._rounds % _ROUNDS_A_CURVE == 0:
            references = [family.reference for family in families]
            self._curves = curves_for(references, runner, min(GAMES_FOR_A_CURVE, games // 4 + 1))
        self._rounds += 1
        estimated = rough_sums(families, self._curves, [rotations] * len(families), runner)
        current_listener().played(games, games)
        return [[sums.win_rate for sums in row] for row in estimated]


class _Run:
    def __init__(
        self, families: Sequence[Family], stopping: StoppingRule, runner: Runner, shows_win_rates: bool
    ) -> None:
        self.families, self.stopping, self.runner = families, stopping, runner
        self.shows_win_rates = shows_win_rates
        suited = {place: one for place, one in enumerate(families) if _suits_deals(one, stopping)}
        suited = {} if runner.needs_whole_games else suited
        curves = curves_for([family.reference for family in suited.values()], runner) if suited else []
        self.replays = {
            place: Replays(*family, curve)
            for (place, family), curve in zip(suited.items(), curves, strict=True)
            if _RAREST_OUTCOME <= curve.win_rate <= 1 - _RAREST_OUTCOME
        }
        self.counted: dict[str, Sums] = collections.defaultdict(Sums)
        self.for_rates: dict[str, Sums] = collections.defaultdict(Sums)

    def play_stage(self, rotations: range, later_rotations: int) -> list[list[Sums]]:
        self._replay(rotations)
        estimated = {place: replays.sums(self._longer(replays)) for place, replays in self.replays.items()}
        to_count = [
            one
            for place, family in enumerate(self.families)
            for one in family.members
            if one.key not in estimated.get(place, ())
        ]
        # A version that has just been handed over has all the earlier rotations to play too.
        by_start = collections.defaultdict(list)
        for matchup in to_count:
            by_start[self.counted[matchup.key].total("rotations")].append(matchup)
        for start, matchups in by_start.items():
            self.runner.play_into(
                self.counted, matchups, range(start, rotations.stop), False, later_rotations
            )
        return [
            [estimated.get(place, {}).get(one.key) or self.counted[one.key] for one in family.members]
            for place, family in enumerate(self.families)
        ]

    def _replay(self, rotations: range) -> None:
        """Replay these rotations, and then hand each version that is not sound over to whole games."""
        games_a_rotation = sum(one.reference.sides * len(one.versions) for one in self.replays.values())
        for start in rotations[::_ROTATIONS_SAVED_TOGETHER] if self.replays else ():
            part = range(start, min(start + _ROTATIONS_SAVED_TOGETHER, rotations.stop))
            play_rotations([(replays, part) for replays in self.replays.values()], self.runner)
            current_listener().played(
                games_a_rotation * (part.stop - rotations.start), games_a_rotation * len(rotations)
            )
        share_played = 1 if self.stopping.stops_early else rotations.stop / self.stopping.rotations
        for replays in self.replays.values():
            sums = replays.sums()
            replays.versions = {
                key: one for key, one in replays.versions.items() if sums[key].stays_sound(share_played)
            }
        self.replays = {place: replays for place, replays in self.replays.items() if replays.versions}

    def _longer(self, replays: Replays) -> Sums | None:
        reference = replays.reference
        if not self.shows_win_rates or is_self_play(reference):
            return None
        played = self.for_rates[reference.key].total("rotations")
        self.runner.play_into(self.for_rates, [reference], range(played, SAVING * replays.rotations), False)
        return self.for_rates[reference.key]
