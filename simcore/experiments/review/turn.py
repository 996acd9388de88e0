"""Grade all that the reviewed seats decided in one turn: the play itself, and the questions that take a yes or a no."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from simcore.advice.grading import FINE, Cost, grade_play, grade_reply
from simcore.advice.measuring import Measurement
from simcore.advice.rollout_pool import RolloutPool, Workbench
from simcore.cards.melds import NOTHING
from simcore.engine.rulebook.special_hands import may_keep_three
from simcore.engine.solvers.going_out import going_out
from simcore.engine.state import CONCEALED, DRAW, WENT_OUT, Move, Phase
from simcore.engine.stepper import pending_view
from simcore.engine.turn import may_ask
from simcore.engine.view import view_of
from simcore.equity.model import Equity
from simcore.execution.matchup import Matchup, derived_seed
from simcore.execution.mode import default_size
from simcore.notation.logs import TurnLog
from simcore.notation.plays import QUESTIONS, Play, Reply
from simcore.notation.position.position import Position
from simcore.notation.position.recorded import (
    before_last_step,
    pauses_of_turn,
    position_in,
    position_of_partner,
    positions_of_turn,
)

DECISION_COLUMNS = [
    *("deal", "turn", "seat", "kind", "played", "best", "loss", "loss_low", "loss_high", "grade", "reason"),
    *("points_lost", "by_points", "position"),
]
Row = list[Any]
_ROLLOUTS_FOR_CHANCE = 256


@dataclass(frozen=True)
class TurnReview:
    """One turn of a record, and what is needed to judge it. The matchup is the reviewer's against itself."""

    turn: TurnLog
    matchup: Matchup
    workbench: Workbench
    equity: Equity

    def decision_rows(self, seats: Collection[int]) -> list[Row]:
        """Return a row of DECISION_COLUMNS for each decision that one of these seats made, in order."""
        view = view_of(self.turn.before)
        rows = [*self._keeping_three(), *self._plays(), *self._asking()] if view.seat in seats else []
        return [*rows, *self._answering()] if view.partner in seats else rows

    def chance(self) -> float | None:
        """Return the player's chance of winning after his play, as far as he could tell. It is None if he had none."""
        for position in positions_of_turn(self.turn, self.matchup.rules):
            if (move := position.played) and (position.drawn or move.take):
                rollouts = default_size("rollouts", _ROLLOUTS_FOR_CHANCE)
                (play,) = Measurement(self._pool(position), self.equity).play_up_to([move], rollouts)
                return float(play.chance.mean())
        return None

    def _plays(self) -> Iterator[Row]:
        turn = self.turn
        for game, drawn, move in pauses_of_turn(turn):
            position = position_in(game, self.matchup.rules, drawn, move)
            pool = self._pool(position)
            if turn.asked and not turn.refused:  # Going out is less of a risk for a player who asks first.
                pool = pool.replying(Reply(Phase.ASK, True))
            for kind, played, best, cost in grade_play(pool, self.equity, move, may_go_out=not turn.refused):
                yield self._row(position, kind, played, best, cost)

    def _keeping_three(self) -> Iterator[Row]:
        view, kept = view_of(self.turn.before), self.turn.move.keep_three
        if may_keep_three(view) and (kept or view.hand.only(view.rules.bonus_threes)):
            position = position_in(self.turn.before, self.matchup.rules, drawn=False)
            yield self._reply_row(position, Reply(Phase.KEEP_THREE, kept))

    def _asking(self) -> Iterator[Row]:
        if not self.matchup.rules.options.must_ask and (move := self._going_out_move()) is not None:
            *_, position = positions_of_turn(self.turn, self.matchup.rules)
            yield self._reply_row(position, Reply(Phase.ASK, self.turn.asked), move)

    def _answering(self) -> Iterator[Row]:
        if self.turn.asked and self._going_out_move() is not None:
            position = position_of_partner(self.turn, self.matchup.rules)
            yield self._reply_row(position, Reply(Phase.PERMIT, not self.turn.refused))

    def _going_out_move(self) -> Move | None:
        """Return the play with which the player went out or wanted to, if he was free to ask before making it."""
        turn = self.turn
        went_out = turn.after.ending in (WENT_OUT, CONCEALED)
        if not went_out and (not turn.refused or turn.move.passes):
            return None
        view = pending_view(before_last_step(turn))
        if not may_ask(view):
            return None
        if went_out:
            return Move(NOTHING, turn.move.foot_meld, turn.move.discard) if turn.walked else turn.move
        out = going_out(view)  # A record does not say what he would have laid.
        return (
            Move(NOTHING if turn.walked else turn.move.take, out, view.after(out).hand.kinds.lowest)
            if out
            else None
        )

    def _reply_row(self, position: Position, reply: Reply, move: Move = DRAW) -> Row:
        cost = grade_reply(self._pool(position), self.equity, reply, move)
        best = reply if cost == Cost() else reply.opposite
        return self._row(position, QUESTIONS[reply.question].kind, reply, best, cost)

    def _pool(self, position: Position) -> RolloutPool:
        seed = derived_seed(self.matchup.seed, f"review {self.turn.deal} {self.turn.number}")
        return RolloutPool(position, self.workbench, seed)

    def _row(
        self, position: Position, kind: str, played: Play | Reply, best: Play | Reply, cost: Cost
    ) -> Row:
        loss, grade, *details = cost
        shown_position = None if grade == FINE else position.to_json()
        where = (self.turn.deal, self.turn.number, position.seat)
        return [
            *where,
            kind,
            json.dumps(played.to_json()),
            json.dumps(best.to_json()),
            *loss,
            grade,
            *details,
            json.dumps(shown_position),
        ]
