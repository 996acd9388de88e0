"""`sweep`: which setting of one or two parameters is best?

Every setting plays every opponent on the same decks. Being picked flatters the best, so it then plays again on
fresh decks. A rule option may stand where a parameter does, and the best setting is then found under each of its
values.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import pandas as pd

from simcore.equity.replays import is_self_play
from simcore.execution.matchup import Matchup, derived_seed
from simcore.execution.sums import Sums
from simcore.experiments.framework import by_deals, measures, plans
from simcore.experiments.framework.by_deals import Family
from simcore.experiments.framework.estimated_sums import EstimatedSums
from simcore.experiments.framework.result import Result, plain_rows, table
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import python_function
from simcore.experiments.framework.stopping import InterimEstimate, StoppingRule, stopping_rule, table_games
from simcore.experiments.requests import SweepRequest
from simcore.experiments.sweep.values import axis_name, changed_rules, combinations, listed_axes, read_ranges
from simcore.messages.errors import BadInput
from simcore.messages.progress import current_listener
from simcore.plugins.strategy import Strategy, Team, distinct
from simcore.rules.loading import Rules
from simcore.rules.options import option_text
from simcore.stats.intervals import Confidence, Estimate
from simcore.storage.result_files import StoredResult
from simcore.storage.setup import Setup

Setting = dict[str, Any]
"""A value for each parameter or rule option that is swept."""
Grid = Sequence[Sequence[Sums]]
"""Sums by setting, and then by opponent."""


class Sweep(Result):
    """The outcome of `sweep`."""

    games: int
    """In each matchup."""
    rows: pd.DataFrame = table(value="win_rate")
    """A column for each thing that is swept; then `against`, and the win rate's `value`, `low` and `high`."""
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
    best_by_rules: list[dict[str, Any]]
    """If a parameter was swept with a rule option: the `best` setting under each value, and those `tied` with it."""

    @property
    def strategy(self) -> str:
        return self.setup["strategy"]["strategy"]

    @property
    def against(self) -> list[str]:
        return [team["strategy"] for team in self.setup["against"]]

    def to_json(self) -> dict[str, Any]:
        parameter_count = len(self.best)
        settings = self.rows.iloc[:, :parameter_count].to_dict(orient="records")
        rows = plain_rows(self.rows.iloc[:, parameter_count:])
        for row in rows:
            row["win_rate"] = {part: row.pop(part) for part in Estimate._fields}
        return {
            "rows": [{"params": setting, **row} for setting, row in zip(settings, rows, strict=True)],
            "best": {"params": self.best, "win_rate": self.best_win_rate._asdict()},
            **self._json_without("rows", "best", "best_win_rate"),
        }

    @classmethod
    def restore(cls, stored: StoredResult, **known: Any) -> Self:
        best = stored.data["best"]
        return super().restore(stored, best=best["params"], best_win_rate=Estimate(**best["win_rate"]))

    def __repr__(self) -> str:
        if not self.changes_play:
            return f"{self.rows}\nThese settings all played the very same games."
        bests = [found["best"] for found in self.best_by_rules] or [self.best]
        return "\nBest: ".join(map(str, [self.rows, *bests]))


