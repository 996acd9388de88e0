"""Show that `review` works: how it ranks four players, the planted blunders that it finds, and its honesty.

    python -m benchmarks.reviewing [GAMES]

Seat 0 is reviewed in each game, under Classic rules. Each player meets itself, because against a stronger side it
would soon have no chance left to lose.
"""

import itertools
import random
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

import simcore
from benchmarks.true_hands import evenly_dealt, measured_gain, true_gain
from simcore.analysis.grading import BLUNDER, MISTAKE, grade_decision
from simcore.analysis.rollout_pool import RolloutPool, workbench_for
from simcore.analysis.tried_plays import read_tried
from simcore.analysis.win_chance import self_play_win_chance
from simcore.cores import available_cores
from simcore.engine.view import view_of
from simcore.experiments.replay import read_matchup
from simcore.notation.position.recorded import positions_of_turn
from simcore.notation.records import legal_game
from simcore.stats.intervals import mean

SEED = 2026
PLAYERS = ("expert", "club", "greedy", "random")
JUDGING_ROLLOUTS = 300
PLANTED = 60
# A play is a planted blunder if it loses this much when it is judged from the true hands, and so without the review.
BLUNDER_LOSS = 0.05


def said_and_true_losses(record: dict[str, Any], review: simcore.Review) -> Iterator[tuple[float, float]]:
    """Yield, for each play that a review calls a mistake or a blunder, its loss as stated and from the true hands."""
    game = legal_game(record)
    turns = {(turn.deal, turn.turn): turn for turn in game.turns}
    for decision in review.to_json()["decisions"]:
        if decision["grade"] in (MISTAKE, BLUNDER):
            turn = turns[decision["deal"], decision["turn"]]
            positions = positions_of_turn(turn, game.rules)
            position = next(one for one in positions if one.drawn == decision["position"]["drawn"])
            best, played = (
                read_tried(decision[key] or "draw", position, view_of(position.game))
                for key in ("best", "played")
            )
            yield (
                decision["loss"]["value"],
                true_gain(position, turn.before, best, played, JUDGING_ROLLOUTS, SEED),
            )


def print_ranking_and_honesty(games: int) -> None:
    losses: list[tuple[float, float]] = []
    for player in PLAYERS:
        reviews = []
        for number in range(games):
            (record,) = simcore.replay(player, player, 2 * number, seed=SEED)
            reviews.append(simcore.review(record, seat=0))
            losses += said_and_true_losses(record, reviews[-1])
        each = [100 * review.seats[0]["loss_per_decision"] for review in reviews]
        slowest = max(review.timing["play_seconds"] for review in reviews)
        print(
            f"{player}: {np.mean(each):.2f} a decision ({min(each):.2f} to {max(each):.2f}), {slowest:.0f} s"
        )
    said, true = 100 * np.array(losses).T
    value, low, high = mean(true, 0)
    print(
        f"{len(said)} mistakes: said {said.mean():.2f} points, truly {value:.2f} ({low:.2f} to {high:.2f})",
        flush=True,
    )


def print_planted_blunders() -> None:
    """Put random legal plays in the place of `expert`'s, keep those that are true blunders, and grade them.

    Some are blunders only in hindsight, such as a discard that meets a hidden pair. So a second figure is for those
    that lose as much with the unseen cards dealt evenly, which also owes nothing to the review's model of the hands.
    """
    self_play = read_matchup("expert", "expert", "classic", None, SEED, None)
    rng = random.Random(SEED)
    is_found, is_foreseeable = [], []
    with workbench_for(self_play.first.members[0], self_play.rules, available_cores()) as workbench:
        model = self_play_win_chance(self_play, workbench.threads)
        for record in simcore.replay("expert", "expert", "0-9999", seed=SEED):
            turns = [turn for turn in legal_game(record).turns if not turn.move.passes]
            for turn in rng.sample(turns, 10) if record["game"] % 2 else ():
                position = list(positions_of_turn(turn, self_play.rules))[-1]
                pool = RolloutPool(position, workbench, seed=0)
                planted = rng.choice(pool.search(width=1, deals=0).result().ranked)
                if (
                    true_gain(position, turn.before, turn.move, planted, JUDGING_ROLLOUTS, SEED)
                    >= BLUNDER_LOSS
                ):
                    graded = grade_decision(pool, model, planted)
                    is_found.append(graded is not None and graded.grade in (MISTAKE, BLUNDER))
                    with evenly_dealt():
                        loss = measured_gain(position, turn.move, planted, 3 * JUDGING_ROLLOUTS, SEED + 1)
                    is_foreseeable.append(loss >= BLUNDER_LOSS)
            if len(is_found) >= PLANTED:
                break
    print(f"Of {len(is_found)} planted blunders, {sum(is_found)} are called mistakes")
    found = sum(itertools.compress(is_found, is_foreseeable))
    print(f"Of the {sum(is_foreseeable)} that could be foreseen, {found} are")


if __name__ == "__main__":
    print_ranking_and_honesty(int(sys.argv[1]) if sys.argv[1:] else 5)
    print_planted_blunders()
