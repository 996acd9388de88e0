"""Measure how often each experiment claims a difference between players that are equally good.

The manual promises at most one run in twenty. Run it with `python -m benchmarks.false_claims [RUNS]`.
"""

import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

from scipy.stats import binomtest

import simcore

PLAYER = str(Path(__file__).with_name("equal_player.py"))
TIP = '[[tip]]\nname = "tip-{0}"\nfollow = {{ skip = {0} }}\ninstead = {{ skip = 0 }}\n'
# Games of one deal are quick, and a win rate's interval does not depend on how long a game is.
SHORT = {"target": 1}
# A run of this many games is measured deal by deal. Its games have several deals, so that the curve matters.
GAMES_BY_DEALS, SEVERAL_DEALS = 2000, {"target": 2500}


def _rules(games: int) -> dict[str, int]:
    return SEVERAL_DEALS if games >= GAMES_BY_DEALS else SHORT


def _players(count: int) -> list[str]:
    return [f"{PLAYER}:skip={number}" for number in range(count)]


def compare(seed: int, games: int, until_decided: bool = False) -> bool:
    result = simcore.compare(*_players(2), games=games, seed=seed, set=SHORT, until_decided=until_decided)
    return result.verdict in ("first", "second")


def compare_until_decided(seed: int, games: int) -> bool:
    return compare(seed, 20 * games, until_decided=True)


def sweep(seed: int, games: int) -> bool:
    result = simcore.sweep(
        PLAYER, {"skip": "0..19"}, against="greedy", games=games, seed=seed, set=_rules(games)
    )
    return len(result.tied) < 19


def sweep_two_opponents(seed: int, games: int) -> bool:
    against = ["greedy", "hold-pairs"]
    result = simcore.sweep(
        PLAYER, {"skip": "0..4"}, against=against, games=games, seed=seed, set=_rules(games)
    )
    return len(result.tied) < 4 or result.depends_on_opponent


def tournament(seed: int, games: int) -> bool:
    result = simcore.tournament(*_players(5), games=games, seed=seed, set=SHORT)
    return bool(result.matches["verdict"].isin(["first", "second"]).any())


def variants(seed: int, games: int) -> bool:
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        files = [Path(folder, f"{number}.toml") for number in (1, 2, 3)]
        for file in files:
            file.write_text(f"turn_card = {file.stem}\ntarget = 2000")
        result = simcore.variants(*files, strategy=PLAYER, games=games, seed=seed)
    return bool(result.differences["size"].str.contains("higher|lower").any())


def tips(seed: int, games: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "tips.toml")
        file.write_text("".join(TIP.format(number) for number in range(1, 5)))
        result = simcore.tips(
            file, strategy=PLAYER, against="greedy", games=games, seed=seed, set=_rules(games)
        )
    return bool(result.rows["verdict"].isin(["helps", "hurts"]).any())


def tune(seed: int, games: int) -> bool:
    # Its last trial gets a small share of the budget, and must be long enough to be measured by deals.
    budget = 30 * games if games >= GAMES_BY_DEALS else max(10 * games, 1000)
    return simcore.tune(PLAYER, params="skip", games=budget, seed=seed, set=_rules(games)).improved


EXPERIMENTS: list[Callable[[int, int], bool]] = [
    compare,
    compare_until_decided,
    sweep,
    sweep_two_opponents,
    tournament,
    variants,
    tips,
    tune,
]
BY_DEALS = (sweep, sweep_two_opponents, tips, tune)


def main(runs: int = 400) -> None:
    print(
        f"| Experiment | Games a matchup | Runs of {runs} with a false claim | 95 % interval |\n|---|---|---|---|"
    )
    for experiment in EXPERIMENTS:
        for games in (20, 1000, GAMES_BY_DEALS) if experiment in BY_DEALS else (20, 1000):
            claims = sum(experiment(seed, games) for seed in range(runs))
            low, high = binomtest(claims, runs).proportion_ci()
            name = experiment.__name__.replace("_", " ")
            print(f"| {name} | {games:,} | {claims} | {100 * low:.1f} to {100 * high:.1f} % |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
