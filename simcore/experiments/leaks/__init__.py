"""`leaks`: which kind of decision costs this strategy most?

This file plays the same decks with a better player making one kind of decision at a time. `examples` finds
the habits behind the figures.
"""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

import pandas as pd

from simcore.advice import rollout_pool
from simcore.execution.sums import Sums
from simcore.experiments.framework import as_json, catalogue, measures, plans
from simcore.experiments.framework.net_trials import STAND_IN, trial, trusted_adviser
from simcore.experiments.framework.options import ExperimentOptions
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import run_experiment
from simcore.experiments.framework.stopping import InterimEstimate, stopping_rule
from simcore.experiments.leaks.examples import EXAMPLE_COLUMNS, find_examples
from simcore.experiments.leaks.helped_player import helped_players
from simcore.observers import disagreements
from simcore.plugins.loading import load_strategy
from simcore.plugins.strategy import Strategy, Team
from simcore.rules.loading import Rules
from simcore.stats.intervals import Confidence, Estimate
from simcore.stats.verdicts import verdict
from simcore.storage.result_files import StoredResult

_DEFAULT_GAMES = 6000
_COLUMNS = ["kind", "gain", "gain_low", "gain_high", "verdict"]
_VERDICTS = {"first": "leak", "second": "strength", "equal": "negligible", "undecided": "undecided"}


@dataclass(frozen=True, repr=False)
class Leaks:
    """The outcome of `leaks`."""

    strategy: str
    against: str
    games: int
    """In each matchup."""
    win_rate: Estimate
    """The strategy's own, with no help."""
    rows: pd.DataFrame
    """A row for each kind of decision, the costliest first. `gain` has a `_low` and a `_high` column too."""
    examples: pd.DataFrame
    """A row for each of the commonest costly habits, with one case of it. `loss` has `_low` and `_high` too."""
    anytime_valid: bool
    setup: dict[str, Any]
    command: str
    timing: dict[str, float] = field(compare=False)
    teacher: str | None = "expert"
    """The player that helped. If none was better than the strategy, this is None and there are no rows."""

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the tables that a saved run holds, by name."""
        return {"rows": self.rows, "examples": self.examples}

    def to_json(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        examples = as_json.rows(self.examples, "loss")
        for example in examples:
            example.update({key: json.loads(example[key]) for key in ("played", "best", "position")})
        return {
            "rows": as_json.rows(self.rows, "gain"),
            "examples": examples,
            **as_json.attributes(
                self, "strategy", "against", "teacher", "games", "win_rate", "anytime_valid"
            ),
            **as_json.attributes(self, "setup", "command", "timing"),
        }

    def __repr__(self) -> str:
        return str(self.rows)


def leaks(
    strategy: "str | os.PathLike[str]",
    *,
    against: "str | os.PathLike[str] | None" = None,
    rules: "str | os.PathLike[str] | Rules" = "classic",
    set: Mapping[str, Any] | None = None,
    games: int | str | None = None,
    precision: float | str | None = None,
    until_decided: bool = False,
    seed: int | str = 0,
    start_scores: str | Sequence[int] | None = None,
    jobs: int | str | None = None,
    cluster: Any = None,
    out: "str | os.PathLike[str] | None" = None,
) -> Leaks:
    """Find which kinds of decision cost a strategy most. The keywords are the command's options."""
    return cast(Leaks, run_experiment(catalogue.LEAKS, locals()))


def plan(options: ExperimentOptions, strategy: Strategy, against: Team | None = None) -> plans.Plan[Leaks]:
    """Check a search for leaks, and return its plan."""
    rules = options.rules
    strongest, caution, notes = trusted_adviser(load_strategy("expert"), rules, "the help")
    against = against or Team.of(strongest)
    teacher = _teacher_of(strategy, strongest, rules)
    alone = options.matchup(Team.of(strategy), against)
    helped = {
        kind: replace(alone, first=Team.of(player))
        for kind, player in (helped_players(strategy, teacher, rules) if teacher else {}).items()
    }
    matchups = [alone, *helped.values()]
    stopping = stopping_rule(options, _DEFAULT_GAMES, len(matchups))
    taught = replace(alone, first=Team.of(teacher or strongest))
    setup = plans.describe(
        "leaks",
        [alone, taught],
        strategy=plans.describe_team(Team.of(strategy), rules),
        against=plans.describe_team(against, rules),
    )
    plans.add_caution(setup, caution if teacher is strongest else "")
    plans.add_notes(setup, notes)
    command = plans.table_command(["leaks", strategy.label, "--against", against.label], alone, stopping)
    corrected = stopping.confidence.shared_by(len(helped))

    def gains(played: list[Sums], confidence: Confidence) -> list[Estimate]:
        return [measures.gain([with_help], played[:1], confidence) for with_help in played[1:]]

    def run(runner: Runner) -> Leaks:
        played = stopping.play(
            matchups,
            runner,
            lambda so_far: InterimEstimate(gains(so_far, stopping.confidence), gains(so_far, corrected)),
        )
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
        win_rate = measures.win_rate(played[0], stopping.confidence)
        return Leaks(
            strategy.label,
            against.label,
            games,
            win_rate,
            rows,
            examples,
            stopping.stops_early,
            setup,
            command,
            runner.timing,
            teacher.label if teacher else None,
        )

    programs = {**disagreements.PROGRAM, **rollout_pool.PROGRAMS}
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


def restore(stored: StoredResult) -> Leaks:
    """Rebuild a saved result."""
    examples = stored.table("examples", columns_if_empty=EXAMPLE_COLUMNS)
    return stored.build(Leaks, rows=stored.table("rows", columns_if_empty=_COLUMNS), examples=examples)
