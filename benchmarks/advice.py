"""Measure `advise`: its model of the chance of winning, its time, and its gain over `expert`'s own move.

    python -m benchmarks.advice [POSITIONS [RULES ...]]

The positions come from `expert`'s self-play, and the gain is judged from the true hands.
"""

import random
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

import simcore
from benchmarks.true_hands import true_gain
from simcore.analysis.tried_plays import read_tried
from simcore.analysis.win_chance import play_deals, self_play_win_chance
from simcore.cores import available_cores
from simcore.engine.view import view_of
from simcore.experiments.replay import read_matchup
from simcore.notation.position.recorded import positions_of_turn
from simcore.notation.records import legal_game
from simcore.stats.intervals import mean

SEED = 2026
# Positions differ far more than these rollouts err, so the time is better spent on more positions.
JUDGING_ROLLOUTS = 500


def print_calibration(rules: str) -> None:
    """Compare the fitted chance of winning with the share of other games that were really won."""
    self_play = read_matchup("expert", "expert", rules, None, SEED, None)
    with ThreadPoolExecutor(available_cores()) as pool:
        model = self_play_win_chance(self_play, pool)
        fresh = play_deals(replace(self_play, seed=SEED), 60_000, pool)
    chances = model.chance_of_winning(fresh.before, fresh.earlier_deals, 0)[:, 0]
    wins = fresh.wins[:, 0]
    tenths = np.minimum(chances // 0.1, 9)
    gap = max(abs(chances[tenths == tenth].mean() - wins[tenths == tenth].mean()) for tenth in range(10))
    print(f"In {fresh.game[-1] + 1:,} other games, the fit's worst tenth is off by {100 * gap:.1f} points")


def gain_and_seconds(rules: str, number: int) -> tuple[float, float]:
    """Return what the advice gains at a random turn of one game, and how long it took."""
    (record,) = simcore.replay("expert", "expert", 2 * number, rules=rules, seed=SEED)
    game = legal_game(record)
    turn = random.Random(number).choice([turn for turn in game.turns if not turn.move.passes])
    *_, position = positions_of_turn(turn, game.rules)
    advice = simcore.advise(position.to_json())
    plays = advice.moves["play"]
    advised, own = (
        read_tried(play, position, view_of(position.game))
        for play in (plays.iloc[0], plays[advice.moves["is_strategys"]].item())
    )
    return true_gain(position, turn.before, advised, own, JUDGING_ROLLOUTS, SEED + number), advice.timing[
        "play_seconds"
    ]


def main(positions: str = "1500", *rule_sets: str) -> None:
    for rules in rule_sets or ("classic", "american-current"):
        print(rules)
        print_calibration(rules)
        gains, seconds = np.array([gain_and_seconds(rules, number) for number in range(int(positions))]).T
        print(f"It chose another play than expert in {np.count_nonzero(gains)} of {positions} positions")
        value, low, high = mean(100 * gains, 0)
        print(f"Gain a position, in points of win chance: {value:+.3f} ({low:+.3f} to {high:+.3f})")
        print(f"An answer took {seconds.mean():.2f} s on average", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
