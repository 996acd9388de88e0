"""`guide`: how should one play under these rules?

This file plans the work and shares out the time. `tips`, `habits`, `equity` and `quiz`
make the four parts.
"""

from dataclasses import replace
from typing import Any

import pandas as pd

from simcore.advice import rollout_pool
from simcore.equity.model import self_play_equity
from simcore.execution.matchup import Matchup, rotations_for
from simcore.execution.mode import default_size, thread_pool
from simcore.execution.sums import Sums
from simcore.experiments.framework import measures, plans
from simcore.experiments.framework.net_trials import STAND_IN, trusted_adviser
from simcore.experiments.framework.result import Result, table
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import python_function
from simcore.experiments.guide.equity import EQUITY_COLUMNS, equity_rows
from simcore.experiments.guide.habits import HABIT_COLUMNS, habit_rows
from simcore.experiments.guide.quiz import QUIZ_COLUMNS, quiz_rows
from simcore.experiments.guide.tips import TIP_COLUMNS, TipTest, tip_rows, tip_tests
from simcore.experiments.requests import GuideRequest
from simcore.messages.progress import progress_stage
from simcore.observers import disagreements
from simcore.plugins.loading import load_strategy, load_team
from simcore.plugins.strategy import Team
from simcore.stats.intervals import Estimate
from simcore.system.checksums import digest

# By default the tips get about this many turns of a strategy with a net, so that any rules take about as long.
_TURNS_FOR_TIPS = 28_000_000
# A strategy with no net is so much faster that it plays this many times the games.
_MORE_GAMES_WITHOUT_NET = 4
_TRIAL_GAMES = 1000


class Guide(Result):
    """The outcome of `guide`."""

    strategy: str
    """The player whose tips and answers these are."""
    win_rate: Estimate
    """How often it beats `against` under these rules."""
    against: str
    tips: pd.DataFrame = table(TIP_COLUMNS, estimates=["effect"])
    """A row for each tip, the most helpful first. `effect` has a `_low` and a `_high` column too."""
    habits: pd.DataFrame = table(HABIT_COLUMNS, estimates=["worth"])
    """A row for each line of the playbook. `worth` has `_low` and `_high` too."""
    quiz: pd.DataFrame = table(QUIZ_COLUMNS, estimates=["lead"], json_columns=["position", "best"])
    """A row for each quiz hand, with its answer. `lead` has `_low` and `_high` too."""
    equity: pd.DataFrame = table(EQUITY_COLUMNS)
    """A side's `chance` of winning with this `score` against `their_score`, after `deals_played`."""

    def __repr__(self) -> str:
        return str(self.tips[["tip", "verdict", "effect"]])


def plan(request: GuideRequest) -> plans.Plan[Guide]:
    """Return the plan of a guide."""
    rules = request.terms.rules
    player, caution, notes = trusted_adviser(load_strategy("expert"), rules, "this guide")
    team = Team.of(player)
    tests = tip_tests([player, load_strategy(STAND_IN)], request.terms)
    trial = request.terms.matchup(team, load_team("greedy" if caution else STAND_IN))
    self_play = replace(trial, second=team)
    tip_matchups = [matchup for test in tests for matchup in test.matchups]
    setup = plans.describe(request, [trial, *tip_matchups], strategy=team)
    plans.add_remarks(setup, notes, caution)
    command = request.command()

    def run(runner: Runner) -> Guide:
        rotations = range(rotations_for(default_size("games", _TRIAL_GAMES), rules))
        with progress_stage("Trying the player", len(rotations) * trial.sides):
            (tried,) = runner.play([trial], rotations)
        turns_a_game = tried.total("turns") / tried.total("games")
        played: dict[str, Sums] = {}
        habits: list[list[Any]] = []
        quiz, equity = habits, habits

        def result() -> Guide:
            return Guide(
                strategy=player.label,
                win_rate=measures.win_rate(tried),
                against=trial.second.label,
                tips=tip_rows(tests, played),
                habits=pd.DataFrame(habits, columns=HABIT_COLUMNS),
                quiz=pd.DataFrame(quiz, columns=QUIZ_COLUMNS),
                equity=pd.DataFrame(equity, columns=EQUITY_COLUMNS),
            )

        try:
            games = request.games or _default_games(tip_matchups, turns_a_game)
            _play_tips(tests, games, runner, played)
            habits = habit_rows(request.terms, tried, games, runner)
            if runner.interrupted:
                return result()
            quiz = runner.cached(digest(["quiz", self_play.key]), lambda: quiz_rows(self_play, runner.jobs))
            equity = runner.cached(digest(["equity", self_play.key]), lambda: _equity(self_play, runner.jobs))
        except KeyboardInterrupt:
            runner.handle_interrupt()
        return result()

    programs = (disagreements.PROGRAM, *rollout_pool.PROGRAMS)
    return plans.Plan(setup, command, [trial, *tip_matchups], None, run, programs=programs)


def _has_net(matchup: Matchup) -> bool:
    return matchup.first.members[0].net_for(matchup.rules) is not None


def _default_games(matchups: list[Matchup], turns_a_game: float) -> int:
    whole_hundreds = int(_TURNS_FOR_TIPS / turns_a_game / max(sum(map(_has_net, matchups)), 10) / 100) * 100
    return default_size("games", max(whole_hundreds, 200))


def _play_tips(tests: list[TipTest], games: int, runner: Runner, played: dict[str, Sums]) -> None:
    """Play the tips one after another, and put the sums of each matchup into `played` as soon as it is complete."""
    rotations = {
        matchup.key: rotations_for(
            games * (1 if _has_net(matchup) else _MORE_GAMES_WITHOUT_NET), matchup.rules
        )
        for test in tests
        for matchup in test.matchups
    }
    with progress_stage("Testing the tips", sum(rotations.values()) * tests[0].matchup.sides):
        for matchup in (matchup for test in tests for matchup in test.matchups):
            (played[matchup.key],) = runner.play([matchup], range(rotations[matchup.key]))


def _equity(self_play: Matchup, jobs: int) -> list[list[Any]]:
    with thread_pool(jobs) as threads:
        return equity_rows(self_play_equity(self_play, threads))


guide = python_function(GuideRequest, Guide)
