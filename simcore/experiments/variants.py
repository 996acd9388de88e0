"""`variants`: what does this house rule do to the game?

Under each rule set one strategy plays itself, which shows what the games are like, and plays a weaker strategy,
which shows how much skill counts. Each rule set is then compared with the first.
"""

import functools
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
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
from simcore.experiments.framework.stopping import (
    ROTATIONS_AFTER_INTERRUPT,
    InterimEstimate,
    table_stopping_rule,
)
from simcore.experiments.variants_length import PERCENTILES, lengths_table, pace_of, timed_games
from simcore.experiments.variants_measures import (
    MEASURES,
    RuleSetGames,
    difference,
    estimate,
    size_in_words,
    with_known_zeros,
)
from simcore.experiments.variants_rules import is_skill_fair, single_changes
from simcore.plugins.strategy import Strategy, Team
from simcore.rules.loading import Rules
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

    skill_is_fair: list[bool] = field(default_factory=list)
    """For each rule set, whether the strategy suits it as well as the others. A first-release run has no entries."""
    pace: dict[str, float | None] | None = None
    """The assumed `seconds_per_turn` and `minutes_per_deal`, and the `time_limit`, if any of them was given."""
    lengths: pd.DataFrame | None = None
    """With a pace, the `minutes` of a game at each `percentile`, for each rule set."""

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the tables that a saved run holds, by name."""
        tables = {"measures": self.measures, "differences": self.differences}
        return tables if self.lengths is None else {**tables, "lengths": self.lengths}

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
            if minutes := minutes_by_percentile(self, index):
                rows[-1]["minutes"] = {"tenth": minutes[10], "median": minutes[50], "ninetieth": minutes[90]}
        names = (
            "strategy",
            "weaker",
            "retuned",
            "skill_is_fair",
            "pace",
            "anytime_valid",
            "setup",
            "command",
            "timing",
        )
        return {"rows": rows, **as_json.attributes(self, *names)}

    def __repr__(self) -> str:
        first_rule_sets_rows = len(self.differences) // len(self.rules)
        return str(self.differences.iloc[first_rule_sets_rows:])


def minutes_by_percentile(result: Variants, index: int) -> dict[int, float]:
    """Return the minutes of a game under the rule set of this index. With no pace there are none."""
    if result.lengths is None:
        return {}
    own_rows = result.lengths.iloc[index * len(PERCENTILES) : (index + 1) * len(PERCENTILES)]
    return dict(zip(own_rows["percentile"], own_rows["minutes"], strict=True))


def variants(
    *rule_sets: "str | os.PathLike[str]",
    strategy: "str | os.PathLike[str]" = "club",
    weaker: "str | os.PathLike[str]" = "greedy",
    each_change: bool = False,
    retune: bool = False,
    time_limit: float | str | None = None,
    seconds_per_turn: float | str | None = None,
    minutes_per_deal: float | str | None = None,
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
    time_limit: float | None = None,
    seconds_per_turn: float | None = None,
    minutes_per_deal: float | None = None,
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
    # The pace is no part of the setup, so a saved run can be asked again at another pace.
    pace = pace_of(seconds_per_turn, minutes_per_deal, time_limit)
    words += pace.options() if pace else []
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
        labels = [rules.label for rules in all_rules]
        lengths = None
        if pace:
            rotations = sums[0].total("rotations")
            if runner.interrupted:
                rotations = min(rotations, ROTATIONS_AFTER_INTERRUPT)
            timed = timed_games(matchups[::2], rotations, pace, runner)
            played = [one._replace(timed=games) for one, games in zip(played, timed, strict=True)]
            lengths = lengths_table(labels, timed)
        values, changes = _tables(all_rules, played, confidence)
        return Variants(
            strategy=strategy.label,
            weaker=weaker.label,
            rules=labels,
            games=[one.self_play.total("games") for one in played],
            measures=values,
            differences=changes,
            params=[player.shown_values(rules) for rules, player in zip(all_rules, players, strict=True)],
            retuned=retune,
            anytime_valid=stopping.stops_early,
            setup={**setup, **plans.describe_nets(matchups)},
            command=command,
            timing=runner.timing,
            skill_is_fair=[retune or is_fair for is_fair in is_skill_fair(strategy, all_rules, singles)],
            pace=asdict(pace) if pace else None,
            lengths=lengths,
        )

    further_games = {2 * index: adaptation.games or 0 for index, adaptation in enumerate(adaptations)}
    return plans.Plan(
        setup, command, usual_matchups, stopping, run, detailed=True, further_games=further_games
    )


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
    base_values = {name: estimate(name, base, confidence).value for name in base.measures}
    corrected = confidence.shared_by((len(played) - 1) * len(base.measures))
    values = []
    changes = []
    for rules, one in zip(all_rules, played, strict=True):
        for name in base.measures:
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
        Variants,
        lengths=stored.table("lengths") if stored.data.get("pace") else None,
        **{name: [row[name] for row in rows] for name in ("rules", "games", "params")},
    )
