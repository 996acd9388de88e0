"""Make a strategy ready for one seat: its parameter values, its scratch memory, and the code to call."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.cards.melds import Melds
from simcore.engine.decisions import Hook, decider
from simcore.engine.state import Player
from simcore.engine.view import View
from simcore.jit.alignment import aligned
from simcore.jit.intrinsics import Closure
from simcore.jit.width import limits_of_width
from simcore.playbooks.assembling import new_book
from simcore.playbooks.book import Book
from simcore.playbooks.player import BOOK_PLAYER, follow_book
from simcore.plugins.parameters import Helper, Scratch
from simcore.plugins.plugin import HOOKS
from simcore.plugins.strategy import Strategy
from simcore.plugins.tracebacks import describe_exception
from simcore.plugins.trained_file import Tables
from simcore.rules.loading import Rules

_WORD_BYTES = 8
# The classes that the interpreter accepts from a hook, for each type that it should return.
_ACCEPTED_ANSWERS: dict[type, Any] = {Melds: Melds, int: int | np.integer, bool: bool | np.bool_}


class DecisionError(Exception):
    """A function of a strategy failed in the interpreter. If it raised an exception, that is the `__cause__`."""

    def __init__(self, hook: str, view: View, bad_answer: str = "") -> None:
        super().__init__(bad_answer)
        self.view = view
        self.what_it_did = (
            f"gave a bad answer from {hook}" if bad_answer else f"raised an exception in {hook}"
        )
        self.bad_answer = bad_answer

    @property
    def details(self) -> list[str]:
        """Lines that say what was wrong."""
        return (self.bad_answer or describe_exception(self.__cause__ or self)).splitlines()


class SeatedStrategy:
    """A strategy in one seat. `player` is what the engine takes, and `params` is what the hooks are handed.

    If the strategy has lines, the engine calls the player of playbooks, and that calls the hooks.

    `player` holds raw addresses of memory that this object owns, so keep this object for as long as it plays.
    """

    def __init__(self, strategy: Strategy, rules: Rules, shared: Tables | None = None) -> None:
        """`shared` arrays take the place of the scratch memory of the same names, and are never cleared."""
        plugin = strategy.plugin
        blanks = {name: item.blank for name, item in plugin.declared.items() if isinstance(item, Scratch)}
        self._scratch_memory, scratch_arrays = _allocate_together(blanks)

        fields = {**strategy.values(rules), **scratch_arrays, **plugin.arrays}
        if net := strategy.net_for(rules):
            fields.update(net.tables)
        self._helpers = {
            name: item.seat(strategy, rules)
            for name, item in plugin.declared.items()
            if isinstance(item, Helper)
        }
        fields.update({name: value for name, (value, _) in self._helpers.items()})
        if shared:
            fields.update(shared)
        self.params = plugin.params_class(
            **{name: fields[name] for name in plugin.params_class.layout if name in fields}
        )

        # The engine calls a strategy by an address. In the interpreter there is no machine code to point to, so
        # `Closure` registers the Python function under the address of `params`, where the call will look for it.
        checked_hooks = {name: _checked(name, plugin.hooks[name]) for name in HOOKS}
        self._interpreted = Closure(decider(**checked_hooks), self.params)
        self.player = Player(
            code=plugin.compile(rules.options),
            params=self.params.address,
            scratch=self._scratch_memory.ctypes.data,
            scratch_bytes=self._scratch_memory.nbytes,
        )
        self.book: Book | None = None
        if lines := strategy.lines(rules):
            self.book = new_book(lines, strategy.line_values(rules), self.player)
            self._interpreted_book = Closure(follow_book, self.book)
            self.player.code, self.player.params = (
                BOOK_PLAYER.in_width(rules.options.hand_and_foot).address(),
                self.book.address,
            )


def _allocate_together(blanks: Mapping[str, NDArray[Any]]) -> tuple[NDArray[Any], Tables]:
    """Return one block of zeroed memory, and arrays in it with the names, shapes and types of `blanks`.

    The engine can then clear them all at once when a game starts. Each array starts on a whole word.
    """
    starts = {}
    size = 0
    for name, blank in blanks.items():
        starts[name] = size
        words = (blank.nbytes + _WORD_BYTES - 1) // _WORD_BYTES
        size += words * _WORD_BYTES
    memory = aligned(np.zeros(size, np.uint8))
    arrays = {
        name: memory[starts[name] : starts[name] + blank.nbytes].view(blank.dtype).reshape(blank.shape)
        for name, blank in blanks.items()
    }
    return memory, arrays


def _checked(name: str, hook: Hook) -> Hook:
    """Return the hook wrapped for the interpreter, so that any failure raises `DecisionError`.

    The wrapper also checks the type of the answer, as compiling would have done.
    """
    returns = HOOKS[name]

    def checked(view: View, params: Any) -> Any:
        try:
            with limits_of_width(view.rules.hand_and_foot):
                answer = hook(view, params)
            if not isinstance(answer, _ACCEPTED_ANSWERS[returns]):
                raise TypeError(f"{name} must return {returns.__name__}, but it returned {answer!r}")
        except DecisionError:
            raise
        except (Exception, SystemExit) as error:
            raise DecisionError(name, view) from error
        return answer

    return checked
