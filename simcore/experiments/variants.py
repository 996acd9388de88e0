"""`variants`: what does this house rule do to the game?

Under each rule set one strategy plays itself, which shows what the games are like, and plays a weaker strategy,
which shows how much skill counts. Each rule set is then compared with the first.
"""

import functools
import itertools
import os
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

import pandas as pd

from simcore.errors import BadInput
from simcore.execution.matchup import Matchup, command_line
from simcore.execution.sums import Sums
from simcore.experiments import train, tune
from simcore.experiments.framework import as_json, catalogue, plans
from simcore.experiments.framework.options import ExperimentOptions
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import run_experiment
from simcore.experiments.framework.stopping import InterimEstimate, table_stopping_rule
from simcore.experiments.variants_measures import (
    MEASURES,
    RuleSetGames,
    difference,
    estimate,
    size_in_words,
    with_known_zeros,
)
from simcore.plugins.strategy import Strategy, Team
from simcore.rules.loading import Rules, RulesWarning, differences, load_rules
from simcore.stats.intervals import Confidence, Estimate
from simcore.storage.result_files import StoredResult

MOST_RETUNING_GAMES = 500_000
MOST_RETRAINING_GAMES = 100_000
_FEWEST_RETUNING_GAMES = 5000


@dataclass(frozen=True, repr=False)
class Variants:
    """The outcome of `variants`."""

    strategy: str
    weaker: str
    rules: list[str]
    games: list[int]
    measures: pd.DataFrame
    """A row for each rule set and measure, in order: `value`, `low`, `high`."""
    differences: pd.DataFrame
    """Likewise, less the first rule set's; `size` is in words, corrected for the number of rows."""
    params: list[dict[str, Any]]
    """The strategy's parameters under each rule set."""
    retuned: bool
    anytime_valid: bool
    setup: dict[str, Any]
    command: str
    timing: dict[str, float] = field(compare=False)

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the tables that a saved run holds, by name."""
        return {"measures": self.measures, "differences": self.differences}

    def to_json(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        measure_count = len(self.measures) // len(self.rules)
        rows = []
        for index, name in enumerate(self.rules):
            own_rows = slice(index * measure_count, (index + 1) * measure_count)
            values = self.measures.iloc[own_rows].set_index("measure")
            changes = self.differences.iloc[own_rows].set_index("measure")
            rows.append(
                {
                    "rules": name,
                    "games": self.games[index],
                    "params": self.params[index],
                    "measures": as_json.rows_by_index(values[list(Estimate._fields)]),
                    "differences": as_json.rows_by_index(changes[list(Estimate._fields)]),
                    "sizes": changes["size"].to_dict(),
                }
            )
        names = ("strategy", "weaker", "retuned", "anytime_valid", "setup", "command", "timing")
        return {"rows": rows, **as_json.attributes(self, *names)}

    def __repr__(self) -> str:
        first_rule_sets_rows = len(self.differences) // len(self.rules)
        return str(self.differences.iloc[first_rule_sets_rows:])


def variants(
    *rule_sets: "str | os.PathLike[str]",
    strategy: "str | os.PathLike[str]" = "club",
    weaker: "str | os.PathLike[str]" = "greedy",
    each_change: bool = False,
    retune: bool = False,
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
) -> Variants:
    """Compare each rule set with the first. The keywords are the command's options."""
    return cast(Variants, run_experiment(catalogue.VARIANTS, locals()))


def plan(
    options: ExperimentOptions,
    rule_sets: list[Rules],
    strategy: Strategy,
    weaker: Team,
    each_change: bool,
    retune: bool,
) -> plans.Plan[Variants]:
    """Check a comparison of rule sets, and return its plan."""
    if len(rule_sets) < 2:
        raise BadInput("Name two or more rule sets to compare, like: variants classic bga")
    if retune and not strategy.plugin.parameters:
        raise BadInput(f"--retune needs a strategy with parameters, and {strategy.label} has none.")
    base, *others = rule_sets
    singles = [rules for other in others for rules in single_changes(base, other)] if each_change else []
    all_rules = [base, *{rules.options: rules for rules in singles}.values(), *others]
    fewest_sides = min(all_rules, key=lambda rules: rules.options.sides)
    stopping = table_stopping_rule(replace(options, rules=fewest_sides), 2 * len(all_rules))

    def matchups_of(players: list[Strategy]) -> list[Matchup]:
        """Return the self-play, and then the match against the weaker strategy, of each rule set's player."""
        return [
            replace(options, rules=rules).matchup(Team.of(player), opponent)
            for rules, player in zip(all_rules, players, strict=True)
            for opponent in (Team.of(player), weaker)
        ]

    # Under a single change the strategy keeps the first rule set's parameters, so that only the rule differs.
    usual_players = [strategy.fixed_for(base if rules in singles else rules) for rules in all_rules]
    usual_matchups = matchups_of(usual_players)
    adaptations = [
        ExperimentOptions(
            rules, _adaptation_games(strategy, stopping.rotations * rules.options.sides), seed=options.seed
        )
        for rules in (all_rules if retune else ())
    ]
    adapters = [_adapter(strategy, weaker, adaptation) for adaptation in adaptations]
    setup = plans.describe(
        "variants",
        usual_matchups,
        strategy=plans.describe_team(Team.of(strategy), base),
        weaker=plans.describe_team(weaker, base),
        rule_sets=[plans.describe_rules(rules) for rules in all_rules],
        retune=retune,
    )
    words = [
        "variants",
        *(rules.name for rules in rule_sets),
        "--strategy",
        strategy.label,
        "--weaker",
        weaker.label,
    ]
    words += [option for option, is_on in (("--each-change", each_change), ("--retune", retune)) if is_on]
    length = stopping.options(fewest_sides.options.sides)
    command = command_line(words, base, usual_matchups[0].start_scores, options.seed, *length)

    def run(runner: Runner) -> Variants:
        players = list(usual_players)
        for index, adapter in enumerate(adapters):
            players[index] = adapter(runner) or players[index]
            if runner.interrupted:
                raise KeyboardInterrupt
        matchups = matchups_of(players)
        confidence = stopping.confidence
        sums = stopping.play(
            matchups, runner, lambda so_far: _interim(all_rules, so_far, confidence), detailed=True
        )
        played = _by_rule_set(all_rules, sums)
        values, changes = _tables(all_rules, played, confidence)
        return Variants(
            strategy=strategy.label,
            weaker=weaker.label,
            rules=[rules.label for rules in all_rules],
            games=[one.self_play.total("games") for one in played],
            measures=values,
            differences=changes,
            params=[player.shown_values(rules) for rules, player in zip(all_rules, players, strict=True)],
            retuned=retune,
            anytime_valid=stopping.stops_early,
            setup={**setup, **plans.describe_nets(matchups)},
            command=command,
            timing=runner.timing,
        )

    further_games = {2 * index: adaptation.games or 0 for index, adaptation in enumerate(adaptations)}
    return plans.Plan(
        setup, command, usual_matchups, stopping, run, detailed=True, further_games=further_games
    )


