"""`Runs`: the questions and reviews that take time. Each is a saved run, which a `worker` process plays.

Questions wait their turn in one queue and reviews in another. A run that was unfinished when the server stopped goes
on when it starts again.
"""

import contextlib
import json
import os
import queue
import shutil
import subprocess
import sys
import threading
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reports.server.shelves import Shelf, now
from simcore.cores import available_cores
from simcore.errors import BadInput
from simcore.files import make_folder, replace_file
from simcore.plugins.importing import HOME

WAITING, RUNNING, STOPPED, FAILED, FINISHED = "waiting", "running", "stopped", "failed", "finished"
REVIEW = "review"
MOST_RUNS, MOST_WAITING = 1000, 10
_SECONDS_TO_STOP = 20


class Runs:
    def __init__(self, home: Path) -> None:
        self._shelf = Shelf(
            home / "runs", "run", MOST_RUNS, keys=("experiment", "given", "state", "has_files")
        )
        self._lock = threading.RLock()
        self._runs = self._shelf.readable()
        self._progress: dict[str, dict[str, Any]] = {}
        self._workers: dict[str, subprocess.Popen[str]] = {}
        self._is_closing = False
        self._questions: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._reviews: queue.SimpleQueue[str] = queue.SimpleQueue()
        for identifier, run in reversed(self._runs.items()):
            if run["state"] in (WAITING, RUNNING):
                self._enqueue(identifier)
        for waiting in (self._questions, self._reviews):
            threading.Thread(target=self._work_through, args=[waiting], daemon=True).start()

    def add(
        self, title: str, experiment: str, given: Mapping[str, Any], files: Mapping[str, str], **more: Any
    ) -> str:
        """Queue a run, and return its identifier. It runs in a folder with these `files`, which `given` may name."""
        with self._lock:
            if sum(run["state"] == WAITING for run in self._runs.values()) >= MOST_WAITING:
                raise BadInput(f"{MOST_WAITING} runs are waiting already. Let some finish, or stop them.")
            identifier = self._shelf.new_identifier()
            folder = make_folder(self._shelf.folder / identifier)
            for name, text in files.items():
                replace_file(folder / name, text.encode())
            run = {
                "title": title,
                "experiment": experiment,
                "given": given,
                "asked": now(),
                "has_files": bool(files),
            }
            self._runs[identifier] = {**run, **more}
            self._enqueue(identifier)
        return identifier

    def describe(self, identifier: str) -> dict[str, Any]:
        """Return a run with its state, and with its progress if it is running."""
        with self._lock:
            run = self._runs.get(identifier) or self._shelf.read(identifier)
            folder = {"folder": str(self.folder(identifier))} if run["has_files"] else {}
            return {"id": identifier, **run, **folder, **self._progress.get(identifier, {})}

    def listing(self, reviews: bool) -> list[dict[str, Any]]:
        """Return the reviews or the questions, the newest first."""
        with self._lock:
            chosen = [key for key, run in self._runs.items() if (run["experiment"] == REVIEW) == reviews]
            return [self.describe(identifier) for identifier in sorted(chosen, reverse=True)]

    def folder(self, identifier: str) -> Path:
        """Return the folder of a run's files. The saved run itself is its subfolder `run`."""
        self._shelf.read(identifier)
        return self._shelf.folder / identifier

    def stop(self, identifier: str) -> None:
        """Stop a run, and wait until its games so far are saved."""
        with self._lock:
            if self.describe(identifier)["state"] in (WAITING, RUNNING):
                self._update(identifier, state=STOPPED)
            worker = self._workers.get(identifier)
        if worker:
            _stop(worker)

    def resume(self, identifier: str) -> None:
        with self._lock:
            if self.describe(identifier)["state"] in (STOPPED, FAILED):
                self._enqueue(identifier)

    def remove(self, identifier: str) -> None:
        self.stop(identifier)
        with self._lock:
            shutil.rmtree(self.folder(identifier), ignore_errors=True)
            self._shelf.remove(identifier)
            del self._runs[identifier]

    def close(self) -> None:
        """Stop the workers, and leave their runs marked as unfinished."""
        with self._lock:
            self._is_closing = True
            workers = list(self._workers.values())
        for worker in workers:
            _stop(worker)

    def _enqueue(self, identifier: str) -> None:
        self._update(identifier, state=WAITING, error="")
        waiting = self._reviews if self._runs[identifier]["experiment"] == REVIEW else self._questions
        waiting.put(identifier)

    def _update(self, identifier: str, **changes: Any) -> None:
        with self._lock:
            if identifier in self._runs:
                self._runs[identifier].update(changes)
                self._shelf.write(identifier, self._runs[identifier])

    def _work_through(self, waiting: "queue.SimpleQueue[str]") -> None:
        while True:
            identifier = waiting.get()
            try:
                self._carry_out(identifier)
            except (BadInput, OSError, ValueError):  # The queue must outlive a failed disk or worker.
                traceback.print_exc(limit=0)

    def _carry_out(self, identifier: str) -> None:
        """Start a run's worker if the run is still waiting, and take in its news until it ends."""
        try:
            with self._lock:
                if self._is_closing or self._runs.get(identifier, {}).get("state") != WAITING:
                    return
                self._update(identifier, state=RUNNING)
                worker = _start_worker(self._runs[identifier], self.folder(identifier))
                self._workers[identifier] = worker
            with worker:
                for news in map(json.loads, worker.stdout or ()):
                    if "stage" in news:
                        self._progress[identifier] = news
                    else:
                        self._update(identifier, **news)
        finally:
            self._clear_away(identifier)

    def _clear_away(self, identifier: str) -> None:
        with self._lock:
            self._workers.pop(identifier, None)
            self._progress.pop(identifier, None)
            if self._runs.get(identifier, {}).get("state") == RUNNING and not self._is_closing:
                self._update(
                    identifier, state=FAILED, error="It stopped unexpectedly. Its games so far are kept."
                )


def _start_worker(run: Mapping[str, Any], folder: Path) -> "subprocess.Popen[str]":
    # A question leaves one core for the table. A review has someone waiting for it.
    jobs = available_cores() if run["experiment"] == REVIEW else max(available_cores() - 1, 1)
    worker = subprocess.Popen(
        [sys.executable, "-W", "ignore", "-m", "reports.server.worker"],
        cwd=folder,
        env={
            **os.environ,
            "PYTHONPATH": os.pathsep.join(filter(None, [str(HOME), os.environ.get("PYTHONPATH")])),
        },
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        # Ctrl-C in the terminal is for the server, which then stops its workers. The second option is for Windows.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    task = {"experiment": run["experiment"], "given": {**run["given"], "out": "run", "jobs": jobs}}
    print(json.dumps(task), file=worker.stdin, flush=True)
    return worker


def _stop(worker: "subprocess.Popen[str]") -> None:
    assert worker.stdin
    with contextlib.suppress(OSError):
        worker.stdin.close()
    try:
        worker.wait(_SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        worker.kill()
