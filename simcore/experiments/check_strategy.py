"""`strategies check`: does a strategy play legally and repeatably, and does each of its parameters matter?"""

from typing import Any

from simcore.execution.loaded_matchup import compile_all
from simcore.execution.matchup import Terms, rotations_for
from simcore.execution.mode import default_size
from simcore.experiments.framework.runner import on_threads
from simcore.experiments.framework.running import InterruptedWithResult
from simcore.experiments.framework.search_space import idle_parameters
from simcore.experiments.requests import CheckRequest
from simcore.messages.errors import StrategyFailure
from simcore.messages.progress import current_listener
from simcore.messages.text import counted
from simcore.plugins.loading import load_team
from simcore.plugins.strategy import Strategy, Team
from simcore.rules.loading import load_rules

DEFAULT_GAMES = 1000
SPARRING_PARTNER = "random"
"""It plays by chance, which leads to the odd positions in which a strategy's mistakes show."""


def check_strategy(request: CheckRequest) -> dict[str, Any]:
    """Return what `strategies check --json` prints."""
    strategy, jobs = request.strategy.strategy, request.threads
    rule_sets = [
        load_rules(name, request.set)
        for name in ([request.rules] if request.rules else strategy.plugin.presets)
    ]
    team = Team.of(strategy)
    compile_all(request.terms_under(rules).matchup(team, load_team(SPARRING_PARTNER)) for rules in rule_sets)
    games = request.games or default_size("check games", 1 if strategy.searches else DEFAULT_GAMES)
    # Probing the parameters of a strategy that searches would take hours.
    tries_parameters = default_size("parameter probes", 1) > 0 and not strategy.searches
    idle = list(strategy.plugin.parameters)
    rows: list[dict[str, Any]] = []
    listener = current_listener()
    for number, rules in enumerate(rule_sets, 1):
        listener.note(f"Checking under {rules.label} ({number} of {len(rule_sets)})...")
        rotations = rotations_for(games, rules)
        row: dict[str, Any] = {"rules": rules.label, "failure": None}
        try:
            row |= _trials(team, request.terms_under(rules), rotations, jobs)
            if row["repeatable"] and idle and tries_parameters:
                listener.note(
                    f"  Trying the {counted(len(idle), 'parameter')} not yet seen to change a move..."
                )
                probe_rotations = max(rotations // 10, 1)
                idle, _ = idle_parameters(
                    strategy, team, rules, idle, request.seed, probe_rotations, on_threads(jobs)
                )
        except StrategyFailure as failure:
            row["failure"] = str(failure)
        except KeyboardInterrupt:
            checked = [*rows, row] if "repeatable" in row else rows
            if not checked:
                raise
            raise InterruptedWithResult({"partial": True, **_summary(strategy, checked, None)}) from None
        rows.append(row)
    return _summary(strategy, rows, idle if tries_parameters else None)


def _trials(team: Team, terms: Terms, rotations: int, jobs: int) -> dict[str, Any]:
    """Play a strategy against itself twice, against the sparring partner, and beside it."""
    self_play = terms.matchup(team, team)
    one_thread = on_threads(1)
    (sums,) = one_thread.play([self_play], range(rotations))

    # The same games are played again in another order, so that anything carried from one game to the next shows.
    all_threads = on_threads(jobs)
    (second_half,) = all_threads.play([self_play], range(rotations // 2, rotations))
    (first_half,) = all_threads.play([self_play], range(rotations // 2))

    sparring_partner = load_team(SPARRING_PARTNER)
    sparring = [terms.matchup(team, sparring_partner)]
    if terms.rules.options.players > terms.rules.options.sides:
        sparring.append(terms.matchup(Team(team.members + sparring_partner.members), team))
    all_threads.play(sparring, range(rotations))
    return {
        "games": sums.total("games"),
        "repeatable": sums.has_same_games(first_half + second_half),
        "capped_games": sums.total("capped"),
        "games_per_second": sums.total("games") / one_thread.seconds,
        "turns_per_second": sums.total("turns") / one_thread.seconds,
    }


def _summary(strategy: Strategy, rows: list[dict[str, Any]], idle: list[str] | None) -> dict[str, Any]:
    """Return the outcome of a check. `idle` is None if the parameters were not all tried."""
    legal = not any(row["failure"] for row in rows)
    repeatable = all(row.get("repeatable", True) for row in rows)
    return {
        "strategy": strategy.label,
        "ok": legal and repeatable,
        "legal": legal,
        "repeatable": repeatable,
        "idle_parameters": idle if legal and repeatable else None,
        "rows": rows,
    }
