"""The play behind `review`: look into each turn of a record on a thread of its own, and gather the findings."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simcore.advice.rollout_pool import Workbench, workbench_for
from simcore.engine.game import next_first_seat, totals_of
from simcore.equity.model import Equity, self_play_equity
from simcore.equity.simulation import win_shares
from simcore.execution.matchup import Matchup
from simcore.experiments.framework.runner import Runner
from simcore.experiments.review.luck import Departure, departures_in
from simcore.experiments.review.turn import DECISION_COLUMNS, Row, TurnReview
from simcore.messages.progress import current_listener
from simcore.notation.logs import GameLog, TurnLog
from simcore.system.checksums import digest
from simcore.system.waiting import wait_for

CHANCE_COLUMNS = ["deal", "turn", "chance"]
"""A turn of 0 stands for the start of that deal. The last row is the end of the game."""


class ReviewedGame(NamedTuple):
    decisions: pd.DataFrame
    chances: pd.DataFrame
    """Those of the first seat that was reviewed."""
    departures: list[Departure]
    """Every seat's plays that differ from the reviewer's, measured for that first seat's side."""


def review_game(
    played: GameLog, seats: Sequence[int], matchup: Matchup, record_key: str, runner: Runner
) -> ReviewedGame:
    """Review these seats. After Ctrl-C, return what there is so far."""
    keys = [digest(["turn", record_key, matchup.key, turn.deal, turn.number, seats]) for turn in played.turns]
    listener = current_listener()
    decisions: list[Row] = []
    chances: list[Row] = []
    departures: list[Departure] = []
    with workbench_for(matchup.first.members[0], matchup.rules, runner.jobs) as workbench:
        equity = self_play_equity(matchup, workbench.threads)
        review_turn = functools.partial(_review_turn, workbench.on_calling_thread(), equity, matchup, seats)
        started = {
            key: workbench.threads.submit(review_turn, turn)
            for key, turn in zip(keys, played.turns, strict=True)
            if not runner.has_cached(key)
        }
        listener.stage("Reviewing", "turns")
        try:
            for done, key in enumerate(keys):
                listener.played(done, len(keys))
                found = runner.cached(key, lambda: wait_for(started[key]))  # noqa: B023
                decisions += found["decisions"]
                chances += found["chances"]
                departures += [Departure(*departure) for departure in found["departures"]]
            listener.played(len(keys), len(keys))
        except KeyboardInterrupt:
            runner.handle_interrupt()

    between_deals = _chances_between_deals(played, equity, seats[0] % matchup.sides)
    if runner.interrupted:
        between_deals = between_deals[: decisions[-1][0] if decisions else 1]
    return ReviewedGame(
        pd.DataFrame(decisions, columns=DECISION_COLUMNS),
        pd.DataFrame(sorted(chances + between_deals), columns=CHANCE_COLUMNS),
        departures,
    )


def _review_turn(
    workbench: Workbench, equity: Equity, matchup: Matchup, seats: Sequence[int], turn: TurnLog
) -> dict[str, list[Any]]:
    """Return the findings of one turn, as plain data that a saved run can keep."""
    review = TurnReview(turn, matchup, workbench, equity)
    chance = review.chance() if turn.before.table.seat == seats[0] else None
    return {
        "decisions": review.decision_rows(seats),
        "chances": [] if chance is None else [[turn.deal, turn.number, chance]],
        "departures": list(
            map(list, departures_in(turn, seats[0] % matchup.sides, matchup, workbench, equity))
        ),
    }


def _chances_between_deals(played: GameLog, equity: Equity, side: int) -> list[Row]:
    sides = played.rules.options.sides
    chances = [
        equity.chance(totals_of(deal.start), deals_over, side, next_first_seat(deal.start) % sides)
        for deals_over, deal in enumerate(played.deals)
    ]
    share_of_draw = float(win_shares(np.array([played.scores]))[0, side])
    result = share_of_draw if played.winner is None else float(played.winner == side)
    return [[deal, 0, chance] for deal, chance in enumerate([*chances, result], 1)]
