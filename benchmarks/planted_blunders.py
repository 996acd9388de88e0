"""Count the blunders that `review` finds: random plays put in the place of `expert`'s, and `expert`'s own.

    python -m benchmarks.planted_blunders [COUNT [RULES]]

A play is a blunder if it loses five points to another play on what the seat could know. That is judged without the
review's search and without its model of the hands: every candidate is played out, with the unseen cards dealt evenly.
A seat can know more than that from the others' plays, so each blunder is also measured with the model of the hands.
`expert` seldom blunders, so its plays are taken from games of one deal, in which most is at stake.
"""

import itertools
import random
import sys
from collections.abc import Iterator

from benchmarks.matchups import self_play
from benchmarks.true_hands import evenly_dealt
from simcore.advice.grading import BLUNDER, MISTAKE, grade_play
from simcore.advice.measuring import Measurement, lead
from simcore.advice.rollout_pool import RolloutPool, workbench_for
from simcore.equity.model import Equity, self_play_equity
from simcore.execution.matchup import Matchup
from simcore.execution.recording import record_games
from simcore.notation.plays import Play
from simcore.notation.position.position import Position
from simcore.notation.position.recorded import positions_of_turn
from simcore.notation.records import legal_game
from simcore.system.cores import available_cores

SEED = 2026
BLUNDER_LOSS = 0.05
# Each round plays out this many of the best candidates this often. Play stops when none is this far ahead.
_ROUNDS = ((40, 48, 0.04), (8, 256, 0.04), (3, 768, 0.035))
_JUDGING_ROLLOUTS = 4000
_POSITIONS_A_GAME = 10


def positions(self_play: Matchup, rng: random.Random) -> Iterator[Position]:
    for number in itertools.count(0, self_play.sides):
        (log,) = record_games(self_play, range(number, number + 1))
        turns = legal_game(log.record()).turns
        for turn in rng.sample(turns, min(len(turns), _POSITIONS_A_GAME)):
            yield from positions_of_turn(turn, self_play.rules)


def much_better_play(pool: RolloutPool, equity: Equity, played: Play, candidates: list[Play]) -> Play | None:
    contest = Measurement(pool, equity)
    for count, rollouts, least_lead in _ROUNDS:
        made, *others = contest.play_up_to([played, *candidates[:count]], rollouts)
        others.sort(key=lambda play: -play.chance.mean())
        if lead(others[0], made).value < least_lead:
            return None
        candidates = [play.move for play in others]
    return candidates[0] if loss_to(candidates[0], played, pool, equity) >= BLUNDER_LOSS else None


def loss_to(better: Play, played: Play, pool: RolloutPool, equity: Equity) -> float:
    judge = Measurement(pool.with_other_cards("judge"), equity)
    best, made = judge.play_up_to([better, played], _JUDGING_ROLLOUTS)
    return lead(best, made).value


def share_found(self_play: Matchup, count: int, is_experts_own: bool) -> str:
    rng, strategy, rules = random.Random(SEED), self_play.first.members[0], self_play.rules
    blunders, tried = [], 0
    with evenly_dealt(), workbench_for(strategy, rules, available_cores()) as workbench:
        equity = self_play_equity(self_play, workbench.threads)
        for position in positions(self_play, rng):
            assert position.played is not None
            pool = RolloutPool(position, workbench, SEED + tried)
            own = position.played
            candidates = pool.search(width=1, deals=0, also=own).result().ranked
            played = own if is_experts_own else rng.choice(candidates)
            tried += 1
            rivals = candidates if is_experts_own else [own]
            if len(candidates) > 1 and (better := much_better_play(pool, equity, played, rivals)) is not None:
                blunders.append((position, played, better))
            if len(blunders) == count:
                break
    found, found_of_confirmed = [], []
    with workbench_for(strategy, rules, available_cores()) as workbench:
        for position, played, better in blunders:
            verdicts = grade_play(RolloutPool(position, workbench, 0), equity, played)
            found.append(any(graded.cost.grade in (MISTAKE, BLUNDER) for graded in verdicts))
            loss = loss_to(better, played, RolloutPool(position, workbench, SEED), equity)
            if loss >= BLUNDER_LOSS:
                found_of_confirmed.append(found[-1])
            if not found[-1]:
                print(f"  A play that was missed loses {100 * loss:.1f} points with the model of the hands.")
    return (
        f"{sum(found)} of {count} are called mistakes or blunders. They came from {tried:,} positions. "
        f"{len(found_of_confirmed)} also lose five points with the model of the hands, "
        f"and {sum(found_of_confirmed)} of those are found."
    )


def main(count: str = "60", rules: str = "classic") -> None:
    whole_games = self_play("expert", rules, SEED)
    print("Random plays:", share_found(whole_games, int(count), is_experts_own=False), flush=True)
    single_deals = self_play("expert", f"{rules}:deals=1", SEED)
    print("expert's own plays:", share_found(single_deals, int(count), is_experts_own=True))


if __name__ == "__main__":
    main(*sys.argv[1:])
