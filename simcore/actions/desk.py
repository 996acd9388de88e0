"""`Desk`: one decision, laid out where Python can read it and answer it by small actions."""

import numpy as np
from numpy.typing import NDArray

from simcore.actions.completion import Trail
from simcore.actions.draft import BLANK, Draft, ends_decision
from simcore.actions.mask import allowed_actions
from simcore.actions.observation import Sheet, observation_names, observe
from simcore.cards.melds import Melds
from simcore.cards.packed import Cards
from simcore.engine.state import Action, Game
from simcore.engine.view import View, copy_what_is_seen
from simcore.jit import Program, inline
from simcore.jit.intrinsics import popcount, trailing_zeros
from simcore.rules.options import Options

NO_QUESTION = -3
"""This is put to a seat that only watches."""


class Desk(Sheet):
    """A copy of a view, which therefore holds no hidden card, with a question and its answer."""

    game: Game
    hand: Cards
    melds: Melds
    took: bool
    question: int
    draft: Draft
    answer: Action
    trail: Trail

    @inline
    def set_out(self, question: int, view: View) -> None:
        copy_what_is_seen(view, self.game)
        self.hand, self.melds, self.took = view.hand, view.melds, view.took
        self.question, self.draft = question, BLANK

    @inline
    def as_view(self) -> View:
        return View(self.game.table, self.hand, self.melds, self.took)


def give_sheet(desk: Desk, options: Options) -> NDArray[np.float32]:
    """Return the array in which this desk's observation will be written."""
    numbers = np.zeros(len(observation_names(options)), np.float32)
    desk.numbers, desk.start = numbers, numbers.ctypes.data
    return numbers


def act_at_desk(desk: Desk, action: int) -> int:
    """Take an action, unless it is negative, and then any that are forced. Write the observation for the next choice.

    Return the set of the allowed actions, which is empty once `desk.answer` is complete.
    """
    view, allowed = desk.as_view(), 0
    while desk.question != NO_QUESTION and popcount(allowed) < 2:
        if action >= 0 and ends_decision(action):
            desk.answer = desk.draft.ended_by(action)
            return 0
        if action >= 0:
            desk.draft = desk.draft.plus(view, action)
        allowed = allowed_actions(view, desk.question, desk.draft, desk.trail)
        action = trailing_zeros(allowed)
    observe(desk, 0, view, desk.question, desk.draft)
    return allowed


ACT_AT_DESK = Program(act_at_desk, "the small actions")
