"""`guide`: how should one play under these rules?

One player stands behind all of it: the one that follows the guide's playbook. `habits` finds and measures its lines,
`tips` sets advice against them, `equity` gives what a lead is worth to it, and its rollouts answer the quiz.
"""

from dataclasses import replace
from typing import Any

import pandas as pd

from simcore.advice import rollout_pool
from simcore.equity.model import self_play_equity
from simcore.equity.replays import programs_for
from simcore.execution.matchup import Matchup, rotations_for
from simcore.execution.mode import default_size, thread_pool
from simcore.execution.sums import Sums
from simcore.experiments.framework import by_deals, measures, plans
from simcore.experiments.framework.by_deals import Family
from simcore.experiments.framework.net_trials import STAND_IN
from simcore.experiments.framework.result import Result, table
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import python_function
from simcore.experiments.framework.stopping import StoppingRule
from simcore.experiments.guide.equity import EQUITY_COLUMNS, equity_rows
from simcore.experiments.guide.habits import HABIT_COLUMNS, habit_rows, lines_for, shipped_lines
from simcore.experiments.guide.tips import TIP_COLUMNS, TipTest, tip_rows, tip_tests
from simcore.experiments.lesson.hands import Hand, Teacher, choose_hands
from simcore.experiments.lesson.themes import Theme
from simcore.experiments.playbook.search import player_of
from simcore.experiments.requests import GuideRequest
from simcore.messages.progress import progress_stage
from simcore.observers import disagreements
from simcore.plugins.loading import load_strategy
from simcore.stats.intervals import Estimate
from simcore.system.checksums import digest

QUIZ_COLUMNS = Hand._fields[:-1]
"""A printed quiz offers no choices."""
# By default a tip gets about this many turns, so that any rules take about as long.
_TURNS_FOR_A_TIP = 3_000_000
_TRIAL_GAMES = 4000
# These hands fill one page. A third side needs more room.
_QUIZ_HANDS = {True: 6, False: 4}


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
    terms, rival = request.terms, load_strategy(STAND_IN)
    pilot = terms.matchup(player_of(shipped_lines(terms)), rival)
    rotations = range(rotations_for(default_size("games", _TRIAL_GAMES), terms.rules))

    def tried(matchup: Matchup, runner: Runner) -> Sums:
        with progress_stage("Trying the playbook", len(rotations) * matchup.sides):
            return runner.play([matchup], rotations)[0]

    def run(runner: Runner) -> Guide:
        trial, against_rival = pilot, tried(pilot, runner)
        games = request.games or _default_games(against_rival)
        played: dict[str, Sums] = {}
        unchanged: Sums | None = None
        tests: list[TipTest] = []
        habits: list[list[Any]] = []
        quiz, equity = habits, habits
        try:
            lines = lines_for(terms, against_rival, games, runner)
            player, plain_lines = player_of(lines), [one.line for one in lines]
            trial, self_play = terms.matchup(player, rival), terms.matchup(player, player)
            against_rival = tried(trial, runner)
            habits = habit_rows(lines, terms, games, runner)
            tests = tip_tests(plain_lines, terms)
            unchanged, played = _play_tips(tests, games, runner)
            if not runner.interrupted:
                teacher = Teacher(self_play, plain_lines, prints_lines=True)
                quiz = runner.cached(digest(["quiz", self_play.key]), lambda: _quiz(teacher, runner.jobs))
                equity = runner.cached(
                    digest(["equity", self_play.key]), lambda: _equity(self_play, runner.jobs)
                )
        except KeyboardInterrupt:
            runner.handle_interrupt()
        return Guide(
            strategy=trial.first.label,
            win_rate=measures.win_rate(against_rival),
            against=rival.label,
            tips=tip_rows(tests, played, unchanged),
            habits=pd.DataFrame(habits, columns=HABIT_COLUMNS),
            quiz=pd.DataFrame(quiz, columns=QUIZ_COLUMNS),
            equity=pd.DataFrame(equity, columns=EQUITY_COLUMNS),
        )

    setup = plans.describe(request, [pilot], strategy=pilot.first)
    programs = (programs_for(terms.rules.options)[0], disagreements.PROGRAM, *rollout_pool.PROGRAMS)
    return plans.Plan(setup, request.command(), [pilot], None, run, programs=programs)


def _default_games(pilot: Sums) -> int:
    turns_a_game = pilot.total("turns") / pilot.total("games")
    return default_size("games", max(int(_TURNS_FOR_A_TIP / turns_a_game / 100) * 100, 200))


def _play_tips(tests: list[TipTest], games: int, runner: Runner) -> tuple[Sums, dict[str, Sums]]:
    """Return the sums of the playbook against itself, and those of each test that applies, by its matchup's key."""
    matchups = [test.matchup for test in tests if not test.why_not]
    self_play = replace(tests[0].matchup, first=tests[0].matchup.second)
    stopping = StoppingRule(rotations_for(games, self_play.rules))
    ((unchanged, *played),) = by_deals.play(
        [Family(self_play, [self_play, *matchups])], stopping, runner, label="Testing the tips"
    )
    return unchanged, {matchup.key: sums for matchup, sums in zip(matchups, played, strict=True)}


def _quiz(teacher: Teacher, jobs: int) -> list[list[Any]]:
    rows = choose_hands(Theme("Quiz"), _QUIZ_HANDS[teacher.self_play.sides == 2], teacher, jobs)
    return [row[: len(QUIZ_COLUMNS)] for row in rows]


def _equity(self_play: Matchup, jobs: int) -> list[list[Any]]:
    with thread_pool(jobs) as threads:
        return equity_rows(self_play_equity(self_play, threads))


guide = python_function(GuideRequest, Guide)
