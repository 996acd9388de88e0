"""`tune`: what are the best parameters for these rules?

`search` searches for them. The result and the start then both play on fresh deals, so that the luck of the
search does not count as a gain.
"""

from typing import Any

import pandas as pd

from simcore.execution.matchup import Terms
from simcore.execution.sums import Sums
from simcore.experiments.framework import by_deals, measures, plans
from simcore.experiments.framework.result import Result, plain_rows, table
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import python_function
from simcore.experiments.requests import TuneRequest
from simcore.experiments.tune.search import SEARCH_COLUMNS, WORTH_COLUMNS, Tuner, population_size
from simcore.inputs.parsing import list_items
from simcore.messages.errors import BadInput
from simcore.messages.progress import progress_stage
from simcore.messages.text import printable
from simcore.plugins.strategy import Strategy, Team, distinct
from simcore.plugins.strategy_file import check_destination, write_tuned_file
from simcore.stats.intervals import Estimate
from simcore.storage.setup import Setup

_GAMES_IF_COUNTED, _GAMES_BY_DEALS = 2_000_000, 1_000_000
MAX_OPPONENTS = 20


class Tuning(Result):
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
    opponents: pd.DataFrame = table(has_index=True, value="win_rate")
    worth: pd.DataFrame = table(WORTH_COLUMNS, has_index=True)
    search: pd.DataFrame = table(SEARCH_COLUMNS)

    def to_json(self) -> dict[str, Any]:
        opponents = plain_rows(self.opponents.drop(columns="win_rate").reset_index())
        return {"opponents": opponents, **self._json_without("opponents", "search")}

    def __repr__(self) -> str:
        return f"{self.strategy} tuned in {self.games:,} games: {self.params}\n{self.opponents}"


def plan(request: TuneRequest) -> plans.Plan[Tuning]:
    """Check a tuning, and return its plan."""
    opponents = distinct(name.team for name in request.against)
    return plan_for(request, request.terms, request.strategy.strategy, opponents)


def plan_for(
    request: TuneRequest, terms: Terms, strategy: Strategy, opponents: list[Team]
) -> plans.Plan[Tuning]:
    """Return the plan of a tuning whose players are loaded already."""
    parameters = [name for name, parameter in strategy.plugin.parameters.items() if parameter.can_be_tuned]
    if not strategy.plugin.parameters:
        raise BadInput(
            f"{printable(strategy.name)} has no parameters to tune. `canasta-sim strategies` lists those that do."
        )
    if len(request.against) > MAX_OPPONENTS:
        raise BadInput(f"--against may be given at most {MAX_OPPONENTS} times.")
    rules = terms.rules
    start = Team.of(strategy)
    named = list(
        dict.fromkeys(strategy.parameter_name(word) for text in request.params for word in list_items(text))
    )
    names = named or parameters
    for name in named or (() if parameters else strategy.plugin.parameters):
        if name not in parameters:
            raise BadInput(
                f"{name} has no range in which to search. Under [params], write it like: "
                f"{name} = {{ value = 5, low = 1, high = 12 }}"
            )
    # Wins against one opponent alone mislead, so the strategy as it starts is always a rival too.
    rivals = distinct([*opponents, start])
    examples = [terms.matchup(start, rival) for rival in rivals]
    budget = request.games or (_GAMES_BY_DEALS if by_deals.allow_replays(examples) else _GAMES_IF_COUNTED)
    _check_budget(budget, len(names), len(rivals) * rules.options.sides)

    setup = plans.describe(request, examples, strategy=start, against=opponents, params=names)
    command = request.command(
        rules,
        against=[team.label for team in opponents],
        params=",".join(named) or None,
        games=budget,
        save=None,
    )
    destination = check_destination(request.save, command).absolute() if request.save else None

    def run(runner: Runner) -> Tuning:
        tuner = Tuner(strategy, rivals, terms, budget, runner)
        with progress_stage("Tuning", budget):
            idle = [] if named else tuner.find_idle(names)
            result = _search_and_measure(tuner, names, idle, setup)
        if destination and not runner.interrupted:
            best = result.params if result.improved else strategy.shown_values(rules)
            write_tuned_file(destination, strategy.source, best, command, result.improved)
        return result

    further_games = dict.fromkeys(range(len(examples)), budget // len(examples))
    return plans.Plan(setup, command, examples, None, run, further_games=further_games)


def _check_budget(budget: int, parameter_count: int, games_a_setting: int) -> None:
    """Refuse a budget that is too small for one generation and one trial of each change, twice over."""
    if budget < TuneRequest.fewest_games:
        raise BadInput(f"--games must be from {TuneRequest.fewest_games:,} up for tune, not {budget:,}.")
    fewest = 2 * (population_size(parameter_count) + parameter_count) * games_a_setting
    if budget < fewest:
        raise BadInput(f"--games must be at least {fewest:,} for this many parameters and opponents.")


def _search_and_measure(tuner: Tuner, names: list[str], idle: list[str], setup: Setup) -> Tuning:
    strategy, rules, runner = tuner.start, tuner.terms.rules, tuner.runner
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
    )


def _by_opponent(rivals: list[Team], tuned: list[Sums], untuned: list[Sums]) -> pd.DataFrame:
    rows = [
        (team.label, measures.win_rate(before).value, *measures.win_rate(after))
        for team, after, before in zip(rivals, tuned, untuned, strict=True)
    ]
    return pd.DataFrame(rows, columns=["opponent", "start", *Estimate._fields]).set_index("opponent")


tune = python_function(TuneRequest, Tuning)
