"""`lesson`: hands on one theme for a class, with their answers.

`candidates` finds positions on one of the `themes`, and `hands` keeps those that rollouts show to have one best answer.
"""

from typing import Any

import pandas as pd

from simcore.advice import rollout_pool
from simcore.experiments.framework import plans
from simcore.experiments.framework.net_trials import trusted_adviser
from simcore.experiments.framework.result import Result, table
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import python_function
from simcore.experiments.lesson.hands import Hand, Teacher, choose_hands
from simcore.experiments.lesson.themes import read_theme
from simcore.experiments.playbook import finding
from simcore.experiments.requests import LessonRequest
from simcore.observers import disagreements
from simcore.plugins.loading import load_strategy
from simcore.system.checksums import digest


class Lesson(Result):
    """The outcome of `lesson`."""

    title: str
    condition: str
    """The theme, as a condition over the facts."""
    strategy: str
    """The player that played every seat of the rollouts."""
    hands: pd.DataFrame = table(
        Hand._fields, estimates=["lead"], json_columns=["position", "best", "choices"]
    )
    """A row for each hand, with its answer. `lead` has `_low` and `_high` too."""

    def __repr__(self) -> str:
        return str(self.hands[["kind", "answer", "lead"]])


def plan(request: LessonRequest) -> plans.Plan[Lesson]:
    """Check a lesson, and return its plan."""
    rules = request.terms.rules
    theme = read_theme(request.theme, rules.options)
    player, caution, notes = trusted_adviser(load_strategy("expert"), rules, "this lesson")
    self_play = request.terms.matchup(player, player)
    condition = theme.when.text if theme.when else ""
    setup = plans.describe(request, [self_play], theme=theme.title, hands=request.hands)
    plans.add_remarks(setup, notes, caution)
    lines = [one.line for one in finding.starting_lines(rules, finding.LINES_TO_TEACH, counts_cards=True)]

    def run(runner: Runner) -> Lesson:
        def hands() -> list[list[Any]]:
            return choose_hands(
                theme, request.hands, Teacher(self_play, lines, prints_lines=False), runner.jobs
            )

        rows = runner.cached(digest(["lesson", self_play.key, condition, theme.asks, request.hands]), hands)
        frame = pd.DataFrame(rows, columns=Hand._fields)
        return Lesson(title=theme.title, condition=condition, strategy=player.label, hands=frame)

    programs = (disagreements.PROGRAM, *rollout_pool.PROGRAMS)
    return plans.Plan(setup, request.command(), [self_play], None, run, programs=programs, uses_engine=False)


lesson = python_function(LessonRequest, Lesson)
