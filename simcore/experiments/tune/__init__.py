"""`tune`: what are the best parameters for these rules?

`search` searches for them. The result and the start then both play on fresh deals, so that the luck of the
search does not count as a gain.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import pandas as pd

from simcore.execution.matchup import command_line
from simcore.execution.sums import Sums
from simcore.experiments.framework import as_json, catalogue, measures, plans
from simcore.experiments.framework.options import ExperimentOptions
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import run_experiment
from simcore.experiments.tune.search import SEARCH_COLUMNS, WORTH_COLUMNS, Tuner, population_size
from simcore.inputs.parsing import list_items
from simcore.messages.errors import BadInput
from simcore.messages.progress import progress_stage
from simcore.messages.text import printable
from simcore.plugins.strategy import Strategy, Team
from simcore.plugins.tuned_file import check_destination, write_tuned_file
from simcore.rules.loading import Rules
from simcore.stats.intervals import Estimate
from simcore.storage.result_files import StoredResult

DEFAULT_GAMES = 2_000_000
MAX_OPPONENTS = 20


@dataclass(frozen=True, repr=False)
class Tuning:
    """The outcome of `tune`. Every estimate is from deals that the search never saw."""

    strategy: str
    against: list[str]
    games: int
    params: dict[str, Any]
    win_rate: Estimate
    """Of the tuned strategy, over the opponents in `against`."""
    start_win_rate: Estimate
    gain: Estimate
    """In win rate over the start, against those opponents and the start itself."""
    improved: bool
    idle: list[str]
    """Parameters that never changed a move under these rules, and were left alone."""
    opponents: pd.DataFrame
    worth: pd.DataFrame
    search: pd.DataFrame
    setup: dict[str, Any]
    command: str
    timing: dict[str, float] = field(compare=False)

    def __post_init__(self) -> None:
        measures.name_the_value(self.opponents, "win_rate")

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the tables that a saved run holds, by name."""
        return {"opponents": self.opponents, "worth": self.worth, "search": self.search}

    def to_json(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        return {
            **as_json.attributes(
                self, "strategy", "against", "games", "params", "win_rate", "start_win_rate", "gain"
            ),
            "opponents": self.opponents.drop(columns="win_rate").reset_index().to_dict(orient="records"),
            "worth": self.worth.reset_index().to_dict(orient="records"),
            **as_json.attributes(self, "improved", "idle", "setup", "command", "timing"),
        }

    def __repr__(self) -> str:
        return f"{self.strategy} tuned in {self.games:,} games: {self.params}\n{self.opponents}"


def tune(
    strategy: "str | os.PathLike[str]",
    *,
    against: str | Sequence[str] = (),
    params: str | Sequence[str] = (),
    rules: "str | os.PathLike[str] | Rules" = "classic",
    set: Mapping[str, Any] | None = None,
    games: int | str | None = None,
    seed: int | str = 0,
    start_scores: str | Sequence[int] | None = None,
    jobs: int | str | None = None,
    cluster: Any = None,
    out: "str | os.PathLike[str] | None" = None,
    keep_games: bool = False,
    save: "str | os.PathLike[str] | None" = None,
) -> Tuning:
    """Search the parameters in `params`, or all, within a budget of `games`. The rest are the command's options."""
    return cast(Tuning, run_experiment(catalogue.TUNE, locals()))


def plan(
    options: ExperimentOptions,
    strategy: Strategy,
    against: list[Team],
    params: list[str],
    save: Path | None = None,
) -> plans.Plan[Tuning]:
    """Check a tuning, and return its plan."""
    parameters = strategy.plugin.parameters
    if not parameters:
        raise BadInput(
            f"{printable(strategy.name)} has no parameters to tune. `canasta-sim strategies` lists those that do."
        )
    if len(against) > MAX_OPPONENTS:
        raise BadInput(f"--against may be given at most {MAX_OPPONENTS} times.")
    rules = options.rules
    start = Team.of(strategy)
    named = list(dict.fromkeys(strategy.parameter_name(word) for text in params for word in list_items(text)))
    names = named or list(parameters)
    opponents = list({team.label: team for team in against}.values())
    # Wins against one opponent alone mislead, so the strategy as it starts is always a rival too.
    rivals = list({team.label: team for team in (*opponents, start)}.values())
    budget = options.games or DEFAULT_GAMES
    _check_budget(budget, len(names), len(rivals) * rules.options.sides)

    examples = [options.matchup(start, rival) for rival in rivals]
    setup = plans.describe(
        "tune",
        examples,
        strategy=plans.describe_team(start, rules),
        against=[plans.describe_team(team, rules) for team in opponents],
        params=names,
    )
    words = ["tune", strategy.label, *plans.repeated_option("--against", (team.label for team in opponents))]
    if named:
        words += ["--params", ",".join(named)]
    command = command_line(words, rules, examples[0].start_scores, options.seed, "--games", str(budget))
    destination = check_destination(save, command).absolute() if save else None

    def run(runner: Runner) -> Tuning:
        tuner = Tuner(strategy, rivals, options, budget, runner)
        with progress_stage("Tuning", budget):
            idle = [] if named else tuner.find_idle(names)
            result = _search_and_measure(tuner, names, idle, setup, command)
        if destination and not runner.interrupted:
            best = result.params if result.improved else strategy.shown_values(rules)
            write_tuned_file(destination, strategy.source, best, result.command, result.improved)
        return result

    further_games = dict.fromkeys(range(len(examples)), budget // len(examples))
    return plans.Plan(setup, command, examples, None, run, further_games=further_games)


def _check_budget(budget: int, parameter_count: int, games_a_setting: int) -> None:
    """Refuse a budget that is too small for one generation and one trial of each change, twice over."""
    if budget < catalogue.TUNE.fewest_games:
        raise BadInput(f"--games must be from {catalogue.TUNE.fewest_games:,} up for tune, not {budget:,}.")
    fewest = 2 * (population_size(parameter_count) + parameter_count) * games_a_setting
    if budget < fewest:
        raise BadInput(f"--games must be at least {fewest:,} for this many parameters and opponents.")


def _search_and_measure(
    tuner: Tuner, names: list[str], idle: list[str], setup: dict[str, Any], command: str
) -> Tuning:
    strategy, rules, runner = tuner.start, tuner.options.rules, tuner.runner
    found, history = tuner.search([name for name in names if name not in idle])
    start_values = strategy.values(rules)
    changed = {name: value for name, value in found.items() if value != start_values[name]}
    try:
        worth = tuner.worth({} if runner.interrupted else changed)
        tuned, untuned = tuner.play([changed, {}], "trial", tuner.budget - tuner.games)
    except KeyboardInterrupt:
        runner.handle_interrupt()
        worth = tuner.worth({})
        tuned, untuned = tuner.play([changed, {}], "trial", tuner.budget)

    gain = measures.gain(tuned, untuned)
    # The win rates are against the opponents that the user named, which come first, or else against the start.
    shown = slice(len(setup["against"]) or 1)
    return Tuning(
        strategy=strategy.label,
        against=[team.label for team in tuner.rivals[shown]],
        games=tuner.games,
        params=strategy.with_values(changed).shown_values(rules),
        win_rate=measures.mean_win_rate(tuned[shown]),
        start_win_rate=measures.mean_win_rate(untuned[shown]),
        gain=gain,
        improved=gain.low > 0,
        idle=idle,
        opponents=_by_opponent(tuner.rivals, tuned, untuned),
        worth=worth,
        search=history,
        setup={**setup, **plans.describe_meanings([strategy.with_values(changed)])},
        command=command,
        timing=runner.timing,
    )


def _by_opponent(rivals: list[Team], tuned: list[Sums], untuned: list[Sums]) -> pd.DataFrame:
    rows = [
        (team.label, measures.win_rate(before).value, *measures.win_rate(after))
        for team, after, before in zip(rivals, tuned, untuned, strict=True)
    ]
    return pd.DataFrame(rows, columns=["opponent", "start", *Estimate._fields]).set_index("opponent")


def restore(stored: StoredResult) -> Tuning:
    """Rebuild a saved result."""
    return stored.build(
        Tuning,
        opponents=stored.table("opponents", has_index=True),
        worth=stored.table("worth", has_index=True, columns_if_empty=WORTH_COLUMNS),
        search=stored.table("search", columns_if_empty=SEARCH_COLUMNS),
    )
