"""Show that `review` is honest: how it ranks four players, what their losses truly were, and that luck averages zero.

    python -m benchmarks.reviewing [GAMES]

Seat 0 is reviewed in each game, under Classic rules. For the ranking each player meets itself, because against a
stronger side it would soon have no chance left to lose.
"""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

import simcore
from benchmarks.true_hands import true_gain
from simcore.advice.decisions import KINDS
from simcore.advice.tried_plays import read_tried
from simcore.engine.view import view_of
from simcore.notation.position.recorded import positions_of_turn
from simcore.notation.records import legal_game
from simcore.stats.intervals import mean

SEED = 2026
PLAYERS = ("expert", "club", "greedy", "random")
JUDGING_ROLLOUTS = 300
GAMES_FOR_LUCK = 40


def said_and_true_losses(record: dict[str, Any], review: simcore.Review) -> Iterator[tuple[float, float]]:
    """Yield, for each play that is charged anything, its whole loss as stated and as judged from the true hands."""
    game = legal_game(record)
    turns = {(turn.deal, turn.number): turn for turn in game.turns}
    charges: dict[tuple[int, int, bool], list[dict[str, Any]]] = {}
    for decision in review.to_json()["decisions"]:
        if decision["loss"]["value"] > 0 and decision["kind"] in KINDS:
            has_drawn = (
                bool(decision["played"].keys() & {"meld", "discard"}) and "take" not in decision["played"]
            )
            charges.setdefault((decision["deal"], decision["turn"], has_drawn), []).append(decision)
    for (deal, number, has_drawn), decisions in charges.items():
        turn = turns[deal, number]
        position = next(one for one in positions_of_turn(turn, game.rules) if one.drawn == has_drawn)
        best, played = (
            read_tried(decisions[0][key] or "draw", position, view_of(position.game))
            for key in ("best", "played")
        )
        said = sum(decision["loss"]["value"] for decision in decisions)
        yield said, true_gain(position, turn.before, best, played, JUDGING_ROLLOUTS, SEED + number)


def in_points(sample: Any) -> str:
    value, low, high = mean(100 * np.array(sample), 0)
    return f"{value:.2f} ({low:.2f} to {high:.2f})"


def print_ranking_and_honesty(games: int) -> None:
    losses: list[tuple[float, float]] = []
    for player in PLAYERS:
        reviews = []
        for number in range(games):
            (record,) = simcore.replay(player, player, 2 * number, seed=SEED)
            reviews.append(simcore.review(record, seat=0))
            losses += said_and_true_losses(record, reviews[-1])
        each = [100 * review.seats[0]["loss_per_decision"] for review in reviews]
        seconds = [review.timing["play_seconds"] for review in reviews]
        print(
            f"{player}: {np.mean(each):.2f} a decision ({min(each):.2f} to {max(each):.2f}), "
            f"in {min(seconds):.0f} to {max(seconds):.0f} s",
            flush=True,
        )
    said, true = np.array(losses).T
    print(f"{len(said)} plays were charged {100 * said.mean():.2f} points, and truly cost {in_points(true)}")


def print_luck() -> None:
    """A side that is bound to lose is not unlucky, though what its own play does not explain would say so."""
    records = simcore.replay("greedy", "expert", f"0-{2 * GAMES_FOR_LUCK - 1}", set={"deals": 1}, seed=SEED)
    lucks = [simcore.review(record, seat=0).luck for record in list(records)[::2]]
    print(
        f"greedy's result less its start, against expert: {in_points([one['result'] - one['start'] for one in lucks])}"
    )
    print(f"The luck of its cards: {in_points([one['cards'] for one in lucks])}")


if __name__ == "__main__":
    print_ranking_and_honesty(int(sys.argv[1]) if sys.argv[1:] else 5)
    print_luck()
