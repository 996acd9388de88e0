"""`Lookahead`, which lets a strategy improve on the moves of its base by searching.

    BASE = "expert"

    class Params:
        lookahead = Lookahead()

    def take(view, params):
        return params.lookahead.take(view, 500)

The search starts from a copy of the view, so it cannot see a hidden card.
"""

from dataclasses import dataclass
from typing import Any

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING, Melds
from simcore.cards.packed import NO_CARDS
from simcore.engine.decisions import DISCARD_ONLY, PLAY, TAKE, consult
from simcore.engine.state import FAULT, Action, Move
from simcore.engine.view import View, copy_what_is_seen
from simcore.jit import Value
from simcore.jit.compiler import Program
from simcore.jit.intrinsics import Closure, call_at
from simcore.plugins.parameters import Helper
from simcore.plugins.strategy import Strategy
from simcore.rules.loading import Rules
from simcore.search.halving import Search, search
from simcore.search.memory import SeatedTable

WIDTH = 6
"""The number of plays that a lookahead tries."""
_SEEDS = 2**62


@dataclass(frozen=True, slots=True)
class _Request(Value):
    question: int
    """This is TAKE, PLAY or DISCARD_ONLY."""
    deals: int


@dataclass(frozen=True, slots=True)
class Searcher(Value):
    """What a hook finds under the name of a `Lookahead`. `deals` is the most that a search plays for one move."""

    _code: int
    _memory: int

    def take(self, view: View, deals: int) -> Melds:
        """Return the cards with which to take the pile, or NOTHING to draw."""
        return call_at(Action, self._code, self._memory, _Request(TAKE, deals), view).laid

    def meld(self, view: View, deals: int) -> Melds:
        """Return the cards to lay."""
        return call_at(Action, self._code, self._memory, _Request(PLAY, deals), view).laid

    def discard(self, view: View) -> int:
        """Return the discard that goes with the cards that `meld` chose, or NO_CARD if others were laid."""
        return call_at(Action, self._code, self._memory, _Request(DISCARD_ONLY, 0), view).choice


class Lookahead(Helper[Searcher]):
    """A search in which the plug-in's BASE plays every seat."""

    kind = Searcher

    def seat(self, strategy: Strategy, rules: Rules) -> tuple[Searcher, Any]:
        table = SeatedTable(strategy.without_search(rules), rules)
        memory = table.new_search()
        code = Program(_answer, "the search", wide=rules.options.hand_and_foot).address()
        return Searcher(code, memory.address), (table, Closure(_answer, memory))


def _answer(request: _Request, view: View, memory: Search) -> Action:
    """Answer a hook. One search decides a whole turn, so the later hooks of that turn read what it found."""
    if request.question == DISCARD_ONLY:
        return Action(NOTHING, memory.plan.discard if view.hand == memory.hand_after_plan else NO_CARD)
    if request.question == TAKE and view.refused:
        memory.hand_after_take = NO_CARDS
        return consult(memory.decision.game, TAKE, view)
    if request.question == TAKE:
        memory.plan = _best_move(memory, view, False, request.deals)
        memory.hand_after_take = view.after_take(memory.plan.take).hand if memory.plan.take else NO_CARDS
        return Action(memory.plan.take, 0)

    if view.refused or (view.took and view.hand != memory.hand_after_take):
        action = consult(memory.decision.game, PLAY, view)
        memory.plan = Move(NOTHING, action.laid, action.choice)
    elif not view.took:
        memory.plan = _best_move(memory, view, True, request.deals)
    memory.hand_after_take = NO_CARDS
    memory.hand_after_plan = view.hand.without(memory.plan.meld.cards)
    return Action(memory.plan.meld, memory.plan.discard)


def _best_move(memory: Search, view: View, drawn: bool, deals: int) -> Move:
    decision = memory.decision
    decision.drawn = drawn
    decision.seed = view.random_below(_SEEDS)
    copy_what_is_seen(view, decision.dealer.position)
    search(memory, WIDTH, deals)
    if decision.game.ending == FAULT:
        raise ValueError("its BASE made an illegal move in a search")
    return memory.contenders[0].move
