"""`move`: what does a strategy play in this position? It is for programs that use our players as their own."""

import functools
import io
import os
import threading
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

from simcore.engine.decisions import TAKE
from simcore.environment.asking import ANSWER, Asking
from simcore.execution import failures
from simcore.execution.loaded_matchup import compiling_for_seats
from simcore.inputs.json_lines import numbered_lines, object_on
from simcore.jit import NativeError, jit_enabled
from simcore.messages.errors import BadInput, StrategyFailure
from simcore.messages.fields import HAS_DRAWN, HAS_NOT_DRAWN, fields_named
from simcore.notation.explanations import explain
from simcore.notation.plays import QUESTIONS, Play, keys_in_words
from simcore.notation.position.mid_turn import Decision, read_decision, rules_named
from simcore.notation.position.schema import WrittenPosition
from simcore.plugins.loading import file_named_by, load_strategy
from simcore.plugins.seating import DecisionError, SeatedStrategy
from simcore.rules.loading import Rules, load_rules
from simcore.system.files import as_json_text

_KEYS_IN_MESSAGES = {
    **{key: key for key in WrittenPosition.valid_keys()},
    **{HAS_DRAWN: "set drawn to true", HAS_NOT_DRAWN: "set drawn to false"},
}
_RULE_SETS_KEPT = 16


class Mover:
    """A strategy that answers positions, under whatever rules each names. Threads may share it."""

    def __init__(self, strategy: "str | os.PathLike[str]") -> None:
        self._strategy = load_strategy(strategy)
        self._lock = threading.Lock()
        self._asking = Asking()
        self.seated_under = functools.lru_cache(_RULE_SETS_KEPT)(self._seat)
        """Given rules, this compiles all that an answer under them needs."""

    def _seat(self, rules: Rules) -> SeatedStrategy:
        with compiling_for_seats(rules, [self._strategy], [ANSWER]):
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
        table.seats[view.seat].random_key = zlib.crc32(table.words.astype("<i8").tobytes())
        decision.game.players[view.seat] = self.seated_under(decision.rules).player
        asking.game, asking.question = decision.game, decision.question
        asking.hand, asking.melds, asking.took = view.hand, view.melds, view.took
        asking.stops_after_take = decision.take_shows_unknown_cards
        try:
            ANSWER(asking)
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


def answers_to_lines(
    stream: io.BufferedReader, strategy: str, rules: str, changes: Mapping[str, Any] | None
) -> Iterator[dict[str, Any]]:
    """Yield the answer to each line that is not blank. It is `{"error": ...}` if there can be no other."""
    mover, usual_rules = Mover(strategy), load_rules(rules, changes)
    mover.seated_under(usual_rules)
    for _, line in numbered_lines(as_json_text(stream)):
        try:
            yield mover.answer(object_on(line), usual_rules)
        except (BadInput, StrategyFailure) as error:
            yield {"error": str(error)}
        except RecursionError:
            yield {"error": "The position is nested too deeply to be read."}
