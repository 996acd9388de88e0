"""`Runs`: the questions and reviews that take time. Each is a saved run, which a `worker` process plays.

Questions wait their turn in one queue and reviews in another. A run that was unfinished when the server stopped goes
on when it starts again.
"""

import contextlib
import json
import os
import queue
import secrets
import shutil
import subprocess
import sys
import threading
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, cast

import filelock
from pydantic import BaseModel

from reports.content import answers
from reports.server.shelves import Shelf, now
from simcore.experiments.framework.request import Experiment
from simcore.jit import cache
from simcore.messages.errors import BadInput
from simcore.plugins.importing import HOME
from simcore.system.files import make_folder, replace_file

WAITING, RUNNING, STOPPED, FAILED, FINISHED = "waiting", "running", "stopped", "failed", "finished"
REVIEW = "review"
MOST_RUNS, MOST_WAITING = 1000, 10
_SECONDS_TO_STOP = 20


class _StoredRun(BaseModel):
    """The shape of a run's file."""

    title: str
    experiment: Literal["compare", "sweep", "variants", "tips", "odds", "guide", "lesson", "review"]
    given: dict[str, Any]
    state: Literal["waiting", "running", "stopped", "failed", "finished"]
    has_files: bool


class _Worker:
    """A `worker` process, which goes on only for as long as we hold its lock. The system frees that if we die.

    It takes a second to load its libraries, so one is started while the user is still choosing a question.
    """

    def __init__(self) -> None:
        self._lock: filelock.BaseFileLock | None = None
        python_path = os.pathsep.join(filter(None, [str(HOME), os.environ.get("PYTHONPATH")]))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "reports.server.worker"],
            env={
                **os.environ,
                "PYTHONPATH": python_path,
                "CANASTA_SIM_CACHE": str(cache.folder().absolute()),
            },
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            # Ctrl-C in the terminal is for the server, which then stops its workers. The second option is for Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
            | getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def begin(self, run: Mapping[str, Any], folder: Path) -> None:
        lock_path = folder.absolute() / f".{secrets.token_hex(8)}.lock"
        self._lock = filelock.FileLock(lock_path, thread_local=False)
        self._lock.acquire()
        task = {
            "experiment": run["experiment"],
            "given": {**run["given"], "out": "run"},
            "folder": str(folder.absolute()),
            "lock": str(lock_path),
            "rules_name": run.get("rules_name"),
            "names": run.get("names", {}),
        }
        print(json.dumps(task), file=self._process.stdin, flush=True)

    def news(self) -> Iterator[dict[str, Any]]:
        """Yield what the worker has to tell, until it ends."""
        return map(json.loads, self._process.stdout or ())

    def stop(self) -> None:
        """Tell the worker to stop, and wait until it has saved its games."""
        if self._lock is None:
            self._process.kill()
            self._process.communicate()
            return
        self._lock.release()
        try:
            self._process.wait(_SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            self._process.kill()
        with contextlib.suppress(OSError):
            Path(self._lock.lock_file).unlink()


class Runs:
    def __init__(self, home: Path) -> None:
        self._shelf = Shelf(home / "runs", "run", MOST_RUNS, _StoredRun.model_validate)
        self._lock = threading.RLock()
        self._runs = self._shelf.readable()
        self._progress: dict[str, dict[str, Any]] = {}
        self._workers: dict[str, _Worker] = {}
        self._spare: _Worker | None = None
        self._is_closing = False
        self._questions: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._reviews: queue.SimpleQueue[str] = queue.SimpleQueue()
        for identifier, run in reversed(self._runs.items()):
            if run["state"] in (WAITING, RUNNING):
                self._enqueue(identifier)
        for waiting in (self._questions, self._reviews):
            threading.Thread(target=self._work_through, args=[waiting], daemon=True).start()

    def expect_a_run(self) -> None:
        """Have a worker ready for the next run."""
        with self._lock, contextlib.suppress(OSError):
            if self._spare is None and not self._is_closing:
                self._spare = _Worker()

    def add(self, title: str, request: Experiment, files: Mapping[str, str], **more: Any) -> str:
        """Queue a run, and return its identifier. It runs in a folder with these `files`, which it may name."""
        with self._lock:
            if sum(run["state"] == WAITING for run in self._runs.values()) >= MOST_WAITING:
                raise BadInput(f"{MOST_WAITING} runs are waiting already. Let some finish, or stop them.")
            identifier = self._shelf.new_identifier()
            folder = make_folder(self._shelf.folder / identifier)
            for name, text in files.items():
                replace_file(folder / name, text.encode())
            run = {
                "title": title,
                "experiment": request.what,
                "given": request.model_dump(mode="json", exclude_unset=True),
                "asked": now(),
                "has_files": bool(files),
            }
            # If this fails, nothing is queued.
            self._shelf.write(identifier, {**run, **more, "state": WAITING})
            self._runs[identifier] = {**run, **more}
            self._enqueue(identifier)
        return identifier

    def describe(self, identifier: str) -> answers.Run:
        """Return a run with its state, and with its progress if it is running."""
        with self._lock:
            run = self._runs.get(identifier) or self._shelf.read(identifier)
            folder = {"folder": str(self.folder(identifier))} if run["has_files"] else {}
            return cast(
                answers.Run, {"id": identifier, **run, **folder, **self._progress.get(identifier, {})}
            )

    def listing(self, reviews: bool) -> list[answers.Run]:
        """Return the reviews or the questions, the newest first."""
        with self._lock:
            for identifier in set(self._shelf.identifiers()) - self._runs.keys():
                warnings.warn(f"{self._shelf.damage(identifier)} Mend it or remove it.", stacklevel=1)
            chosen = [key for key, run in self._runs.items() if (run["experiment"] == REVIEW) == reviews]
            return [self.describe(identifier) for identifier in sorted(chosen, reverse=True)]

    def folder(self, identifier: str) -> Path:
        """Return the folder of a run's files. The saved run itself is its subfolder `run`."""
        if identifier not in self._runs:
            self._shelf.read(identifier)
        return self._shelf.folder / identifier

    def note_verdict(self, identifier: str, verdict: str) -> None:
        """Let the list give a run's answer in the words in which its page does."""
        if self.describe(identifier).get("verdict") != verdict:
            self._update(identifier, verdict=verdict)

    def stop(self, identifier: str) -> None:
        """Stop a run, and wait until its games so far are saved."""
        with self._lock:
            if self.describe(identifier)["state"] in (WAITING, RUNNING):
                self._update(identifier, state=STOPPED)
            worker = self._workers.get(identifier)
        if worker:
            worker.stop()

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
            workers = [*self._workers.values(), *filter(None, [self._spare])]
        for worker in workers:
            worker.stop()

    def _enqueue(self, identifier: str) -> None:
        self._update(identifier, state=WAITING, error="", warnings=[])
        waiting = self._reviews if self._runs[identifier]["experiment"] == REVIEW else self._questions
        waiting.put(identifier)

    def _update(self, identifier: str, **changes: Any) -> None:
        """Change a run. If that cannot be saved, the run fails with the reason, so that it is not left waiting."""
        with self._lock:
            if identifier in self._runs:
                self._runs[identifier].update(changes)
                try:
                    self._shelf.write(identifier, self._runs[identifier])
                except BadInput as error:
                    self._runs[identifier].update(state=FAILED, error=str(error))

    def _work_through(self, waiting: "queue.SimpleQueue[str]") -> None:
        while True:
            identifier = waiting.get()
            try:
                self._carry_out(identifier)
            except (OSError, ValueError) as error:  # The queue must outlive a failed disk or worker.
                self._update(identifier, state=FAILED, error=f"It could not be run: {error}")

    def _carry_out(self, identifier: str) -> None:
        """Start a run's worker if the run is still waiting, and take in its news until it ends."""
        with self._lock:
            if self._is_closing or self._runs.get(identifier, {}).get("state") != WAITING:
                return
            self._update(identifier, state=RUNNING)
            if self._runs[identifier]["state"] != RUNNING:
                return
            spare, self._spare = self._spare, None
            worker = self._workers[identifier] = spare if spare and spare.is_alive else _Worker()
            worker.begin(self._runs[identifier], self.folder(identifier))
        try:
            for news in worker.news():
                if "stage" in news:
                    self._progress[identifier] = news
                else:
                    self._update(identifier, **news)
        finally:
            worker.stop()
            self._clear_away(identifier)

    def _clear_away(self, identifier: str) -> None:
        with self._lock:
            self._workers.pop(identifier, None)
            self._progress.pop(identifier, None)
            if self._runs.get(identifier, {}).get("state") == RUNNING and not self._is_closing:
                self._update(
                    identifier, state=FAILED, error="It stopped unexpectedly. Its games so far are kept."
                )
