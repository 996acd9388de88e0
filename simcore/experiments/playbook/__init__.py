"""`playbook`: what is the best short playbook for these rules?

`search` improves the nearest playbook that we ship, and `finding` shares out the `budget`. Every figure of the result
then comes from whole games, on deals that the search never saw.
"""

import time
from dataclasses import replace
from typing import Any

import pandas as pd

from simcore.discovery.simple_lines import SimpleLine
from simcore.equity.replays import programs_for
from simcore.execution.matchup import Terms, derived_seed, rotations_for
from simcore.execution.mode import default_size
from simcore.experiments.framework import measures, plans
from simcore.experiments.framework.result import Result, rows_by_index, table
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import python_function
from simcore.experiments.playbook import finding
from simcore.experiments.playbook.budget import Budget
from simcore.experiments.playbook.search import player_of
from simcore.experiments.requests import PlaybookRequest
from simcore.messages.progress import ProgressListener, progress_stage, reporting_to
from simcore.observers import choices
from simcore.playbooks.actions import DECISIONS
from simcore.plugins.loading import load_strategy
from simcore.plugins.strategy_file import check_destination, write_playbook_file
from simcore.stats.intervals import Estimate

OPPONENTS = ("greedy", "club", "expert")
"""The result is tried against these. The search never plays the last."""
LINE_COLUMNS = ["line", "says", "topic", "worth", "worth_low", "worth_high"]
_DEFAULT_TURNS, _USUAL_GAMES = 2_000_000_000, 12_000_000
_PILOT_GAMES = 2000
# These are the shares of the games for measuring. A game against the last opponent takes about five times as long.
_FOR_THE_START, _FOR_WORTHS, _FOR_AN_OPPONENT = 0.18, 0.62, 0.025


class Playbook(Result):
    """The outcome of `playbook`."""

    games: int
    lines: pd.DataFrame = table(LINE_COLUMNS, estimates=["worth"])
    """A row for each line, in order. `worth` has a `_low` and a `_high` column too."""
    win_rates: pd.DataFrame = table(has_index=True, value="win_rate")
    par: float
    start: str
    """The preset from whose playbook the search started."""
    gain: Estimate
    """In win rate, of the lines that the search found over those that it started from."""
    improved: bool
    """Whether the search found clearly better lines. If not, `lines` are those that it started from."""

    def to_json(self) -> dict[str, Any]:
        return {**super().to_json(), "win_rates": rows_by_index(self.win_rates.drop(columns="win_rate"))}

    def __repr__(self) -> str:
        return "\n".join([*self.lines["line"], str(self.win_rates.drop(columns="win_rate"))])


def plan(request: PlaybookRequest) -> plans.Plan[Playbook]:
    """Check a search for a playbook, and return its plan."""
    began, terms, size, counts_cards = time.monotonic(), request.terms, request.size, not request.no_counting
    start = finding.starting_lines(terms.rules, size, counts_cards)
    examples = [terms.matchup(load_strategy(finding.SHIPPED), load_strategy(name)) for name in OPPONENTS]
    setup = plans.describe(
        request, examples, size=size, no_counting=request.no_counting, minutes=request.minutes
    )
    command = request.command(save=None)
    destination = check_destination(request.save, command).absolute() if request.save else None
    seconds = 60 * request.minutes if request.minutes else 0.0

    def run(runner: Runner) -> Playbook:
        deadline = (began if time.monotonic() - began < seconds / 2 else time.monotonic()) + seconds
        pilot_games = min(default_size("games", _PILOT_GAMES), (request.games or _USUAL_GAMES) // 100 + 1)
        budget = Budget(None, deadline if seconds else None, runner)
        with reporting_to(ProgressListener()):
            pilot_matchup = terms.matchup(player_of(start), load_strategy("club"))
            (pilot,) = runner.play([pilot_matchup], range(rotations_for(pilot_games, terms.rules)))
        usual_games = default_size(
            "games", _DEFAULT_TURNS * pilot.total("games") // max(pilot.total("turns"), 1)
        )
        budget.games = request.games or (None if seconds else usual_games)
        found, searched, left = finding.improved_lines(
            start, size, counts_cards, terms, pilot, budget, runner
        )
        try:
            result = _measured(found, start, size, terms, left, runner)
        except KeyboardInterrupt:
            runner.handle_interrupt()
            result = _measured(found, start, size, terms, left, runner)
        if destination and not runner.interrupted:
            write_playbook_file(destination, list(result.lines["line"]), command)
        return replace(result, games=result.games + searched)

    further_games = {1: 2 * (request.games or _USUAL_GAMES)}
    programs = (choices.PROGRAM, programs_for(terms.rules.options)[0])
    return plans.Plan(
        setup,
        command,
        examples,
        None,
        run,
        further_games=further_games,
        time_limit_seconds=seconds,
        programs=programs,
    )


def _measured(
    found: list[SimpleLine], start: list[SimpleLine], size: int, terms: Terms, games: int, runner: Runner
) -> Playbook:
    """Choose between the lines that were found and those of the start, and then measure the choice afresh."""

    def fresh(purpose: str) -> Terms:
        return replace(terms, seed=derived_seed(terms.seed, purpose))

    games_before = runner.games
    with progress_stage("Trying it on fresh deals", max(games, 1)):
        (gain,) = finding.gains_over(found, [start], fresh("start"), int(_FOR_THE_START * games), runner)
        improved = gain.low > 0 or len(start) > size or runner.interrupted
        lines = found if improved else start
        worths = finding.worths_of(lines, fresh("worth"), int(_FOR_WORTHS * games), runner)
        rotations = runner.affordable(rotations_for(int(_FOR_AN_OPPONENT * games) + 1, terms.rules))
        matchups = [fresh("win rates").matchup(player_of(lines), load_strategy(name)) for name in OPPONENTS]
        rates = map(measures.win_rate, runner.play(matchups, range(rotations), detailed=False))
    return Playbook(
        games=runner.games - games_before,
        lines=pd.DataFrame(line_rows(lines, worths), columns=LINE_COLUMNS),
        win_rates=measures.as_table(dict(zip(OPPONENTS, rates, strict=True)), "opponent"),
        par=1 / terms.rules.options.sides,
        start=finding.nearest_shipped(terms.rules),
        gain=gain,
        improved=improved,
    )


def line_rows(lines: list[SimpleLine], worths: list[Estimate]) -> list[list[Any]]:
    """Return a row of LINE_COLUMNS for each line."""
    return [
        [one.text, one.line.says(), DECISIONS[one.decision].topic, *worth]
        for one, worth in zip(lines, worths, strict=True)
    ]


playbook = python_function(PlaybookRequest, Playbook)
