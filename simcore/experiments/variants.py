"""What does this house rule do to the game?"""

import functools
import itertools
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from simcore.errors import BadInput
from simcore.execution.matchup import Matchup, command_line
from simcore.execution.sums import Sums
from simcore.experiments.framework import plans
from simcore.experiments.framework.options import ExperimentOptions
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import ExecutionOptions
from simcore.experiments.framework.stopping import InterimEstimate, table_length
from simcore.experiments.train import retrained
from simcore.experiments.tune import plan_tuning
from simcore.experiments.variants_measures import (
    MEASURES,
    difference,
    estimate,
    size_in_words,
    with_known_zeros,
)
from simcore.parsing import flattened
from simcore.plugins.strategy import Strategy, Team, load_strategy, load_team
from simcore.rules.loading import Rules, RulesWarning, differences, load_rules
from simcore.stats.intervals import Confidence, Estimate

RETUNE_GAMES, RETRAIN_GAMES = 500_000, 100_000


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
        return {"measures": self.measures, "differences": self.differences}

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        rows = []
        for index, name in enumerate(self.rules):
            part = slice(index * len(MEASURES), (index + 1) * len(MEASURES))
            own, less = (frame.iloc[part].set_index("measure") for frame in (self.measures, self.differences))
            rows.append(
                {
                    "rules": name,
                    "games": self.games[index],
                    "params": self.params[index],
                    "measures": plans.plain_rows(own[list(Estimate._fields)]),
                    "differences": plans.plain_rows(less[list(Estimate._fields)]),
                    "sizes": less["size"].to_dict(),
                }
            )
        names = ("strategy", "weaker", "retuned", "anytime_valid", "setup", "command", "timing")
        return {"rows": rows, **{name: getattr(self, name) for name in names}}

    def __repr__(self) -> str:
        return str(self.differences.iloc[len(MEASURES) :])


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
    """Compare rule sets with the first. The arguments are the command's."""
    terms = ExperimentOptions(None, set, games, precision, until_decided, seed, start_scores)
    return ExecutionOptions(jobs, cluster, out, keep_games).conduct(
        plan_variants(flattened(rule_sets), strategy, weaker, each_change, retune, terms)
    )


def plan_variants(
    rule_sets: Sequence[Any],
    strategy: Any,
    weaker: Any,
    each_change: bool,
    retune: bool,
    terms: ExperimentOptions,
) -> plans.Plan[Variants]:
    if len(rule_sets) < 2:
        raise BadInput("Name two or more rule sets to compare, like: variants classic bga")
    named = [load_rules(name, terms.set) for name in rule_sets]
    singles = (
        [rules for other in named[1:] for rules in single_changes(named[0], other)] if each_change else []
    )
    every = [named[0], *{rules.options: rules for rules in singles}.values(), *named[1:]]
    fewest_sides = min(every, key=lambda rules: rules.options.sides)
    length = table_length(terms, fewest_sides, 2 * len(every))
    player, opponent = load_strategy(strategy), load_team(weaker)
    if retune and not player.plugin.parameters:
        raise BadInput(f"--retune needs a strategy with parameters, and {player.label} has none.")

    def pair(rules: Rules, playing: Strategy) -> list[Matchup]:
        return [terms.matchup(rules, Team.of(playing), other) for other in (Team.of(playing), opponent)]

    # A single change keeps the first rules' parameters, so that only the rule differs.
    unadapted = [player.as_under(named[0] if rules in singles else rules) for rules in every]
    checked = [
        matchup for rules, playing in zip(every, unadapted, strict=True) for matchup in pair(rules, playing)
    ]
    budgets = [_budget(player, length.rotations * rules.options.sides) for rules in every]
    adapters = [
        _adapter(player, strategy, weaker, ExperimentOptions(rules, games=budget, seed=terms.seed))
        for rules, budget in zip(every, budgets, strict=True)
        if retune
    ]
    described = plans.describe(
        "variants",
        checked,
        strategy=plans.describe_team(Team.of(player), named[0]),
        weaker=plans.describe_team(opponent, named[0]),
        rule_sets=[plans.describe_rules(rules) for rules in every],
        retune=bool(retune),
    )
    words = ["variants", *map(str, rule_sets), "--strategy", player.label, "--weaker", opponent.label]
    words += ["--each-change"] * each_change + ["--retune"] * retune
    asked = length.options(fewest_sides.options.sides)
    command = command_line(words, named[0], checked[0].start_scores, checked[0].seed, *asked)

    def run(runner: Runner) -> Variants:
        players, confidence = list(unadapted), length.confidence
        for index, adapter in enumerate(adapters):
            players[index] = adapter(runner) or players[index]
            if runner.interrupted:
                raise KeyboardInterrupt
        matchups = [
            matchup for rules, playing in zip(every, players, strict=True) for matchup in pair(rules, playing)
        ]
        played = length.play(matchups, runner, lambda sums: _standing(sums, confidence), detailed=True)
        counts = [sums.total("games") for sums in played[::2]]
        return Variants(
            player.label,
            opponent.label,
            [rules.label for rules in every],
            counts,
            *_frames(every, played, confidence),
            params=[playing.shown_values(rules) for rules, playing in zip(every, players, strict=True)],
            retuned=bool(retune),
            anytime_valid=length.stops_early,
            setup={**described, **plans.describe_nets(matchups)},
            command=command,
            timing=runner.timing,
        )

    further = {2 * index: budget for index, budget in enumerate(budgets) if retune}
    return plans.Plan(described, command, checked, length, run, detailed=True, further_games=further)