def plan(request: SweepRequest) -> plans.Plan[Sweep]:
    """Check a sweep, and return its plan."""
    terms, strategy, values = request.terms, request.strategy.strategy, request.values
    if not 1 <= len(values) <= 2:
        raise BadInput(f"A sweep takes one or two parameters, not {len(values)}. For more, use tune.")
    rules = terms.rules
    opponents = distinct(name.team for name in request.against) or [Team.of(strategy)]
    ranges = {axis_name(strategy, name): read_ranges(given) for name, given in values.items()}
    setting_count = math.prod(sum(one.count for one in of_parameter) for of_parameter in ranges.values())
    counted_games = table_games(setting_count * len(opponents))

    parameters = [name for name in ranges if name in strategy.plugin.parameters]
    rule_options = [name for name in ranges if name not in parameters]
    if not parameters and not request.against:
        raise BadInput(
            f"Against itself, {strategy.label} is an even match under any rules. Add an opponent, like "
            "--against greedy. To see what a rule does to the game, use `variants`."
        )

    axes = listed_axes(strategy, rules, ranges)
    settings = combinations(axes)
    players = [strategy.with_values(_part(setting, parameters)) for setting in settings]
    rule_sets = [changed_rules(rules, _part(setting, rule_options)) for setting in settings]
    matchups = [
        request.terms_under(rule_set).matchup(player, opponent)
        for player, rule_set in zip(players, rule_sets, strict=True)
        for opponent in opponents
    ]
    families = _families(matchups, strategy)
    stopping = stopping_rule(request, rules, by_deals.usual_games(families, counted_games), len(matchups))
    under_base_rules = [terms.matchup(players[0], opponent) for opponent in opponents]
    setup = plans.describe(request, under_base_rules, strategy=strategy, values=axes, against=opponents)
    setup = {**setup, **plans.describe_meanings(players)}
    if rule_options:
        setup["rule_options"] = rule_options
        setup = {**setup, **plans.describe_nets(matchups)}
    notes = _notes_on_idle_parameters(players, rule_sets, parameters, rules)
    plans.add_remarks(setup, notes)
    command = request.command(
        values=[f"{name}={option_text(axis)}".lower() for name, axis in axes.items()],
        against=[team.label for team in opponents],
        games=stopping.games(rules),
    )

    def run(runner: Runner) -> Sweep:
        for note in notes:
            current_listener().note(note)
        return _play(settings, matchups, families, stopping, runner, setup)

    fresh_games = dict.fromkeys(range(len(opponents)), stopping.games(rules))
    programs = by_deals.programs(families, stopping)
    return plans.Plan(
        setup,
        command,
        matchups,
        stopping,
        run,
        further_games=fresh_games,
        programs=programs,
    )


def _families(matchups: list[Matchup], strategy: Strategy) -> list[Family]:
    """Return a family for each rule set and opponent. Its reference is the strategy as the user gave it."""
    families: dict[Any, Family] = {}
    for matchup in matchups:
        family = families.setdefault(
            (matchup.rules, matchup.second.label), Family(replace(matchup, first=Team.of(strategy)), [])
        )
        family.members.append(matchup)
    return list(families.values())


def _part(setting: Setting, names: Sequence[str]) -> Setting:
    return {name: setting[name] for name in names}


def _notes_on_idle_parameters(
    players: list[Strategy], rule_sets: list[Rules], swept: list[str], rules: Rules
) -> list[str]:
    """Return a sentence for each swept parameter that is known to have no effect in any of the settings."""
    reasons = [player.without_effect(rule_set) for player, rule_set in zip(players, rule_sets, strict=True)]
    return [
        f"Under {rules.label}, changing {name} has no effect, because {reasons[0][name]}."
        for name in swept
        if all(name in of_player for of_player in reasons)
    ]


def _play_afresh(
    of_best: list[Matchup], families: list[Family], played: list[Sums], runner: Runner
) -> list[Sums]:
    """Return the sums of the best setting's matchups on fresh deals, about as precise as those that were `played`."""
    seed, rotations = derived_seed(of_best[0].seed, "sweep"), played[0].total("rotations")
    fresh = [replace(matchup, seed=seed) for matchup in of_best]
    if any(isinstance(sums, EstimatedSums) for sums in played):
        reference = next(
            one.reference for one in families if any(member is of_best[0] for member in one.members)
        )
        if len(fresh) == 1 and is_self_play(reference):  # Its win rate is known, so a gain over it is enough.
            family = Family(replace(reference, seed=seed), fresh)
            return by_deals.play([family], StoppingRule(runner.affordable(rotations)), runner)[0]
        rotations *= by_deals.SAVING
    return StoppingRule(runner.affordable(rotations)).play(fresh, runner)