def single_changes(first: Rules, other: Rules) -> list[Rules]:
    """Return `first` with each option in which `other` differs, and with the fewest more that make it valid."""
    differing = differences(first.options, other.options)
    found = [next(_valid_changes(first, other, name, differing)) for name in differing]
    return [rules for rules in found if rules.options != other.options]


def _valid_changes(first: Rules, other: Rules, name: str, differing: list[str]) -> Iterator[Rules]:
    """Yield each valid rule set that takes the option `name` and some other `differing` ones from `other`."""
    rest = [option for option in differing if option != name]
    for count in range(len(rest) + 1):
        for more in itertools.combinations(rest, count):
            changes = {
                option: getattr(other.options, option) for option in differing if option in (name, *more)
            }
            try:
                with warnings.catch_warnings(action="ignore", category=RulesWarning):
                    changed = load_rules(first, changes)
            except BadInput:
                continue
            yield changed


def _adaptation_games(strategy: Strategy, measured_games: int) -> int:
    """Return the games that `--retune` spends on one rule set, in proportion to those that measure it."""
    if strategy.plugin.learner:
        return min(2 * measured_games, MOST_RETRAINING_GAMES)
    return min(max(10 * measured_games, _FEWEST_RETUNING_GAMES), MOST_RETUNING_GAMES)


def _adapter(
    strategy: Strategy, weaker: Team, options: ExperimentOptions
) -> Callable[[Runner], Strategy | None]:
    """Return a function that tunes or trains the strategy for some rules. It gives None if it finds nothing better."""
    if strategy.plugin.learner:
        return functools.partial(train.retrained, strategy, options)
    tuning = tune.plan(options, strategy, against=[weaker], params=[])

    def tuned(runner: Runner) -> Strategy | None:
        found = tuning.run(runner)
        return strategy.with_defaults(found.params) if found.improved else None

    return tuned


def _by_rule_set(all_rules: list[Rules], sums: Sequence[Sums]) -> list[RuleSetGames]:
    return [
        RuleSetGames(with_known_zeros(self_play, rules.options), against_weaker)
        for rules, self_play, against_weaker in zip(all_rules, sums[::2], sums[1::2], strict=True)
    ]


def _interim(all_rules: list[Rules], sums: Sequence[Sums], confidence: Confidence) -> InterimEstimate:
    """Return the estimates for stopping early. It goes by skill, the one measure that is a win rate."""
    played = _by_rule_set(all_rules, sums)
    base, *others = played
    corrected = confidence.shared_by(len(others) * len(MEASURES))
    rates = [estimate("skill_per_game", one, confidence) for one in played]
    return InterimEstimate(rates, [difference("skill_per_game", one, base, corrected) for one in others])


def _tables(
    all_rules: list[Rules], played: list[RuleSetGames], confidence: Confidence
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the table of measures, and the table of their differences from the first rule set's."""
    base = played[0]
    base_values = {name: estimate(name, base, confidence).value for name in MEASURES}
    corrected = confidence.shared_by((len(played) - 1) * len(MEASURES))
    values = []
    changes = []
    for rules, one in zip(all_rules, played, strict=True):
        for name in MEASURES:
            values.append((rules.label, name, *estimate(name, one, confidence)))
            if one is base:
                changes.append((rules.label, name, 0.0, 0.0, 0.0, ""))
            else:
                size = size_in_words(name, difference(name, one, base, corrected), base_values[name])
                changes.append((rules.label, name, *difference(name, one, base, confidence), size))
    columns = ["rules", "measure", *Estimate._fields]
    return pd.DataFrame(values, columns=columns), pd.DataFrame(changes, columns=[*columns, "size"])


def restore(stored: StoredResult) -> Variants:
    """Rebuild a saved result."""
    rows = stored.data["rows"]
    return stored.build(
        Variants, **{name: [row[name] for row in rows] for name in ("rules", "games", "params")}
    )
