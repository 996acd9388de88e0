"""Puts a strategy through every preset that it claims: is it legal, repeatable, and does each parameter matter?"""

import os
from collections.abc import Mapping
from typing import Any

from simcore.errors import StrategyFailure
from simcore.execution.loaded_matchup import compile_all
from simcore.execution.matchup import Matchup
from simcore.experiments.framework.options import read_jobs, read_rotations, read_seed
from simcore.experiments.framework.runner import on_threads
from simcore.experiments.framework.running import InterruptedWithResult
from simcore.experiments.framework.search_space import idle_parameters
from simcore.jit import jit_enabled
from simcore.plugins.strategy import Strategy, Team, load_strategy, load_team
from simcore.progress import current_listener
from simcore.rules.loading import Rules, load_rules
from simcore.text import counted

DEFAULT_GAMES = 1000
SPARRING_PARTNER = "random"


def check_strategy(
    strategy: "str | os.PathLike[str]",
    *,
    rules: "str | os.PathLike[str] | None" = None,
    set: Mapping[str, Any] | None = None,
    games: int | str | None = None,
    seed: int | str = 0,
    jobs: int | str | None = None,
) -> dict[str, Any]:
    """What `strategies check --json` prints. `games` is for each rule set and each of its trials."""
    loaded, seed, jobs = load_strategy(strategy), read_seed(seed), read_jobs(jobs)
    rule_sets = [load_rules(name, set) for name in ([rules] if rules else loaded.plugin.claims)]
    if games is None:
        games = DEFAULT_GAMES if jit_enabled() else 1
    rows: list[dict[str, Any]] = []
    idle = list(loaded.plugin.parameters)
    watcher = current_listener()
    teams = Team.of(loaded), load_team(SPARRING_PARTNER)
    compile_all([Matchup(rule_sets[0], *teams, seed, (0,) * rule_sets[0].options.sides)])
    for number, rule_set in enumerate(rule_sets, 1):
        watcher.note(f"Checking under {rule_set.label} ({number} of {len(rule_sets)})...")
        rotations = read_rotations(games, rule_set)
        row: dict[str, Any] = {"rules": rule_set.label, "failure": None}
        try:
            row |= _trial(loaded, rule_set, rotations, seed, jobs)
            if row["repeatable"] and idle and jit_enabled():
                watcher.note(
                    f"  Trying the {counted(len(idle), 'parameter')} not yet seen to change a move..."
                )
                idle = _still_idle(loaded, rule_set, idle, seed, max(rotations // 10, 1), jobs)
        except StrategyFailure as failure:
            row["failure"] = str(failure)
        except KeyboardInterrupt:
            checked = [*rows, row] if "repeatable" in row else rows
            if not checked:
                raise
            raise InterruptedWithResult({"partial": True, **_summary(loaded, checked, None)}) from None
        rows.append(row)
    return _summary(loaded, rows, idle if jit_enabled() else None)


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


def _trial(strategy: Strategy, rules: Rules, rotations: int, seed: int, jobs: int) -> dict[str, Any]:
    """Against itself; against chance, which leads to odd positions; and with chance for a partner."""
    team, partner, level = Team.of(strategy), load_team(SPARRING_PARTNER), (0,) * rules.options.sides
    itself = Matchup(rules, team, team, seed, level)
    once, many = on_threads(1), on_threads(jobs)
    (sums,) = once.play([itself], range(rotations))
    sparring = [Matchup(rules, team, partner, seed, level)]
    if rules.options.players > rules.options.sides:
        sparring.append(Matchup(rules, Team(team.members + partner.members), team, seed, level))
    # In another order, so that anything carried from one game to the next shows.
    halves = (range(rotations // 2, rotations), range(rotations // 2))
    later, earlier = (many.play([itself], half)[0] for half in halves)
    many.play(sparring, range(rotations))
    return {
        "games": sums.total("games"),
        "repeatable": sums.has_same_games(later + earlier),
        "capped_games": sums.total("capped"),
        "games_per_second": sums.total("games") / once.seconds,
        "turns_per_second": sums.total("turns") / once.seconds,
    }


def _still_idle(
    strategy: Strategy, rules: Rules, idle: list[str], seed: int, rotations: int, jobs: int
) -> list[str]:
    return idle_parameters(strategy, Team.of(strategy), rules, idle, seed, rotations, on_threads(jobs))[0]
