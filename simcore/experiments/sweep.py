"""Which setting of one or two parameters is best?"""

import functools
import itertools
import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

import pandas as pd

from simcore.errors import BadInput
from simcore.execution.matchup import Matchup, command_line, derived_seed
from simcore.execution.sums import Sums
from simcore.experiments.framework import measures, plans
from simcore.experiments.framework.options import ExperimentOptions
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import ExecutionOptions
from simcore.experiments.framework.stopping import (
    ROTATIONS_AFTER_INTERRUPT,
    InterimEstimate,
    StoppingRule,
    table_length,
)
from simcore.parsing import one_or_many
from simcore.plugins.strategy import Strategy, Team, load_strategy, load_team
from simcore.progress import current_listener
from simcore.rules.loading import Rules
from simcore.rules.options import written
from simcore.stats.intervals import Confidence, Estimate
from simcore.text import quote

_NUMBER = r"-?\d{1,12}(?:\.\d{1,12})?"
_RANGE = re.compile(rf"({_NUMBER})\.\.({_NUMBER})(?::({_NUMBER}))?")


@dataclass(frozen=True, repr=False)
class Sweep:
    """The outcome of `sweep`."""

    strategy: str
    against: list[str]
    games: int
    """In each matchup."""
    rows: pd.DataFrame
    """A column a parameter; then `against`, and the win rate's `value`, `low` and `high`."""
    best: dict[str, Any]
    """The setting with the highest mean win rate over the opponents."""
    best_win_rate: Estimate
    """On fresh deals."""
    tied: list[dict[str, Any]]
    """The other settings that cannot be told from the best."""
    best_against: dict[str, dict[str, Any]]
    depends_on_opponent: bool
    """Whether every setting is clearly not the best against some opponent."""
    changes_play: bool
    anytime_valid: bool
    setup: dict[str, Any]
    command: str
    timing: dict[str, float] = field(compare=False)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"rows": self.rows}

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        size = len(self.best)
        rows = plans.nested_rows(self.rows.iloc[:, size:], "win_rate")
        params = self.rows.iloc[:, :size].to_dict(orient="records")
        return {
            "rows": [{"params": setting, **row} for setting, row in zip(params, rows, strict=True)],
            "best": {"params": self.best, "win_rate": self.best_win_rate._asdict()},
            **{
                name: getattr(self, name)
                for name in ("tied", "best_against", "depends_on_opponent", "changes_play")
            },
            **{
                name: getattr(self, name) for name in ("games", "anytime_valid", "setup", "command", "timing")
            },
        }

    def __repr__(self) -> str:
        return f"{self.rows}\nBest: {self.best}"


def sweep(
    strategy: "str | os.PathLike[str]",
    values: Mapping[str, Any],
    *,
    against: str | Sequence[str] = (),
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
    keep_games: bool = False,
) -> Sweep:
    """`values` has a list, or text such as `"4..20:2,never"`, for each of one or two parameters."""
    terms = ExperimentOptions(rules, set, games, precision, until_decided, seed, start_scores)
    return ExecutionOptions(jobs, cluster, out, keep_games).conduct(
        plan_sweep(strategy, values, against, terms)
    )


def plan_sweep(
    strategy: Any, values: Mapping[str, Any], against: Any, terms: ExperimentOptions
) -> plans.Plan[Sweep]:
    start, loaded = load_strategy(strategy), terms.read_rules()
    if not isinstance(values, Mapping):
        raise BadInput('values should be a dict, like {"freeze_at": [4, 8, "never"]}.')
    if not 1 <= len(values) <= 2:
        raise BadInput(f"A sweep takes one or two parameters, not {len(values)}. For more, use tune.")
    opponents = one_or_many(against)
    teams = list({team.label: team for team in map(load_team, opponents)}.values()) or [Team.of(start)]
    runs = {start.parameter(name): _runs(given) for name, given in values.items()}
    size = len(teams) * math.prod(sum(run.count for run in parts) for parts in runs.values())
    length = table_length(terms, loaded, size)
    axes = {name: _axis(start, name, parts) for name, parts in runs.items()}
    settings = [dict(zip(axes, chosen, strict=True)) for chosen in itertools.product(*axes.values())]
    grid = [[terms.matchup(loaded, Team.of(start.with_values(s)), team) for team in teams] for s in settings]
    described = plans.describe(
        "sweep",
        grid[0],
        strategy=plans.describe_team(Team.of(start), loaded),
        values=axes,
        against=[plans.describe_team(team, loaded) for team in teams],
    )
    words = ["sweep", start.label, *(f"{name}={written(axis)}".lower() for name, axis in axes.items())]
    words += [word for team in teams for word in ("--against", team.label)]
    first, matchups = grid[0][0], [matchup for row in grid for matchup in row]
    command = command_line(words, loaded, first.start_scores, first.seed, *length.options(first.sides))
    idle = [start.with_values(setting).without_effect(loaded) for setting in settings]
    notes = [
        f"Under {loaded.label}, changing {name} has no effect, because {idle[0][name]}."
        for name in axes
        if all(name in reasons for reasons in idle)
    ]
    if notes:
        described["notes"] = [*described.get("notes", ()), *notes]
    run = functools.partial(_run, settings, grid, length, described, command, notes)
    fresh = dict.fromkeys(range(len(teams)), length.rotations * first.sides)
    return plans.Plan(described, command, matchups, length, run, further_games=fresh)


