"""`move`: what does a strategy play in this position? It is for programs that use our players as their own."""

import functools
import os
import threading
import zlib
from collections.abc import Mapping
from typing import Any

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING, Melds
from simcore.cards.packed import Cards
from simcore.engine import turn
from simcore.engine.decisions import PLAY, SHOW_SPECIAL, TAKE, consult
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.rulebook.legality import judge_play
from simcore.engine.rulebook.pile import could_take, judge_take, must_take
from simcore.engine.state import DRAW, Game, Move
from simcore.engine.view import View
from simcore.execution import failures
from simcore.execution.loaded_matchup import compiling_for_seats
from simcore.jit import Block, NativeError, Program, jit_enabled
from simcore.jit.intrinsics import clear_bytes
from simcore.messages.fields import HAS_DRAWN, HAS_NOT_DRAWN, fields_named
from simcore.notation.explanations import explain
from simcore.notation.plays import QUESTIONS, Play, keys_in_words
from simcore.notation.position.mid_turn import Decision, read_decision, rules_named
from simcore.notation.position.schema import WrittenPosition
from simcore.plugins.loading import file_named_by, load_strategy
from simcore.plugins.seating import DecisionError, SeatedStrategy
from simcore.rules.loading import Rules

_KEYS_IN_MESSAGES = {
    **{key: key for key in WrittenPosition.valid_keys()},
    **{HAS_DRAWN: "set drawn to true", HAS_NOT_DRAWN: "set drawn to false"},
}
_RULE_SETS_KEPT = 16


class _Asking(Block):
    """A decision, with room for its answer."""

    game: Game
    hand: Cards
    melds: Melds
    took: bool
    question: int
    stops_after_take: bool
    move: Move
    says_yes: bool
    fault: Fault


def _answer(asking: _Asking) -> None:
    """Put to the strategy in seat 0 the questions that the engine would, until the turn ends or a card is unknown."""
    game = asking.game
    view, take = View(game.table, asking.hand, asking.melds, asking.took), NOTHING
    clear_bytes(game.players[0].scratch, game.players[0].scratch_bytes)
    asking.move, asking.fault = DRAW, LEGAL
    if asking.question == TAKE:
        take = consult(game, TAKE, view).laid if could_take(view) else NOTHING
        asking.move = Move(take, NOTHING, NO_CARD)
        asking.fault = (
            judge_take(view, take) if take else fault(Reason.MUST_TAKE) if must_take(view) else LEGAL
        )
        if asking.fault or not take or asking.stops_after_take:
            return
        view = view.after_take(take) if view.rules.hand_and_foot else turn.take_pile(game, view, take)
    elif asking.question != PLAY:
        asking.says_yes = consult(game, asking.question, view).choice != 0
        return
    elif not view.took and turn.may_show_special(view, take) and consult(game, SHOW_SPECIAL, view).choice:
        asking.move = Move(NOTHING, NOTHING, NO_CARD, special=True)
        return
    action = consult(game, PLAY, view)
    asking.move, asking.fault = (
        Move(take, action.laid, action.choice),
        judge_play(view, action.laid, action.choice),
    )


_ANSWER = Program(_answer, "the answers to positions")


class Mover:
    """A strategy that answers positions, under whatever rules each names. Threads may share it."""

    def __init__(self, strategy: "str | os.PathLike[str]") -> None:
        self._strategy = load_strategy(strategy)
        self._lock = threading.Lock()
        self._asking = _Asking()
        self.seated_under = functools.lru_cache(_RULE_SETS_KEPT)(self._seat)
        """Given rules, this compiles all that an answer under them needs."""

    def _seat(self, rules: Rules) -> SeatedStrategy:
        with compiling_for_seats(rules, [self._strategy], [_ANSWER]):
            return SeatedStrategy(self._strategy, rules)

    def answer(self, position: Any, usual_rules: Rules) -> dict[str, Any]:
        """Return the answer to a position. It is under `usual_rules`, unless it names its own."""
        with fields_named(_KEYS_IN_MESSAGES):
            decision = read_decision(position, usual_rules)
        with self._lock:
            return self._decide(decision)

    def _decide(self, decision: Decision) -> dict[str, Any]:
        asking, view, table = self._asking, decision.view, decision.game.table
        # A strategy that uses chance gives the same answer whenever it is shown the same position.
        table.seats[0].random_key = zlib.crc32(table.words.astype("<i8").tobytes())
        decision.game.players[0] = self.seated_under(decision.rules).player
        asking.game, asking.question = decision.game, decision.question
        asking.hand, asking.melds, asking.took = view.hand, view.melds, view.took
        asking.stops_after_take = decision.take_shows_unknown_cards
        try:
            _ANSWER(asking)
        except DecisionError as error:
            raise self._failure(error.what_it_did, error.details) from None
        except NativeError as error:
            raise self._failure("raised an exception", [str(error)]) from None
        if decision.question in QUESTIONS:
            return {"yes": asking.says_yes}

        table.sides[
            0
        ].melds = view.melds  # Cards are written as additions to the melds that the position shows.
        keys = Play.of(asking.move, table).to_json()
        if asking.fault:
            rule = explain(asking.fault, decision.rules.options, view.minimum)
            raise self._failure("made an illegal move", [f"Rule:   {rule}", f"Move:   {keys_in_words(keys)}"])
        if decision.question == TAKE and not asking.move.take:
            return {"draw": True}
        return keys if "special" in keys or "take" in keys else {"meld": [], **keys}

    def _failure(self, what_it_did: str, details: list[str]) -> Exception:
        return failures.report(self._strategy.label, what_it_did, "in this position", details)


def move(
    position: Mapping[str, Any],
    strategy: "str | os.PathLike[str]" = "expert",
    rules: "str | os.PathLike[str] | Rules" = "classic",
    set: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """Return a strategy's answer to a position, such as `{"draw": True}` or `{"meld": ["KKK"], "discard": "4"}`.

    `rules` and `set` hold for a position that names no rules of its own.
    """
    name = os.fspath(strategy)
    return _mover(name, _times_of_files(name), jit_enabled()).answer(position, rules_named(rules, set))


@functools.lru_cache(maxsize=16)
def _mover(strategy: str, *_: object) -> Mover:
    return Mover(strategy)


def _times_of_files(strategy: str) -> tuple[object, ...]:
    """Return something that changes if the file of a strategy is edited."""
    path = file_named_by(strategy)
    return (path.resolve(), path.stat().st_mtime_ns) if path else ()
