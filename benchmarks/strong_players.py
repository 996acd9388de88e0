"""Measure `expert` under rules that it never met, and `master` beside `expert`.

python -m benchmarks.strong_players [house-rules] [hand-and-foot] [master]

One of their opponents is a weaker net, which comes from git.
"""

import statistics
import sys
from collections.abc import Callable
from pathlib import Path

import simcore
from benchmarks.house_rules import random_hand_and_foot_rules, random_house_rules
from benchmarks.train_expert import FIRST_RELEASE, trained
from reports.rendering.document import percent, percent_estimate
from simcore.rules.loading import Rules

SEED = 2026
FAR_RULES = Path(__file__).parents[1] / "tests" / "data" / "far-rules.toml"
# The sets with lower numbers showed what the general net's training lacked, so they can no longer judge it.
UNSEEN_RULE_SETS = range(30, 60)


def print_house_rules() -> None:
    far = simcore.compare("expert", "club", rules=FAR_RULES, games=2000, seed=SEED)
    print(f"Under {FAR_RULES.name}, against club: {percent_estimate(*far.win_rate)}")
    print_leads(random_house_rules, UNSEEN_RULE_SETS)


def print_hand_and_foot() -> None:
    print_leads(random_hand_and_foot_rules, range(20))


def print_leads(draw_rules: Callable[[str], Rules], numbers: range) -> None:
    """Print how far `expert` is over par against `club`, under random rule sets."""
    leads = []
    for number in numbers:
        rules = draw_rules(f"measuring {number}")
        result = simcore.compare("expert", "club", rules=rules, games=1800, seed=SEED)
        leads.append(100 * (result.win_rate.value - result.par))
        print(
            f"Rule set {number}: {percent_estimate(*result.win_rate)}, par {percent(result.par)}", flush=True
        )
    print(f"Points over par: {min(leads):.1f} at the least, {statistics.median(leads):.1f} at the median")


def print_master() -> None:
    for opponent, games in ((str(trained(f"{FIRST_RELEASE} classic")), 400), ("club", 200)):
        for player in ("expert", "master"):
            result = simcore.compare(player, opponent, games=games, seed=SEED)
            seconds = result.timing["play_seconds"]
            print(
                f"{player} against {opponent}: {percent_estimate(*result.win_rate)}, {seconds:.0f} s",
                flush=True,
            )


if __name__ == "__main__":
    parts = {"house-rules": print_house_rules, "hand-and-foot": print_hand_and_foot, "master": print_master}
    for part in sys.argv[1:] or parts:
        parts[part]()