@dataclass(frozen=True)
class _Run:
    """One value, or a range that is counted before it is spelt out."""

    first: Any
    step: Decimal = Decimal(0)
    count: int = 1

    def values(self) -> list[Any]:
        return [f"{self.first + n * self.step:f}" for n in range(self.count)] if self.step else [self.first]


def _runs(given: Any) -> list[_Run]:
    runs = []
    for item in given.split(",") if isinstance(given, str) else given:
        if found := _RANGE.fullmatch(str(item).replace(" ", "")):
            low, high, step = (Decimal(number or 1) for number in found.groups())
            if high < low or step <= 0:
                raise BadInput(f"{quote(item)} should run upward, like 4..20 or 4..20:2.")
            runs.append(_Run(low, step, int((high - low) / step) + 1))
        elif str(item).strip():
            runs.append(_Run(item))
    if not runs:
        raise BadInput("A parameter of a sweep needs values, like freeze_at=4,8,never or freeze_at=4..20:2.")
    return runs


def _axis(strategy: Strategy, name: str, runs: list[_Run]) -> list[Any]:
    """The values in rising order, each once, by their words where they have them."""
    numbers = {strategy.read({name: value})[name] for run in runs for value in run.values()}
    return [strategy.plugin.parameters[name].shown(number) for number in sorted(numbers)]


def _shortfalls(results: Sequence[Sequence[Sums]], confidence: Confidence) -> tuple[int, dict[int, Estimate]]:
    """The best setting, and how far each other falls short of it, corrected for their number."""
    best = max(range(len(results)), key=lambda index: sum(sums.total("win") for sums in results[index]))
    corrected = confidence.among_all_pairs(len(results))
    others = (index for index in range(len(results)) if index != best)
    return best, {index: measures.gain(results[best], results[index], corrected) for index in others}


def _contenders(results: Sequence[Sequence[Sums]], confidence: Confidence) -> list[int]:
    """The best setting, then those that cannot be told from it."""
    best, shortfalls = _shortfalls(results, confidence)
    return [best, *(index for index, shortfall in shortfalls.items() if shortfall.low <= 0)]


def _run(
    settings: list[dict[str, Any]],
    grid: list[list[Matchup]],
    length: StoppingRule,
    described: dict[str, Any],
    command: str,
    notes: list[str],
    runner: Runner,
) -> Sweep:
    confidence, against = length.confidence, [matchup.second.label for matchup in grid[0]]
    # The settings are judged against all opponents together and, if there are several, against each.
    each = confidence.shared_by(1 + len(against)) if len(against) > 1 else confidence
    for note in notes:
        current_listener().note(note)

    def by_setting(sums: list[Sums]) -> list[list[Sums]]:
        return [sums[first : first + len(against)] for first in range(0, len(sums), len(against))]

    def standing(sums: list[Sums]) -> InterimEstimate:
        rates = [measures.win_rate(one, confidence) for one in sums]
        return InterimEstimate(rates, list(_shortfalls(by_setting(sums), each)[1].values()))

    played = length.play([matchup for row in grid for matchup in row], runner, standing)
    results, games = by_setting(played), played[0].total("games")
    best, *tied = _contenders(results, each)
    contenders = [_contenders([[row[column]] for row in results], each) for column in range(len(against))]
    fresh = [replace(matchup, seed=derived_seed(matchup.seed, "sweep")) for matchup in grid[best]]
    rotations = played[0].total("rotations")
    again = StoppingRule(min(rotations, ROTATIONS_AFTER_INTERRUPT) if runner.interrupted else rotations).play(
        fresh, runner, standing
    )

    rates = [
        (opponent, *measures.win_rate(sums, confidence), sums.total("capped"))
        for row in results
        for opponent, sums in zip(against, row, strict=True)
    ]
    params = pd.DataFrame([setting for setting in settings for _ in against], dtype=object)
    return Sweep(
        strategy=described["strategy"]["strategy"],
        against=against,
        games=games,
        rows=pd.concat(
            [params, pd.DataFrame(rates, columns=["against", *Estimate._fields, "capped_games"])], axis=1
        ),
        best=settings[best],
        best_win_rate=measures.mean_win_rate(again),
        tied=[settings[index] for index in tied],
        best_against={
            opponent: settings[found[0]] for opponent, found in zip(against, contenders, strict=True)
        },
        depends_on_opponent=not frozenset(contenders[0]).intersection(*contenders),
        changes_play=len({tuple(sums.signature for sums in row) for row in results}) > 1 or len(results) == 1,
        anytime_valid=length.stops_early,
        setup=described,
        command=command,
        timing=runner.timing,
    )
