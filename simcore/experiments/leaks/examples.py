"""Find the habits behind a strategy's leaks, as lines that it lacks, and a measured example of each."""

import itertools
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from simcore.advice.measuring import Measurement, lead
from simcore.advice.reasons import reason
from simcore.advice.rollout_pool import RolloutPool, Workbench, workbench_for
from simcore.equity.model import Equity, self_play_equity
from simcore.execution.matchup import Matchup, derived_seed
from simcore.execution.mode import default_size
from simcore.experiments.framework.runner import Runner
from simcore.experiments.leaks.missing_lines import lessons_for, missing_lines
from simcore.messages.progress import current_listener
from simcore.observers.disagreements import Disagreement, disagreements_in
from simcore.plugins.strategy import Strategy, Team
from simcore.system.checksums import digest

EXAMPLE_COLUMNS = [
    *("kind", "habit", "line", "times_a_game", "played", "best", "loss", "loss_low", "loss_high", "reason"),
    *("game", "deal", "turn", "seat", "position", "replay"),
]
_WATCHED_GAMES = 200
_HABITS_A_KIND, _MOST_HABITS = 3, 6
_ROLLOUTS = 1500
# The example is the first of a few clear cases whose cost the rollouts confirm. The very worst cases are freaks.
_CASES_TRIED, _FREAK_SHARE = 3, 0.1


def find_examples(
    matchup: Matchup, teacher: Strategy, kinds: Sequence[str], games: int, runner: Runner
) -> pd.DataFrame:
    """Return the commonest costly habits of the matchup's first team in these kinds of decision, in that order."""
    watched = min(games, default_size("games", _WATCHED_GAMES))
    rows = []
    if kinds and not runner.interrupted:
        key = digest(["missing lines", matchup.key, teacher.identity(matchup.rules), kinds, watched])
        try:
            rows = runner.cached(key, lambda: _example_rows(matchup, teacher, kinds, watched, runner.jobs))
        except KeyboardInterrupt:
            runner.handle_interrupt()
    return pd.DataFrame(rows, columns=EXAMPLE_COLUMNS)


def _example_rows(
    matchup: Matchup, teacher: Strategy, kinds: Sequence[str], games: int, jobs: int
) -> list[list[Any]]:
    listener = current_listener()
    listener.stage("Finding examples", "steps")
    cases = []
    for found in disagreements_in(matchup, teacher, range(games)):
        cases.append(found)
        listener.played(found.game_number, 2 * games)
    lessons = lessons_for(matchup, teacher, range(games))
    habits = [
        (kind, missing)
        for place, kind in enumerate(kinds)
        for missing in itertools.islice(missing_lines(kind, lessons), max(_HABITS_A_KIND - place, 1))
    ][:_MOST_HABITS]

    rows = []
    with workbench_for(teacher, matchup.rules, jobs) as workbench:
        self_play = replace(matchup, first=Team.of(teacher), second=Team.of(teacher))
        equity = self_play_equity(self_play, workbench.threads)
        for done, (kind, (line, turns)) in enumerate(habits, 1):
            its_cases = [case for case in cases if case.place in turns and case.kind == kind]
            its_cases.sort(key=lambda case: -case.loss)
            clear_cases = its_cases[int(_FREAK_SHARE * len(its_cases)) :][:_CASES_TRIED]
            measured = (_measured(case, matchup, workbench, equity) for case in clear_cases)
            if example := next(filter(None, measured), None):
                habit = f"does not follow the line “{line.line.says().removesuffix('.')}”"
                rows.append([kind, habit, line.text, len(turns) / games, *example])
            listener.played(games + games * done // len(habits), 2 * games)
    return rows


def _measured(case: Disagreement, matchup: Matchup, workbench: Workbench, equity: Equity) -> list[Any]:
    """Return the rest of the row for one case, or nothing if its rollouts show no loss."""
    position = case.position(matchup.rules)
    measurement = Measurement(RolloutPool(position, workbench, derived_seed(matchup.seed, "example")), equity)
    plays = position.play(case.better), position.play(case.played)
    better, played = measurement.play_up_to(plays, default_size("rollouts", _ROLLOUTS))
    loss = lead(better, played)
    if loss.low <= 0:
        return []
    return [
        *(json.dumps(one.move.to_json()) for one in (played, better)),
        *loss,
        reason(better, played, "the better play", "the one made"),
        *case.place,
        position.seat,
        json.dumps(position.to_json()),
        matchup.replay_command(case.game_number),
    ]
