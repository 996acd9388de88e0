"""Measure the shipped playbooks, and the speed of lines and of `odds`."""

import subprocess
import time
from collections.abc import Callable

import simcore
from benchmarks.findings import CANASTA_SIM, print_table
from reports.rendering.document import percent_estimate
from simcore.plugins.loading import load_strategy

SEED = 2027
GAMES = {"club": 100_000, "greedy": 100_000, "expert": 10_000}
ROUNDS = 5
ODDS = ["odds", "next_took", "--when", "not took and pile >= 10 and frozen_for_them", "--by", "next_threw"]


def print_strength() -> None:
    rows = []
    for preset, by_size in load_strategy("playbook").plugin.playbooks.items():
        for size in sorted(by_size, reverse=True):
            rates = (
                simcore.compare(
                    f"playbook:size={size}", opponent, rules=preset, games=games, seed=SEED
                ).win_rate
                for opponent, games in GAMES.items()
            )
            rows.append(
                [f"`{preset}`", str(len(by_size[size])), *(percent_estimate(*rate) for rate in rates)]
            )
    print_table(["Rules", "Lines", *(f"Against `{opponent}`" for opponent in GAMES)], rows)


def turns_a_second(strategy: str, rules: str) -> float:
    result = simcore.compare(strategy, strategy, rules=rules, games=20_000, jobs=1)
    play = result.play["value"]
    return float(result.timing["games_per_second"] * play["deals_per_game"] * play["turns_per_deal"])


def seconds_of(*words: str) -> float:
    began = time.perf_counter()
    subprocess.run([*CANASTA_SIM, *words], check=True, capture_output=True)
    return time.perf_counter() - began


def print_speeds() -> None:
    for rules in ("classic", "american-current"):
        speeds = [[turns_a_second(name, rules) for name in ("playbook", "club")] for _ in range(ROUNDS)]
        playbook, club = map(max, zip(*speeds, strict=True))
        print(f"Under {rules}, playbook plays {playbook / club:.2f} of club's turns a second.")
    for games in ("2000", "500000"):
        commands: dict[str, Callable[[int], list[str]]] = {
            "compare": lambda _: ["compare", "club", "club"],
            "odds": lambda number: [*ODDS, "--by", f"stock > {number}", "--strategy", "club"],
            "compare with a new line": lambda number: [
                "compare",
                f"club[draw if pile < {number + 2}]",
                "club",
            ],
        }
        for name, words in commands.items():
            seconds = min(seconds_of(*words(number), "--games", games) for number in range(ROUNDS))
            print(f"{name}, {games} games: {seconds:.2f} s")


if __name__ == "__main__":
    print_strength()
    print_speeds()