def _budget(player: Strategy, games: int) -> int:
    return (
        min(RETRAIN_GAMES, 2 * games) if player.plugin.learner else min(RETUNE_GAMES, max(10 * games, 5000))
    )


def _adapter(
    player: Strategy, name: Any, weaker: Any, terms: ExperimentOptions
) -> Callable[[Runner], Strategy | None]:
    """Tunes or trains the player for these rules. It gives None where that finds nothing better."""
    if player.plugin.learner:
        return functools.partial(retrained, player, terms)
    tuning = plan_tuning(name, weaker, (), None, terms)

    def tuned(runner: Runner) -> Strategy | None:
        found = tuning.run(runner)
        return player.with_defaults(found.params) if found.improved else None

    return tuned


def single_changes(first: Rules, other: Rules) -> list[Rules]:
    """`first` with each difference from `other`, and with the fewest more that it needs to be valid."""
    names, found = differences(first.options, other.options), []
    for name in names:
        rest = [other_name for other_name in names if other_name != name]
        for more in (more for size in range(len(names)) for more in itertools.combinations(rest, size)):
            changes = {key: getattr(other.options, key) for key in names if key in (name, *more)}
            try:
                with warnings.catch_warnings(action="ignore", category=RulesWarning):
                    found.append(load_rules(first, changes))
                break
            except BadInput:
                continue
    return [rules for rules in found if rules.options != other.options]


def _pairs(sums: Sequence[Sums]) -> list[tuple[Sums, Sums]]:
    return list(zip(sums[::2], sums[1::2], strict=True))


def _standing(sums: Sequence[Sums], confidence: Confidence) -> InterimEstimate:
    """Early stopping goes by skill, the one measure that is a win rate."""
    first, *others = pairs = _pairs(sums)
    corrected = confidence.shared_by(len(others) * len(MEASURES))
    rates = [estimate("skill_per_game", pair, confidence) for pair in pairs]
    return InterimEstimate(rates, [difference("skill_per_game", pair, first, corrected) for pair in others])


def _frames(
    every: list[Rules], sums: Sequence[Sums], confidence: Confidence
) -> tuple[pd.DataFrame, pd.DataFrame]:
    pairs = [
        (with_known_zeros(self_play, rules.options), skill)
        for rules, (self_play, skill) in zip(every, _pairs(sums), strict=True)
    ]
    own, less = [], []
    corrected = confidence.shared_by((len(pairs) - 1) * len(MEASURES))
    base = {name: estimate(name, pairs[0], confidence).value for name in MEASURES}
    for index, (rules, pair) in enumerate(zip(every, pairs, strict=True)):
        for name in MEASURES:
            own.append((rules.label, name, *estimate(name, pair, confidence)))
            size = (
                size_in_words(name, difference(name, pair, pairs[0], corrected), base[name]) if index else ""
            )
            found = difference(name, pair, pairs[0], confidence) if index else (0.0, 0.0, 0.0)
            less.append((rules.label, name, *found, size))
    columns = ["rules", "measure", *Estimate._fields]
    return pd.DataFrame(own, columns=columns), pd.DataFrame(less, columns=[*columns, "size"])
