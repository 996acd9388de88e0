"""A strategy whose decisions are made by ordinary Python: `choose` for arrays, or `play` for positions.

To the engine it is a plug-in like any other. Its hooks are the ones below, which copy the view to a desk and call back
into Python. So it can play wherever a strategy can. `simcore.execution.lockstep` is a faster way for `choose`.
"""

import threading
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.actions.arrays import BadActions, Words, as_mask, checked_actions
from simcore.actions.desk import ACT_AT_DESK, Desk, give_sheet
from simcore.cards.melds import Melds
from simcore.cards.packed import NO_CARDS, Cards
from simcore.engine.decisions import ASK, DISCARD_ONLY, KEEP_THREE, PERMIT, PLAY, SHOW_SPECIAL, TAKE
from simcore.engine.state import Action
from simcore.engine.view import View
from simcore.jit import Program, Value
from simcore.jit.callbacks import Callback, call_back
from simcore.jit.intrinsics import Closure, call_at
from simcore.messages.errors import BadInput
from simcore.messages.text import quote
from simcore.notation.answers import AnswerReader
from simcore.notation.position.mid_turn import keys_at_decision
from simcore.plugins.parameters import Helper
from simcore.plugins.plugin import HOOKS, PlainFunction
from simcore.plugins.seating import DecisionError
from simcore.plugins.strategy import Strategy
from simcore.rules.loading import Rules

# A user's code need not be safe for threads, so only one such function runs at a time.
_one_at_a_time = threading.RLock()


def call(plain: PlainFunction, *arguments: Any) -> Any:
    with _one_at_a_time:
        return plain.function(*arguments)


def chosen_actions(plain: PlainFunction, observations: NDArray[np.float32], allowed: Words) -> Words:
    """Return the actions that `choose` picks for these rows, or raise `BadActions`."""
    return checked_actions(call(plain, observations, as_mask(allowed)), allowed)


class _PlayersDesk(Desk):
    callback_code: int
    callback_data: int
    hand_after_answer: Cards
    """The hand for which `answer` holds the discard."""


def _relay(question: int, view: View, desk: _PlayersDesk) -> Action:
    """Put a question to Python. Its answer to PLAY includes the discard, for which the engine asks next."""
    if question != DISCARD_ONLY or view.hand != desk.hand_after_answer:
        desk.set_out(question, view)
        call_back(desk.callback_code, desk.callback_data)
    desk.hand_after_answer = view.hand.without(desk.answer.laid.cards) if question == PLAY else NO_CARDS
    return desk.answer


RELAY = Program(_relay, "the link to plain Python")


@dataclass(frozen=True, slots=True)
class _Link(Value):
    code: int
    desk: int

    def answer(self, question: int, view: View) -> Action:
        return call_at(Action, self.code, self.desk, question, view)


class _Seat:
    """A plain function in one seat."""

    def __init__(self, plain: PlainFunction, rules: Rules) -> None:
        self._plain, self._rules = plain, rules
        self._reader = AnswerReader(rules.options)
        self._callback = Callback(self._decide)
        self.desk = _PlayersDesk(callback_code=self._callback.code, callback_data=self._callback.data.address)
        self._observation = give_sheet(self.desk, rules.options)
        self._interpreted = Closure(_relay, self.desk)

    def _decide(self) -> None:
        name = self._plain.name
        try:
            if name == "choose":
                self._choose()
            else:
                self._play()
        except DecisionError:
            raise
        except BadActions as error:
            raise DecisionError(name, self.desk.as_view(), f"It returned {error}") from None
        except (Exception, SystemExit) as error:
            raise DecisionError(name, self.desk.as_view()) from error

    def _choose(self) -> None:
        action = -1
        while allowed := ACT_AT_DESK(self.desk, action):
            action = chosen_actions(self._plain, self._observation[None].copy(), np.array([allowed])).item()

    def _play(self) -> None:
        desk, view = self.desk, self.desk.as_view()
        action = self._reader.remembered(desk.question, view)
        if action is None:
            answer = call(self._plain, keys_at_decision(self._rules, desk.game, view, desk.question))
            try:
                action = self._reader.read(answer, desk.question, view)
            except BadInput as error:
                raise DecisionError("play", view, f"It returned {quote(answer, 200)}.\n{error}") from None
        desk.answer = action


class PlainPlayer(Helper[_Link]):
    """The one declaration of such a strategy."""

    kind = _Link

    def __init__(self, plain: PlainFunction) -> None:
        self.plain = plain

    def seat(self, strategy: Strategy, rules: Rules) -> tuple[_Link, Any]:
        seat = _Seat(self.plain, rules)
        return _Link(RELAY.in_width(rules.options.hand_and_foot).address(), seat.desk.address), seat


def take(view: View, params: Any) -> Melds:
    link: _Link = params.plain_python
    return link.answer(TAKE, view).laid


def meld(view: View, params: Any) -> Melds:
    link: _Link = params.plain_python
    return link.answer(PLAY, view).laid


def discard(view: View, params: Any) -> int:
    link: _Link = params.plain_python
    return link.answer(DISCARD_ONLY, view).choice


def ask(view: View, params: Any) -> bool:
    return _says_yes(params.plain_python, ASK, view)


def permit(view: View, params: Any) -> bool:
    return _says_yes(params.plain_python, PERMIT, view)


def keep_three(view: View, params: Any) -> bool:
    return _says_yes(params.plain_python, KEEP_THREE, view)


def show_special(view: View, params: Any) -> bool:
    return _says_yes(params.plain_python, SHOW_SPECIAL, view)


def _says_yes(link: _Link, question: int, view: View) -> bool:
    return link.answer(question, view).choice != 0


PLAIN_HOOKS = {name: globals()[name] for name in HOOKS}
