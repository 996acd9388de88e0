"""Compile, in the background, all that the pages will need, starting with the table under the chosen rules."""

import contextlib
import gc
import threading

import simcore
from reports import ahead
from simcore.messages.errors import BadInput
from simcore.messages.progress import ProgressListener, reporting_to
from simcore.play.sitting import Setup, Sitting
from simcore.rules.loading import Rules, preset

# The levels come in the order in which they are most likely to be wanted.
_FIRST_LEVELS, _LATER_LEVELS = ("club", "expert"), ("greedy", "master")


class WarmUp(ProgressListener):
    def __init__(self) -> None:
        self._has_compiled = False
        self._threads: dict[bool, threading.Thread] = {}
        """There is one for Canasta, and one for Hand and Foot once such rules have been chosen."""

    def start(self, chosen: Rules) -> None:
        """Get ready for these rules, unless that has been begun for their game."""
        thread = threading.Thread(target=self._run, args=[chosen], daemon=True)
        # Of two requests that come at once, `setdefault` lets only one thread in.
        if self._threads.setdefault(chosen.options.hand_and_foot, thread) is thread:
            thread.start()

    @property
    def state(self) -> str:
        """This is "compiling" while it makes machine code, "loading" if it has only had to load some, or "ready"."""
        if not any(thread.is_alive() for thread in list(self._threads.values())):
            return "ready"
        return "compiling" if self._has_compiled else "loading"

    def compiling(self, what: str, seconds: float) -> None:
        self._has_compiled = True

    def _run(self, chosen: Rules) -> None:
        # Classic rules and all others have machine code of their own. A page that needs what fails here says why.
        with reporting_to(self), contextlib.suppress(BadInput):
            for rules in (chosen, preset("classic"), preset("american")):
                _sit_down(rules, _FIRST_LEVELS)
                _ask_for_advice(rules)
                _sit_down(rules, _LATER_LEVELS)
        # The questions need more, in processes of their own.
        ahead.start(has_foot=chosen.options.hand_and_foot)
        # The libraries hold millions of objects for good. A click would else wait whenever the collector visits them.
        gc.collect()
        gc.freeze()


def _sit_down(rules: Rules, levels: tuple[str, ...]) -> None:
    for level in levels:
        Sitting.new(Setup(rules.preset, rules.changes, "", level, partner_asks=False, seed=0, began=""))


def _ask_for_advice(rules: Rules) -> None:
    position = {"rules": rules.preset, "set": rules.changes, "hand": "4 5 6 8 9 T J", "drawn": True}
    with contextlib.suppress(BadInput):  # Some rules do not allow this position.
        simcore.advise(position, rollouts=2, jobs=1)
