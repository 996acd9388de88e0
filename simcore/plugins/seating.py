"""A strategy made ready for one seat: its own parameters and memory, and the code that the engine calls."""

from typing import Any

import numpy as np

from simcore.cards.melds import Melds
from simcore.engine.state import Player
from simcore.engine.view import View
from simcore.jit.intrinsics import Closure
from simcore.plugins.parameters import Scratch
from simcore.plugins.plugin import HOOKS, Hook, decider
from simcore.plugins.strategy import Strategy
from simcore.plugins.trained_file import Tables, aligned
from simcore.rules.loading import Rules

_ACCEPTED: dict[type, Any] = {Melds: Melds, int: int | np.integer, bool: bool | np.bool_}


class DecisionError(Exception):
    """An uncompiled strategy raised the exception that is this one's cause."""

    def __init__(self, hook: str, view: View) -> None:
        self.hook, self.view = hook, view


class SeatedStrategy:
    """Owns the memory that `player` points to."""

    def __init__(self, strategy: Strategy, rules: Rules, shared: Tables | None = None) -> None:
        """`shared` arrays take the place of scratch memory of their names, and are never cleared."""
        plugin, values = strategy.plugin, strategy.values(rules)
        scratch = {name: item.blank for name, item in plugin.declared.items() if isinstance(item, Scratch)}
        # One stretch of memory, so that the engine can clear it at a stroke; each part starts on a word.
        starts = np.cumsum([0, *(-(-blank.nbytes // 8) * 8 for blank in scratch.values())])
        self._memory = aligned(np.zeros(starts[-1], np.uint8))
        for start, (name, blank) in zip(starts, scratch.items(), strict=False):
            values[name] = self._memory[start : start + blank.nbytes].view(blank.dtype).reshape(blank.shape)
        net = strategy.net_for(rules)
        values.update({**plugin.arrays, **(net.tables if net else {}), **(shared or {})})
        self.params = plugin.params_class(**values)
        self._uncompiled = Closure(
            decider(**{name: _watched(name, plugin.hooks[name]) for name in HOOKS}), self.params
        )
        self.player = Player(
            code=plugin.compile(),
            params=self.params.address,
            scratch=self._memory.ctypes.data,
            scratch_bytes=self._memory.nbytes,
        )


def _watched(name: str, hook: Hook) -> Hook:
    """The hook, with the check on its answer that compiling would have made."""

    def watched(view: View, params: Any) -> Any:
        try:
            answer = hook(view, params)
            if not isinstance(answer, _ACCEPTED[HOOKS[name]]):
                raise TypeError(f"{name} must return {HOOKS[name].__name__}, but it returned {answer!r}")
        except (Exception, SystemExit) as error:
            raise DecisionError(name, view) from error
        return answer

    return watched
