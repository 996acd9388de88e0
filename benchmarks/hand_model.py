"""Measure how well the hand model foretells the next player's pairs, against dealing the unseen cards evenly.

    python -m benchmarks.hand_model [GAMES]

The figure is the Brier score, which is the mean squared error of the chance of a pair. Lower is better.
"""

import sys
from collections.abc import Sequence

import numpy as np

from benchmarks.matchups import self_play
from benchmarks.true_hands import evenly_dealt
from simcore.advice.rollout_pool import RolloutPool, Workbench
from simcore.api import NATURALS
from simcore.execution.matchup import Matchup
from simcore.execution.mode import InThisThread
from simcore.execution.recording import record_games
from simcore.notation.logs import TurnLog
from simcore.notation.position.recorded import position_in
from simcore.plugins.loading import load_strategy

SEED = 2026
DEALS_A_POSITION = 24
# Every thirteenth turn is sampled, so that the positions are far apart and come from all seats.
SAMPLED_TURNS = slice(5, None, 13)


def sampled_turns(matchup: Matchup, games: int) -> list[TurnLog]:
    """Return some turns of self-play, leaving out those of a player who has a talon to pick up."""
    # Each odd game repeats the deals of the one before, which in self-play gives the same game.
    logs = record_games(matchup, range(0, 2 * games, 2))
    turns = [turn for log in logs for deal in log.deals for turn in deal.turns[SAMPLED_TURNS]]
    return [turn for turn in turns if not turn.before.table.seats[turn.seat].packet_size]


def brier_score(turns: Sequence[TurnLog], matchup: Matchup) -> float:
    workbench = Workbench(load_strategy("expert"), matchup.rules, InThisThread())
    squared_errors = []
    for turn in turns:
        pool = RolloutPool(position_in(turn.before, matchup.rules, drawn=False), workbench, SEED)
        # In a position, the player in turn has seat 0, so the next player has seat 1.
        guessed_pairs = [pool.deal(number).hands[1].at_least(2) for number in range(DEALS_A_POSITION)]
        next_seat = (turn.seat + 1) % matchup.rules.options.players
        true_pairs = turn.before.hands[next_seat].at_least(2)
        for rank in NATURALS:
            chance = np.mean([rank in pairs for pairs in guessed_pairs])
            # A chance that is estimated from few deals has this variance, which is no error of the model's.
            sampling_variance = chance * (1 - chance) / (DEALS_A_POSITION - 1)
            squared_errors.append((chance - (rank in true_pairs)) ** 2 - sampling_variance)
    return float(np.mean(squared_errors))


def main(games: str = "100") -> None:
    for rules in ("classic", "american-current"):
        for player in ("expert", "club"):
            matchup = self_play(player, rules, SEED)
            turns = sampled_turns(matchup, int(games))
            by_model = brier_score(turns, matchup)
            with evenly_dealt():
                evenly = brier_score(turns, matchup)
            print(
                f"{player} under {rules}, {len(turns)} positions: {by_model:.4f}, and {evenly:.4f} dealt evenly"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
