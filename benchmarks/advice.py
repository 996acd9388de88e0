"""Measure `advise`: its time, and its gain over `expert`'s own move.

    python -m benchmarks.advice [POSITIONS [RULES ...]]

The positions come from `expert`'s self-play, and the gain is judged from the true hands.
"""

import random
import sys

import numpy as np

import simcore
from benchmarks.true_hands import true_gain
from simcore.advice.tried_plays import read_tried
from simcore.engine.view import view_of
from simcore.notation.position.recorded import positions_of_turn
from simcore.notation.records import legal_game
from simcore.stats.intervals import mean

SEED = 2026
# Positions differ far more than these rollouts err, so the time is better spent on more positions.
JUDGING_ROLLOUTS = 500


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
        gains, seconds = np.array([gain_and_seconds(rules, number) for number in range(int(positions))]).T
        print(f"It chose another play than expert in {np.count_nonzero(gains)} of {positions} positions")
        value, low, high = mean(100 * gains, 0)
        print(f"Gain a position, in points of win chance: {value:+.3f} ({low:+.3f} to {high:+.3f})")
        print(f"An answer took {seconds.mean():.2f} s on average", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
