"""The engine compiled for one matchup: its rules and parameters as constants, and its strategies built in.

It is the same source as the general engine, plays the same games, and judges every move.
"""

import functools
from collections.abc import Callable
from typing import Any

from simcore.checksums import digest
from simcore.engine.batch import Batch, play_batch
from simcore.engine.decisions import Answer, consult
from simcore.engine.state import Game, Table
from simcore.engine.view import View
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.jit import inline
from simcore.jit.compiler import UNCACHED, compiled_or_none, is_cached, key_of, native_call
from simcore.jit.fingerprint import fingerprint
from simcore.jit.intrinsics import block_at
from simcore.jit.jobs import Bindings
from simcore.plugins.plugin import decider
from simcore.plugins.seating import SeatedStrategy

SPECIALISE_FROM_GAMES = 1_500_000
"""The games a thread from which the time saved passes the time to compile. Both scale with the machine."""
Consult = Callable[[Game, int, View], Answer]


def specialised_engine(venue: LoadedMatchup, may_compile: bool) -> Callable[[Batch, int, int], int] | None:
    """What to call in place of `play_batch` for this venue. None if it would have to be compiled, and may not."""
    return compiled_or_none(lambda: _specialise(venue, may_compile))


def _specialise(venue: LoadedMatchup, may_compile: bool) -> Callable[[Batch, int, int], int] | None:
    rules = venue.game.table.rules
    seats: dict[str, list[int]] = {}
    for index, (strategy, seated) in enumerate(zip(venue.matchup.lineup(), venue.seated, strict=True)):
        values = b"" if seated.params.arrays else seated.params.words.tobytes()
        seats.setdefault(digest(strategy.plugin.code_key.encode() + values), []).append(index)
    key = digest("".join([_own_key(), *seats]).encode() + rules.words.tobytes())
    if any(strategy.plugin.code_key.startswith(UNCACHED) for strategy in venue.matchup.lineup()):
        key = UNCACHED + key
    if not may_compile and not is_cached(key):
        return None
    asks = None
    for number, indices in reversed(list(enumerate(seats.values()))):
        for index in indices:
            venue.batch.lineup[index].number = number
        asks = _asks(number, venue.matchup.lineup()[indices[0]].plugin.hooks, venue.seated[indices[0]], asks)
    bindings: Bindings = {consult: asks, (Table, "rules"): rules}
    return native_call(play_batch, (Batch, int, int), "the engine for this matchup", key, bindings)


@functools.cache
def _own_key() -> str:
    return key_of(play_batch, (Batch, int, int)) + fingerprint(_asks.__code__)


def _asks(number: int, hooks: Any, seated: SeatedStrategy, otherwise: Consult | None) -> Consult:
    """Asks this strategy if it is in turn, and else the next in the chain."""
    decide, params = inline(decider(**hooks)), seated.params
    if params.arrays:
        blank = type(params)()

        @inline
        def own(game: Game, question: int, view: View) -> Answer:
            return decide(question, view, block_at(blank, game.players[view.seat].params))

    else:

        @inline
        def own(game: Game, question: int, view: View) -> Answer:
            return decide(question, view, params)

    if otherwise is None:
        return own

    @inline
    def either(game: Game, question: int, view: View) -> Answer:
        is_own = game.players[view.seat].number == number
        return own(game, question, view) if is_own else otherwise(game, question, view)

    return either
