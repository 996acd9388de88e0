"""Improve a playbook round by round.

A round proposes several hundred edits, from the lessons of the round before. Fresh lessons pick a few dozen of those.
Trials then measure fewer and fewer of them for longer and longer, and the best are made.
"""

import functools
import math
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from simcore.discovery import edits as editing
from simcore.discovery.beliefs import Belief, Beliefs
from simcore.discovery.edits import Edit, edited
from simcore.discovery.lessons import Lessons, lessons_from
from simcore.discovery.simple_lines import SimpleLine
from simcore.equity.curve import FittedCurve
from simcore.execution.matchup import Matchup, Terms, derived_seed
from simcore.execution.sums import Sums
from simcore.experiments.framework import by_deals
from simcore.experiments.framework.by_deals import Family
from simcore.experiments.framework.replaying import curves_for
from simcore.experiments.framework.runner import Runner, Task
from simcore.observers.choices import Choices, Sampling, choices_met
from simcore.playbooks.actions import DECISIONS, DISCARDING
from simcore.playbooks.checking import why_never, why_not_under
from simcore.plugins.loading import PLAIN, load_strategy
from simcore.plugins.strategy import Strategy, Team

RIVALS = ("club", "greedy", "club")
"""A playbook fits its opponents, so it is searched against these and against itself."""
JUDGE = "expert"
TURNS_OF_A_ROUND = 100_000_000
# The lessons of a round of that length have these turns and rows. A shorter round's have fewer.
_TURNS_OF_LESSONS, _ROWS_A_DECISION, _ROWS_OF_DISCARDS = 800_000, 30_000, 300_000
# Rounds take turns at these numbers of rollouts, and of turns in each.
_ROLLOUTS = ((4, 4), (2, 12), (3, 8))
# In a round of that length, each trial has this many edits. All have the same number of games.
_EDITS_IN_TRIALS = (64, 40, 24, 14, 8, 6)
# In each round, this many known lines and as many adjustments get a trial whatever the lessons say.
_ON_TRUST = 12
_GAMES_FOR_A_CURVE = 2000
# An opponent that is well beaten counts for less. To beat it further is mostly to learn its quirks.
_WEIGHT_BY_WIN_RATE = ((0.8, 0.87), (1.0, 0.05))
# One deal that is played otherwise may well change this share of a game.
_UNUSUAL_GAIN = 0.3


def player_of(lines: Sequence[SimpleLine]) -> Strategy:
    """Return the strategy that follows these lines."""
    return load_strategy(PLAIN).with_lines([line.line for line in lines])


def opponents_of(lines: Sequence[SimpleLine]) -> list[Strategy]:
    """Return the opponents against which changes to these lines are measured."""
    return [*map(load_strategy, RIVALS), player_of(lines)]


