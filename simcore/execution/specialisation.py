"""Compile the engine for one matchup alone, which makes a long run faster.

The general engine reads the rules from memory and calls strategies through pointers. A specialised engine has
the rules and the parameters as constants, and the strategies compiled into it, so the optimiser can drop all
that the matchup never uses. It is made from the same source, plays the same games, and judges every move.
"""

from collections.abc import Callable, Mapping
from typing import Any

from simcore.engine.batch import play_batch
from simcore.engine.decisions import Hook, consult, decider
from simcore.engine.state import Action, Game, Table
from simcore.engine.view import View
from simcore.execution.loaded_matchup import PLAY_BATCH_ARGUMENTS, LoadedMatchup, PlayBatch, engine_key
from simcore.jit import inline
from simcore.jit.compiler import compiled_or_none, is_cached, make_caller
from simcore.jit.fingerprint import fingerprint
from simcore.jit.intrinsics import block_at
from simcore.jit.jobs import UNCACHED, Job
from simcore.system.checksums import digest

SPECIALISE_FROM_GAMES = 1_500_000
"""Specialise the engine when each thread will play at least this many games.

Below that, compiling costs more time than it saves. Both times scale with the speed of the machine.
"""

Consult = Callable[[Game, int, View], Action]


def specialised_engine(loaded: LoadedMatchup, may_compile: bool) -> PlayBatch | None:
    """Return a function to call in place of `play_batch`, on `loaded.batch` only.

    Return None in the interpreter, or if the engine is not in the cache and `may_compile` is false. A matchup with a
    playbook gets None too, since an edit to its lines must compile nothing. So does one that waits for plain Python.
    """
    if any(seated.book for seated in loaded.seated) or loaded.matchup.calls_plain_python:
        return None
    return compiled_or_none(lambda: _specialise(loaded, may_compile))


def _specialise(loaded: LoadedMatchup, may_compile: bool) -> PlayBatch | None:
    rules = loaded.game.table.rules
    lineup = loaded.matchup.lineup()
    seats_by_strategy = _seats_by_strategy(loaded)
    keeps_history = loaded.matchup.reads_history
    code_keys = [engine_key(), fingerprint(_consulter.__code__), str(keeps_history), *seats_by_strategy]
    key = digest("".join(code_keys).encode() + rules.words.tobytes())
    if any(strategy.plugin.code_key.startswith(UNCACHED) for strategy in lineup):
        key = UNCACHED + key
    if not may_compile and not is_cached(key):
        return None

    # Number the strategies, and chain them from the last to the first, so that each falls back on the next.
    chain = None
    for number, seats in reversed(list(enumerate(seats_by_strategy.values()))):
        for seat in seats:
            loaded.batch.lineup[seat].strategy_index = number
        chain = _consulter(number, lineup[seats[0]].plugin.hooks, loaded.seated[seats[0]].params, chain)
    assert chain is not None
    job = Job(
        play_batch,
        PLAY_BATCH_ARGUMENTS,
        constants={
            **rules.as_constants(),
            (Table, "keeps_history"): int(keeps_history),
            (Table, "ruled_out"): 0,
        },
        replacements={consult: chain},
        extensions=[text for strategy in lineup for text in strategy.plugin.numba_extensions],
        optimise_twice=True,
        unrolls_loops=True,
        wide=rules.hand_and_foot,
    )
    return make_caller(key, job, "the engine for this matchup")


def _seats_by_strategy(loaded: LoadedMatchup) -> dict[str, list[int]]:
    """Return the seats that can share compiled code, under a digest of that code and its constants."""
    seats: dict[str, list[int]] = {}
    for seat, strategy in enumerate(loaded.matchup.lineup()):
        params = loaded.seated[seat].params
        # Parameters that include arrays are not made constants. See `_consulter`.
        constants = b"" if params.arrays else params.words.tobytes()
        seats.setdefault(digest(strategy.plugin.code_key.encode() + constants), []).append(seat)
    return seats


def _consulter(number: int, hooks: Mapping[str, Hook], params: Any, next_in_chain: Consult | None) -> Consult:
    """Return a replacement for `consult` that asks one strategy directly.

    It does so if the seat in turn has this `number`, and else passes the question to `next_in_chain`.
    """
    decide = inline(decider(**hooks))
    if params.arrays:
        # Arrays lie at other addresses in each seat and each run, so these parameters are read from memory.
        same_class = type(params)()

        @inline
        def ask(game: Game, question: int, view: View) -> Action:
            return decide(question, view, block_at(same_class, game.players[view.seat].params))

    else:

        @inline
        def ask(game: Game, question: int, view: View) -> Action:
            return decide(question, view, params)

    if next_in_chain is None:
        return ask

    @inline
    def ask_or_pass_on(game: Game, question: int, view: View) -> Action:
        is_in_turn = game.players[view.seat].strategy_index == number
        return ask(game, question, view) if is_in_turn else next_in_chain(game, question, view)

    return ask_or_pass_on