def _play(
    settings: list[Setting],
    matchups: list[Matchup],
    families: list[Family],
    stopping: StoppingRule,
    runner: Runner,
    setup: Setup,
) -> Sweep:
    """Play a sweep. `matchups` has each setting against each opponent in turn."""
    against = [team["strategy"] for team in setup["against"]]
    confidence = stopping.confidence
    # The settings are judged against all opponents together and, if there are several, against each.
    judging = confidence.shared_by(1 + len(against)) if len(against) > 1 else confidence

    groups = _groups_by_rules(settings, setup.get("rule_options", []))
    judging_a_group = judging.shared_by(len(groups)) if groups else judging

    def by_setting(items: list[Any]) -> list[list[Any]]:
        return [items[start : start + len(against)] for start in range(0, len(items), len(against))]

    def in_order(by_family: list[list[Sums]]) -> list[Sums]:
        members = (matchup.key for family in families for matchup in family.members)
        by_key = dict(zip(members, itertools.chain(*by_family), strict=True))
        return [by_key[matchup.key] for matchup in matchups]

    def interim(by_family: list[list[Sums]]) -> InterimEstimate:
        played = in_order(by_family)
        grid = by_setting(played)
        shortfalls: list[Estimate] = []
        for group in groups or [list(range(len(grid)))]:
            _, in_group = _shortfalls([grid[index] for index in group], judging_a_group)
            shortfalls += in_group.values()
        return InterimEstimate([measures.win_rate(sums, confidence) for sums in played], shortfalls)

    played = in_order(by_deals.play(families, stopping, runner, interim, shows_win_rates=True))
    grid = by_setting(played)
    best, *tied = _contenders(grid, judging)
    contenders = [_contenders([[row[opponent]] for row in grid], judging) for opponent in range(len(against))]

    played_afresh = _play_afresh(by_setting(matchups)[best], families, played, runner)

    distinct_games = {tuple(sums.signature for sums in row) for row in grid}
    return Sweep(
        games=played[0].total("games"),
        rows=_rows(settings, against, grid, confidence),
        best=settings[best],
        best_win_rate=measures.mean_win_rate(played_afresh),
        tied=[settings[index] for index in tied],
        best_against={name: settings[found[0]] for name, found in zip(against, contenders, strict=True)},
        depends_on_opponent=not set(contenders[0]).intersection(*contenders),
        changes_play=len(distinct_games) > 1 or len(settings) == 1,
        anytime_valid=stopping.stops_early,
        best_by_rules=[_best_of_group(group, settings, grid, judging_a_group) for group in groups],
    )


def _groups_by_rules(settings: list[Setting], rule_options: list[str]) -> list[list[int]]:
    """If a parameter is swept with a rule option, return the indices of the settings under each of its values."""
    if len(rule_options) != 1 or len(settings[0]) != 2:
        return []
    groups: dict[Any, list[int]] = {}
    for index, setting in enumerate(settings):
        groups.setdefault(setting[rule_options[0]], []).append(index)
    return list(groups.values())


def _best_of_group(
    group: list[int], settings: list[Setting], grid: Grid, confidence: Confidence
) -> dict[str, Any]:
    contenders = _contenders([grid[index] for index in group], confidence)
    best, *tied = (settings[group[place]] for place in contenders)
    return {"best": best, "tied": tied}


def _shortfalls(grid: Grid, confidence: Confidence) -> tuple[int, dict[int, Estimate]]:
    """Return the index of the best setting, and by how much each other setting falls short of it."""
    wins = [sum(sums["win"].sum() for sums in row) for row in grid]
    best = wins.index(max(wins))
    corrected = confidence.among_all_pairs(len(grid))
    others = (index for index in range(len(grid)) if index != best)
    return best, {index: measures.gain(grid[best], grid[index], corrected) for index in others}


def _contenders(grid: Grid, confidence: Confidence) -> list[int]:
    """Return the index of the best setting, and then of each setting that cannot be told from it."""
    best, shortfalls = _shortfalls(grid, confidence)
    return [best, *(index for index, shortfall in shortfalls.items() if shortfall.low <= 0)]


def _rows(settings: list[Setting], against: list[str], grid: Grid, confidence: Confidence) -> pd.DataFrame:
    parameters = pd.DataFrame([setting for setting in settings for _ in against], dtype=object)
    outcomes = [
        (opponent, *measures.win_rate(sums, confidence), sums.total("capped"))
        for row in grid
        for opponent, sums in zip(against, row, strict=True)
    ]
    columns = ["against", *Estimate._fields, "capped_games"]
    return pd.concat([parameters, pd.DataFrame(outcomes, columns=columns)], axis=1)


sweep = python_function(SweepRequest, Sweep)
