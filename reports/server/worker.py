"""Run one experiment for the server, in a process of its own, so that it cannot hold up a game.

It reads the task as one line of JSON, and writes a line of JSON for each piece of news. When the server lets go of the
task's lock, it stops as it would for Ctrl-C, so it also stops if the server dies. Waiting for the end of its input
would be simpler, but on Windows a thread that waits there keeps the others from loading libraries.
"""

import _thread
import importlib
import json
import os
import signal
import sys
import threading
import time
import warnings
from pathlib import Path
from typing import Any

import filelock

from reports.content import results
from reports.content.plain_answers import plain_answer
from reports.server.runs import FAILED, FINISHED, REVIEW
from simcore.experiments.framework.running import plan_experiment, run_experiment
from simcore.experiments.requests import EXPERIMENTS
from simcore.messages.errors import BadInput, StrategyFailure
from simcore.messages.progress import ProgressListener, reporting_to

# A run uses every core, and gives way to a game at the table.
_NICENESS = 5
_SECONDS_BETWEEN_NEWS = 0.25
# The estimate of the time left is not given until a stage has run this long.
_SECONDS_TO_ESTIMATE = 1.0


def _tell(**news: Any) -> None:
    print(json.dumps(news), flush=True)


class _Reporter(ProgressListener):
    def __init__(self) -> None:
        self._stage = "Playing"
        self._began: tuple[float, int] | None = None
        """When the stage's speed began to be measured, and how much was done then."""
        self._last_told = 0.0

    def compiling(self, what: str, seconds: float) -> None:
        self._began = None
        _tell(
            stage="Getting ready, which this kind of question needs only once", share=None, seconds_left=None
        )

    def stage(self, what: str, unit: str = "games") -> None:
        self._stage, self._began = what, None
        _tell(stage=what, share=None, seconds_left=None)

    def played(self, games: int, total: int) -> None:
        now = time.monotonic()
        if self._began is None or games == 0:
            self._began = (now, games)
        seconds, done = now - self._began[0], games - self._began[1]
        if now - self._last_told >= _SECONDS_BETWEEN_NEWS and total:
            self._last_told = now
            seconds_left = (
                seconds * (total - games) / done if done > 0 and seconds > _SECONDS_TO_ESTIMATE else None
            )
            _tell(stage=self._stage, share=games / total, seconds_left=seconds_left)


def _stop_when_free(lock: str, stopping: threading.Event) -> None:
    with filelock.FileLock(lock).acquire(poll_interval=_SECONDS_BETWEEN_NEWS):
        stopping.set()
        _thread.interrupt_main()


def _tell_of_warnings() -> None:
    """From now on, pass this process's warnings to the page."""
    told: dict[str, None] = {}

    def tell(message: Warning | str, *details: Any, **more: Any) -> None:
        told[str(message)] = None
        _tell(warnings=list(told))

    warnings.simplefilter("ignore")
    warnings.simplefilter("default", UserWarning)
    warnings.showwarning = tell


def main() -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    importlib.import_module("matplotlib.figure")  # The report will need it, and it is slow to load.
    line = sys.stdin.readline()
    if not line:  # The server has ended with no task for us.
        return
    task = json.loads(line)
    os.chdir(task["folder"])
    _tell_of_warnings()
    stopping = threading.Event()
    try:
        # A process that is started in the background may have been told to ignore Ctrl-C.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=_stop_when_free, args=[task["lock"], stopping], daemon=True).start()
        request = EXPERIMENTS[task["experiment"]].read(task["given"])
        with reporting_to(_Reporter()):
            _tell(command=plan_experiment(request).command)
            result = run_experiment(request)
        results.write_pages(Path(task["given"]["out"]), result)
        is_review = task["experiment"] == REVIEW
        answer = (
            results.document_of(result)
            if is_review
            else plain_answer(result, task["rules_name"], task["names"])
        )
        _tell(state=FINISHED, verdict=answer.verdict)
    except (BadInput, StrategyFailure) as error:
        _tell(state=FAILED, error=str(error))
    except BaseException as error:
        # A library that is interrupted may raise an error of its own in place of the KeyboardInterrupt.
        if not (stopping.is_set() or isinstance(error, KeyboardInterrupt | BrokenPipeError)):
            raise
        # The games so far have been saved, and threads in machine code would delay an ordinary exit.
        os._exit(0)


if __name__ == "__main__":
    main()