class Search:
    """A playbook, and what has been learned about changes to it."""

    def __init__(
        self,
        lines: Sequence[SimpleLine],
        size: int,
        facts: Collection[str],
        terms: Terms,
        runner: Runner,
        pilot: Sums,
    ) -> None:
        """`pilot` is the sums of some games under these rules, which show how long a game is."""
        self.lines, self.rounds, self.games = list(lines), 0, 0
        self._facts, self._terms, self._runner = facts, terms, runner
        self.turns_a_game = pilot.total("turns") / pilot.total("games")
        self._beliefs = Beliefs(size, pilot.total("deals") / pilot.total("games"))
        self._lessons: dict[int, Lessons] = {}

    def improve(self, games: int, known_lines: Sequence[SimpleLine]) -> None:
        """Play one round of about this many games. The `known_lines` of other playbooks are proposed too."""
        self.rounds += 1
        lines, random = self.lines, np.random.default_rng(self._terms_for("proposals").seed)
        self._lessons = self._lessons or self._new_lessons(games, "first")
        known = [Edit(None, line) for line in known_lines]
        adjustments = list(editing.adjustments(lines))
        on_trust = [
            source[index]
            for source in (known, adjustments)
            for index in random.permutation(len(source))[:_ON_TRUST]
        ]
        proposed = [
            *editing.simplifications(lines),
            *adjustments,
            *editing.new_clauses(lines, self._lessons, random),
            *editing.new_lines(lines, self._lessons, random),
            *known,
        ]
        self._play_round(proposed, on_trust, games)

    def simplify(self, games: int) -> None:
        """Play a round that removes the lines and the clauses that are not shown to help."""
        self.rounds += 1
        if self.lines:
            self._play_round(editing.simplifications(self.lines), [], games)

    def _terms_for(self, purpose: str) -> Terms:
        return replace(self._terms, seed=derived_seed(self._terms.seed, f"{purpose} {self.rounds}"))

    def _matchups(self, player: Strategy, purpose: str) -> list[Matchup]:
        return [
            self._terms_for(f"{purpose} {place}").matchup(player, opponent)
            for place, opponent in enumerate(opponents_of(self.lines))
        ]

    def _length(self, games: int) -> float:
        """Return the length of a round of these games, as a multiple of the usual one."""
        return games * self.turns_a_game / TURNS_OF_A_ROUND

    def _new_lessons(self, games: int, purpose: str) -> dict[int, Lessons]:
        matchups = self._matchups(load_strategy(PLAIN), f"{purpose} lessons")
        share = min(self._length(games), 1) / len(matchups)
        rows = dict.fromkeys(DECISIONS, _ROWS_A_DECISION) | {DISCARDING: _ROWS_OF_DISCARDS}
        rollouts, turns_ahead = _ROLLOUTS[self.rounds % len(_ROLLOUTS)]
        sampling = Sampling(
            {decision: math.ceil(share * count) for decision, count in rows.items()},
            round(rollouts * min(max(self._length(games), 1), 3)),
            turns_ahead,
        )
        judge = load_strategy(JUDGE).fixed_for(self._terms.rules)
        work = functools.partial(choices_met, [line.line for line in self.lines], judge, sampling)
        watched = range(math.ceil(share * _TURNS_OF_LESSONS / self.turns_a_game))
        parts = list(self._runner.results_of(Task(work, matchup, watched) for matchup in matchups))
        return {
            decision: lessons_from(decision, Choices.joining(met), self._facts)
            for decision in DECISIONS
            if (met := [part.pop(decision) for part in parts if decision in part])
        }

    def _play_round(self, proposed: Sequence[Edit], on_trust: Sequence[Edit], games: int) -> None:
        self._lessons = {}  # They are large, so the old ones go before the new are made.
        self._lessons = self._new_lessons(games, "fresh")
        self._beliefs.start_round(self.lines, proposed, self._lessons)
        self._beliefs.be_open_to(on_trust)
        player, is_sound = player_of(self.lines), functools.cache(self._is_sound)
        for_curve = min(_GAMES_FOR_A_CURVE, games // 100 + 2)
        curves = curves_for(self._matchups(player, "curve"), self._runner, for_curve)
        for trial, usual_count in enumerate(_EDITS_IN_TRIALS):
            count = max(round(usual_count * min(self._length(games), 1.5)), 3)
            edits = self._beliefs.worth_a_trial(count, is_sound)
            self._try(edits, self._matchups(player, f"trial {trial}"), curves, games // len(_EDITS_IN_TRIALS))
        self.lines = self._beliefs.best_lines()

    def _is_sound(self, edit: Edit) -> bool:
        return not edit.new or not (
            why_never(edit.new.line) or why_not_under(edit.new.line, self._terms.rules.options)
        )

    def _try(
        self, edits: Sequence[Edit], matchups: Sequence[Matchup], curves: Sequence[FittedCurve], games: int
    ) -> None:
        versions = [player_of(edited(self.lines, [edit])) for edit in edits]
        weights = np.interp([curve.win_rate for curve in curves], *_WEIGHT_BY_WIN_RATE)
        sides = self._terms.rules.options.sides
        rotations = np.ceil(games / sides / (len(edits) + 1) * weights / weights.sum()).astype(int).tolist()
        families = [
            Family(one, [replace(one, first=Team.of(version)) for version in versions]) for one in matchups
        ]
        found = by_deals.rough_sums(families, curves, rotations, self._runner)
        played, shares = sides * sum(rotations), np.array(rotations) / sum(rotations)
        self.games += played * (len(edits) + 1)
        for edit, *by_opponent in zip(edits, *found, strict=True):
            noise = math.hypot(*shares * [sums.noise for sums in by_opponent], _UNUSUAL_GAIN / played)
            self._beliefs.learn(edit, Belief(float(shares @ [sums.gain for sums in by_opponent]), noise))
