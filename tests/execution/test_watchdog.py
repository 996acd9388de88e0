"""The warning about an endless loop. `test_pitfalls.py` has a plug-in that earns it."""

import time
import warnings
from types import SimpleNamespace

import pytest

from simcore.engine.state import Game
from simcore.execution import watchdog
from simcore.jit import compiler


@pytest.mark.parametrize("is_compiling", [False, True])
def test_time_spent_compiling_is_not_taken_for_an_endless_loop(monkeypatch, is_compiling):
    monkeypatch.setattr(watchdog, "time", SimpleNamespace(sleep=lambda seconds: time.sleep(seconds / 100)))

    def stand_still():
        time.sleep(1.5)

    def compile_slowly():
        with compiler._lock:
            stand_still()

    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        watchdog.supervise(compile_slowly if is_compiling else stand_still, Game(), lambda: "It is club.")
    assert bool(warned) != is_compiling
