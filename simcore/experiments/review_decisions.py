"""The play behind `review`: grade each turn of a record on a thread of its own, and follow the chance of winning."""

import contextvars
import functools
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from simcore.analysis.candidates import decided_part
from simcore.analysis.grading import FINE, grade_decision
from simcore.analysis.measuring import Measurement
from simcore.analysis.rollout_pool import RolloutPool, Workbench, workbench_for
from simcore.analysis.win_chance import WinChance, self_play_win_chance
from simcore.checksums import digest
from simcore.execution.matchup import Matchup, derived_seed
from simcore.execution.mode import default_size
from simcore.experiments.framework.runner import Runner
from simcore.notation.position.plays import play_keys
from simcore.notation.position.recorded import positions_of_turn
from simcore.notation.records import LegalGame, RecordedTurn
from simcore.progress import current_listener
from simcore.waiting import wait_for

DECISION_COLUMNS = [
    *("deal", "turn", "seat", "kind", "played", "best", "loss", "loss_low", "loss_high", "grade", "reason"),
    "position",
]
CHANCE_COLUMNS = ["deal", "turn", "chance"]
"""A turn of 0 stands for the start of that deal. The last row is the end of the game."""
_ROLLOUTS_FOR_CHANCE = 200


def review_game(
    played: LegalGame, seats: Sequence[int], matchup: Matchup, record_key: str, runner: Runner
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the decisions of these seats, and the first seat's chances. After Ctrl-C, return those so far."""
    turns = [turn for turn in played.turns if turn.before.table.seat in seats]
    keys = [digest([record_key, matchup.key, turn.deal, turn.turn, seats[0]]) for turn in turns]
    listener = current_listener()
    decisions: list[list[Any]] = []
    chances: list[list[Any]] = []
    with workbench_for(matchup.first.members[0], matchup.rules, runner.jobs) as workbench:
        model = self_play_win_chance(matchup, workbench.threads)
        review_turn = functools.partial(_review_turn, workbench.on_calling_thread(), model, matchup, seats[0])
        started = {
            key: workbench.threads.submit(contextvars.copy_context().run, review_turn, turn)
            for key, turn in zip(keys, turns, strict=True)
            if not runner.has_cached(key)
        }
        listener.stage("Reviewing", "turns")
        try:
            for done, key in enumerate(keys):
                listener.played(done, len(keys))
                new_decisions, new_chances = runner.cached(key, lambda: wait_for(started[key]))  # noqa: B023
                decisions += new_decisions
                chances += new_chances
            listener.played(len(keys), len(keys))
        except KeyboardInterrupt:
            runner.handle_interrupt()

    between_deals = _chances_between_deals(played, model, seats[0] % matchup.sides)
    if runner.interrupted:
        between_deals = between_deals[: decisions[-1][0] if decisions else 1]
    return pd.DataFrame(decisions, columns=DECISION_COLUMNS), pd.DataFrame(
        sorted(chances + between_deals), columns=CHANCE_COLUMNS
    )


def _review_turn(
    workbench: Workbench, model: WinChance, matchup: Matchup, followed_seat: int, turn: RecordedTurn
) -> list[list[list[Any]]]:
    """Return the rows for one turn's decisions, and its row of chances if it is the followed seat's."""
    decisions, chances = [], []
    for position in positions_of_turn(turn, matchup.rules):
        pool = RolloutPool(position, workbench, derived_seed(matchup.seed, f"review {turn.deal} {turn.turn}"))
        if graded := grade_decision(pool, model, turn.move, may_go_out=not turn.refused):
            plays = (json.dumps(play_keys(move, position)) for move in (graded.played, graded.best))
            shown_position = json.dumps(None if graded.grade == FINE else position.to_json())
            where = (turn.deal, turn.turn, position.seat)
            decisions.append(
                [*where, graded.kind, *plays, *graded.loss, graded.grade, graded.reason, shown_position]
            )
        if position.seat == followed_seat and (position.drawn or turn.move.take):
            move = decided_part(turn.move, position.drawn, position.hidden_pile)
            (play,) = Measurement(pool, model).play_up_to(
                [move], default_size("rollouts", _ROLLOUTS_FOR_CHANCE)
            )
            chances.append([turn.deal, turn.turn, float(play.chance.mean())])
    return [decisions, chances]


def _chances_between_deals(played: LegalGame, model: WinChance, side: int) -> list[list[Any]]:
    deals_over = np.arange(len(played.totals))
    is_over = deals_over == deals_over[-1]
    chances = model.chance_of_winning(np.array(played.totals, float), deals_over, side, is_over)[:, 0]
    return [[deal, 0, float(chance)] for deal, chance in enumerate(chances, 1)]
