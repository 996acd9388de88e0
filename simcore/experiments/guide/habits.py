"""The playbook of a guide: the one that we ship for these very rules, or else one from a short search."""

from dataclasses import replace
from typing import Any

from simcore.discovery.simple_lines import SimpleLine
from simcore.execution.matchup import Terms, derived_seed
from simcore.execution.sums import Sums
from simcore.experiments.framework.runner import Runner
from simcore.experiments.playbook import LINE_COLUMNS, finding, line_rows
from simcore.experiments.playbook.budget import Budget
from simcore.messages.progress import progress_stage
from simcore.playbooks.actions import DECISIONS
from simcore.rules.loading import preset

HABIT_COLUMNS = ["topic", "rule", "evidence", "chances", "line", "worth", "worth_low", "worth_high"]
# For each game that a tip gets, the search gets this many, and the measuring of the lines this many.
_GAMES_TO_SEARCH, _GAMES_TO_MEASURE = 50, 10


def shipped_lines(terms: Terms) -> list[SimpleLine]:
    return finding.starting_lines(terms.rules, finding.LINES_TO_TEACH, counts_cards=True)


def lines_for(terms: Terms, pilot: Sums, games_a_tip: int, runner: Runner) -> list[SimpleLine]:
    """Return the playbook, with each topic's lines together. `pilot` is the sums of some games under these rules."""
    lines = shipped_lines(terms)
    if preset(finding.nearest_shipped(terms.rules)).options != terms.rules.options:
        budget = Budget(_GAMES_TO_SEARCH * games_a_tip, None, runner)
        found, _, games_left = finding.improved_lines(
            lines, finding.LINES_TO_TEACH, True, terms, pilot, budget, runner
        )
        # A short search can be misled by luck, so its lines must prove themselves on fresh deals.
        fresh = replace(terms, seed=derived_seed(terms.seed, "start"))
        with progress_stage("Trying it on fresh deals", max(games_left, 1)):
            (gain,) = finding.gains_over(found, [lines], fresh, games_left, runner)
        lines = found if gain.low > 0 else lines
    topics = [decision.topic for decision in DECISIONS.values()]
    return sorted(lines, key=lambda line: topics.index(DECISIONS[line.decision].topic))


def habit_rows(lines: list[SimpleLine], terms: Terms, games_a_tip: int, runner: Runner) -> list[list[Any]]:
    """Return a row for each line."""
    games = _GAMES_TO_MEASURE * games_a_tip
    with progress_stage("Measuring the playbook", games):
        worths = finding.worths_of(lines, terms, games, runner)
    rows = [dict(zip(LINE_COLUMNS, row, strict=True)) for row in line_rows(lines, worths)]
    for row in rows:
        row.update(rule=row["says"], evidence=_evidence(row), chances=games // (len(lines) + 1))
    return [[row[name] for name in HABIT_COLUMNS] for row in rows]


def _evidence(row: dict[str, Any]) -> str:
    if row["worth_low"] > 0:
        return f"This wins about {100 * row['worth']:.1f} more games in 100."
    return f"This wins at most about {max(100 * row['worth_high'], 0.1):.1f} more games in 100."
