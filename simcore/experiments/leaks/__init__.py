"""`leaks`: which kind of decision costs this strategy most?

This file plays the same decks with a better player making one kind of decision at a time. `examples` finds
the habits behind the figures.
"""

from dataclasses import replace

import pandas as pd

from simcore.advice import rollout_pool
from simcore.execution.sums import Sums
from simcore.experiments.framework import by_deals, measures, plans
from simcore.experiments.framework.by_deals import Family
from simcore.experiments.framework.net_trials import STAND_IN, trial, trusted_adviser
from simcore.experiments.framework.result import Result, table
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import python_function
from simcore.experiments.framework.stopping import InterimEstimate, stopping_rule
from simcore.experiments.leaks.examples import EXAMPLE_COLUMNS, find_examples
from simcore.experiments.leaks.helped_player import helped_players
from simcore.experiments.requests import LeaksRequest
from simcore.observers import choices, disagreements
from simcore.plugins.loading import load_strategy
from simcore.plugins.strategy import Strategy, Team
from simcore.rules.loading import Rules
from simcore.stats.intervals import Confidence, Estimate
from simcore.stats.verdicts import verdict

_DEFAULT_GAMES = 6000
_COLUMNS = ["kind", "gain", "gain_low", "gain_high", "verdict"]
_VERDICTS = {"first": "leak", "second": "strength", "equal": "negligible", "undecided": "undecided"}


class Leaks(Result):
    """The outcome of `leaks`."""

    strategy: str
    against: str
    games: int
    """In each matchup."""
    win_rate: Estimate
    """The strategy's own, with no help."""
    rows: pd.DataFrame = table(_COLUMNS, estimates=["gain"])
    """A row for each kind of decision, the costliest first. `gain` has a `_low` and a `_high` column too."""
    examples: pd.DataFrame = table(
        EXAMPLE_COLUMNS, estimates=["loss"], json_columns=["played", "best", "position"]
    )
    """A row for each of the commonest costly habits, with one case of it. `loss` has `_low` and `_high` too."""
    anytime_valid: bool
    teacher: str | None
    """The player that helped. If none was better than the strategy, this is None and there are no rows."""


def plan(request: LeaksRequest) -> plans.Plan[Leaks]:
    """Check a search for leaks, and return its plan."""
    rules, strategy = request.terms.rules, request.strategy.strategy
    strongest, caution, notes = trusted_adviser(load_strategy("expert"), rules, "the help")
    against = request.against.team if request.against else Team.of(strongest)
    teacher = _teacher_of(strategy, strongest, rules)
    alone = request.terms.matchup(strategy, against)
    helped = {
        kind: replace(alone, first=Team.of(player))
        for kind, player in (helped_players(strategy, teacher, rules) if teacher else {}).items()
    }
    matchups = [alone, *helped.values()]
    family = Family(alone, matchups)
    stopping = stopping_rule(request, rules, _DEFAULT_GAMES, len(matchups))
    taught = replace(alone, first=Team.of(teacher or strongest))
    setup = plans.describe(request, [alone, taught], strategy=strategy, against=against)
    plans.add_remarks(setup, notes, caution if teacher is strongest else "")
    command = request.command(against=against.label, games=stopping.games(rules))
    corrected = stopping.confidence.shared_by(len(helped))

    def gains(played: list[Sums], confidence: Confidence) -> list[Estimate]:
        return [measures.gain([with_help], played[:1], confidence) for with_help in played[1:]]

    def interim(so_far: list[list[Sums]]) -> InterimEstimate:
        return InterimEstimate(gains(so_far[0], stopping.confidence), gains(so_far[0], corrected))

    def run(runner: Runner) -> Leaks:
        (played,) = by_deals.play([family], stopping, runner, interim)
        verdicts = [_VERDICTS[verdict(gain)] for gain in gains(played, corrected)]
        rows = pd.DataFrame(
            [
                (kind, *gain, said)
                for kind, gain, said in zip(helped, gains(played, stopping.confidence), verdicts, strict=True)
            ],
            columns=_COLUMNS,
        ).sort_values("gain", ascending=False, kind="stable", ignore_index=True)
        games = played[0].total("games")
        costly_kinds = list(rows["kind"][rows["gain_low"] > 0])
        examples = pd.DataFrame(columns=EXAMPLE_COLUMNS)
        if teacher and teacher.plugin.judge:  # Examples are picked by what the judge takes them to cost.
            examples = find_examples(alone, teacher, costly_kinds, games, runner)
        return Leaks(
            strategy=strategy.label,
            against=against.label,
            games=games,
            win_rate=measures.win_rate(played[0], stopping.confidence),
            rows=rows,
            examples=examples,
            anytime_valid=stopping.stops_early,
            teacher=teacher.label if teacher else None,
        )

    for_replays = by_deals.programs([family], stopping)
    programs = (*for_replays, disagreements.PROGRAM, choices.PROGRAM, *rollout_pool.PROGRAMS)
    return plans.Plan(setup, command, [taught, *matchups], stopping, run, programs=programs)


def _teacher_of(strategy: Strategy, strongest: Strategy, rules: Rules) -> Strategy | None:
    """Return the first built-in player that does not clearly lose a trial to the strategy, and is not the same."""
    # A search is far too slow for a trial, and only adds to the strength of the player that it uses.
    pupil = strategy.without_search(rules)
    for teacher in (strongest, load_strategy(STAND_IN), load_strategy("greedy")):
        tried = trial(teacher, pupil, rules)
        is_weaker = tried is not None and tried.win_rate.high < tried.par
        if not is_weaker and teacher.identity(rules) != pupil.identity(rules):
            return teacher
    return None


leaks = python_function(LeaksRequest, Leaks)
