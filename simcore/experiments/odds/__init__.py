"""`odds`: how often does this happen?

It plays the games of `compare`, and looks at the first team's turns. `question` reads what is asked, `bins` groups the
values by which the turns are split, and `counting` sums them.
"""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from simcore.execution.matchup import Matchup
from simcore.experiments.framework import plans
from simcore.experiments.framework.result import Result, plain_rows, table
from simcore.experiments.framework.runner import STAGES, Runner, Task
from simcore.experiments.framework.running import python_function
from simcore.experiments.framework.stopping import InterimEstimate, StoppingRule, stopping_rule
from simcore.experiments.odds.bins import Bins
from simcore.experiments.odds.counting import Cell, choose_bins, count_turns, merged
from simcore.experiments.odds.question import Question, read_question, tip_to_test
from simcore.experiments.requests import OddsRequest
from simcore.messages.errors import BadInput
from simcore.messages.fields import named
from simcore.messages.progress import current_listener
from simcore.observers import turns
from simcore.stats.clusters import ClusterSums, clustered_mean, clustered_share
from simcore.stats.intervals import Confidence, Estimate
from simcore.storage.result_files import StoredResult
from simcore.system.checksums import digest

_DEFAULT_GAMES, _DEFAULT_GAMES_WITH_NET = 100_000, 20_000
# A task has this many rotations, by how slow its players are. The number is fixed, so that the sums are too.
_ROTATIONS_A_TASK, _WITH_NET, _WITH_SEARCH = 1000, 125, 1
_ROTATIONS_FOR_BINS = 250
_TASKS_BETWEEN_SAVES = 128
# A row with a smaller share of the turns than this need not reach the precision.
_RARE_ROW = 0.01
_FIGURES = ["turns", *Estimate._fields]


class Odds(Result):
    """The outcome of `odds`."""

    expression: str
    when: str | None
    by: list[str]
    strategy: str
    against: str
    games: int
    is_rate: bool
    """Whether each mean is a share of the turns, from 0 to 1."""
    rows: pd.DataFrame = table(value="mean")
    """A row for each value of `by` that came up. It has a column for each of those, and `turns` and the mean."""
    tip: str
    """A line whose test would show whether a choice causes these odds, if there is one."""
    anytime_valid: bool

    def to_json(self) -> dict[str, Any]:
        rows = [
            {
                "by": {name: row[name] for name in self.by},
                "turns": row["turns"],
                "mean": {part: row[part] for part in Estimate._fields},
            }
            for row in plain_rows(self.rows)
        ]
        return {"rows": rows, **self._json_without("rows")}

    @classmethod
    def restore(cls, stored: StoredResult, **known: Any) -> "Odds":
        return super().restore(stored, rows=stored.table("rows", False, [*stored.data["by"], *_FIGURES]))


def plan(request: OddsRequest) -> plans.Plan[Odds]:
    """Check a question, and return its plan."""
    question = read_question(request.expression, request.when, request.by)
    if request.precision and not question.is_rate:
        raise BadInput(
            f"{named('precision')} is for a rate, and this is an amount. Give {named('games')} instead."
        )
    matchup = request.terms.matchup(request.strategy.team, (request.against or request.strategy).team)
    step = _rotations_a_task(matchup)
    usual_games = _DEFAULT_GAMES if step == _ROTATIONS_A_TASK else _DEFAULT_GAMES_WITH_NET
    stopping = stopping_rule(request, matchup.rules, usual_games)
    asked: dict[str, Any] = {
        "expression": question.expression.text,
        "when": question.when and question.when.text,
        "by": [one.text for one in question.by],
    }
    setup = plans.describe(request, [matchup], strategy=matchup.first, against=matchup.second, **asked)
    # A command line would take a leading minus sign for the start of an option.
    typed = f"({asked['expression']})" if asked["expression"].startswith("-") else asked["expression"]
    command = request.command(
        matchup.rules, games=stopping.games(matchup.rules), **asked | {"expression": typed}
    )

    def run(runner: Runner) -> Odds:
        first_games = range(min(_ROTATIONS_FOR_BINS, 8 * step, stopping.rotations) * matchup.sides)
        bins = choose_bins(question, matchup, first_games) if question.by else []
        cells: list[Cell] = []
        rotations = 0
        try:
            for rotations, cells in _counted(question, bins, matchup, stopping, runner):
                if _is_precise_enough(question, cells, rotations, stopping):
                    break
        except KeyboardInterrupt:
            if not rotations:
                raise
            runner.handle_interrupt()
        return Odds(
            **asked,
            strategy=matchup.first.label,
            against=matchup.second.label,
            games=rotations * matchup.sides,
            is_rate=question.is_rate,
            rows=_rows(question, bins, cells, _estimates(question, cells, stopping.confidence, rotations)),
            tip=tip_to_test(question),
            anytime_valid=stopping.stops_early,
        )

    further_games = {0: stopping.games(matchup.rules)}
    return plans.Plan(
        setup,
        command,
        [matchup],
        None,
        run,
        further_games=further_games,
        programs=[turns.PROGRAM],
        uses_engine=False,
    )


