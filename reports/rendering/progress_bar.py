"""Progress on standard error: a bar in a terminal, and a line now and then in a log."""

import datetime
import math
import time

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from simcore.progress import ProgressListener
from simcore.text import printable

_LOG_SECONDS = 10


class ProgressBar(ProgressListener):
    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False, markup=False, emoji=False)
        self._bar: Progress | None = None
        self._announced: set[str] = set()
        self._label = "Playing"
        self._began = self._logged = time.monotonic()
        self._before = 0

    def compiling(self, what: str) -> None:
        self._began = self._logged = math.inf  # The time left is judged from the play after this.
        if what not in self._announced:
            note = "" if self._announced else " (only once; this takes some seconds)"
            self._announced.add(what)
            self._console.print(f"Compiling {printable(what)}{note}...", soft_wrap=True)

    def stage(self, what: str) -> None:
        self._label = printable(what)

    def note(self, text: str) -> None:
        self.close()
        self._console.print("\n".join(map(printable, text.split("\n"))), soft_wrap=True)

    def played(self, games: int, of: int) -> None:
        now = time.monotonic()
        if games == 0 or self._began == math.inf:
            self._began, self._logged, self._before = now, now, games
        elif games >= of:
            self.close()
        elif self._console.is_terminal:
            self._draw(games, of)
        elif now - self._logged >= _LOG_SECONDS:
            self._logged = now
            left = datetime.timedelta(
                seconds=round((now - self._began) * (of - games) / max(games - self._before, 1))
            )
            self._console.print(f"{self._label}: {games:,} of {of:,} games, {left} left", soft_wrap=True)

    def _draw(self, games: int, of: int) -> None:
        if self._bar is None:
            columns = (
                TextColumn("{task.description}", markup=False),
                BarColumn(),
                TaskProgressColumn(),
                TextColumn("{task.completed:,} games,"),
                TimeRemainingColumn(),
                TextColumn("left"),
            )
            self._bar = Progress(
                *columns, console=self._console, transient=True, refresh_per_second=4, redirect_stdout=False
            )
            self._bar.add_task(self._label, total=of, completed=games)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], description=self._label, completed=games, total=of)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None
