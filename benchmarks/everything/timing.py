"""Time the actions of one interface under one rule set."""

import contextlib
import os
import sys
import tempfile
import time

from benchmarks.everything import browser, commands, functions

INTERFACES = {"command": commands.actions, "python": functions.actions, "browser": browser.actions}


def timed_actions(interface: str, rules: str, only: str) -> dict[str, str]:
    """Return each action's three times. This must have a process of its own, which has compiled nothing."""
    cells = {}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), contextlib.ExitStack() as stack:
        os.environ.update(CANASTA_SIM_CACHE=os.path.join(folder, "cache"), CANASTA_SIM_COMPILE_AHEAD="0")
        for name, act, has_large, before in INTERFACES[interface](rules, stack):
            seconds = []
            for is_large in (False, False, True)[: 2 + has_large] if only in name else ():
                before()
                began = time.perf_counter()
                act(is_large)
                seconds.append(time.perf_counter() - began)
            if seconds:
                cells[name] = "; ".join(
                    f"{one:.{0 if one >= 10 else 1 if one >= 1 else 2}f}" for one in seconds
                )
                print(f"{rules}, {name}: {cells[name]}", file=sys.stderr, flush=True)
    return cells