def _rotations_a_task(matchup: Matchup) -> int:
    if any(member.searches for member in matchup.members):
        return _WITH_SEARCH
    return (
        _WITH_NET if any(member.net_for(matchup.rules) for member in matchup.members) else _ROTATIONS_A_TASK
    )


def _counted(
    question: Question, bins: Sequence[Bins], matchup: Matchup, stopping: StoppingRule, runner: Runner
) -> Iterator[tuple[int, list[Cell]]]:
    """Yield the rotations so far with their cells, stage by stage. A saved run keeps each stage."""
    step, sides, listener = _rotations_a_task(matchup), matchup.sides, current_listener()
    work, looks = functools.partial(count_turns, question, bins), list(stopping.looks())
    asked = [one and one.text for one in (question.expression, question.when, *question.by)]
    key = digest([matchup.key, asked, [one.edges.tolist() for one in bins]])

    def play(stage: range) -> list[Cell]:
        tasks = [
            Task(work, matchup, range(start * sides, min(start + step, stage.stop) * sides))
            for start in stage[::step]
        ]
        cells: list[Cell] = []
        for task, found in zip(tasks, runner.results_of(tasks), strict=True):
            cells = merged([*cells, *found])
            listener.played(task.games.stop, stopping.rotations * sides)
        return cells

    listener.stage("Playing, at the most" if stopping.stops_early else "Playing")
    cells: list[Cell] = []
    start = 0
    while start < stopping.rotations:
        longest = _TASKS_BETWEEN_SAVES * step
        doubled = next((stage for stage in STAGES if stage > max(start, 4 * step)), stopping.rotations)
        stage = range(start, min(next(look for look in looks if look > start), doubled, start + longest))
        found = runner.cached_play(f"turns {key} {stage}", len(stage) * sides, functools.partial(play, stage))
        cells = merged([*cells, *found])
        start = stage.stop
        yield start, cells


def _is_precise_enough(
    question: Question, cells: Sequence[Cell], rotations: int, stopping: StoppingRule
) -> bool:
    if not stopping.stops_early or not cells:
        return False
    estimates, all_turns = (
        _estimates(question, cells, stopping.confidence, rotations),
        sum(one.sums[0] for one in cells),
    )
    common = itertools.compress(estimates, (cell.sums[0] >= _RARE_ROW * all_turns for cell in cells))
    return stopping.is_met(InterimEstimate(list(common), []))


def _estimates(
    question: Question, cells: Sequence[Cell], confidence: Confidence, rotations: int
) -> list[Estimate]:
    sums = [ClusterSums(*cell.sums[:-1]) for cell in cells]
    if question.is_rate or not cells:
        return [clustered_share(one, confidence, rotations) for one in sums]
    count, total = sum(one.observations for one in sums), sum(one.total for one in sums)
    spread = math.sqrt(max(sum(cell.sums[-1] for cell in cells) / count - (total / count) ** 2, 0.0))
    return [clustered_mean(one, spread or 1.0, confidence, rotations) for one in sums]


def _rows(
    question: Question, bins: Sequence[Bins], cells: Sequence[Cell], estimates: Sequence[Estimate]
) -> pd.DataFrame:
    figures = [(int(cell.sums[0]), *estimate) for cell, estimate in zip(cells, estimates, strict=True)]
    rows = pd.DataFrame(figures, columns=_FIGURES)
    for place, (column, its_bins) in enumerate(zip(question.by, bins, strict=True)):
        labels = [
            its_bins.label(column, cell.bins[place], cell.least[place], cell.most[place]) for cell in cells
        ]
        rows.insert(place, column.text, pd.Series(labels, dtype=object).infer_objects())
    return rows


odds = python_function(OddsRequest, Odds)
