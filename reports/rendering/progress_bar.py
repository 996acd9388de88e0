"""Show a run's progress on standard error: as a bar in a terminal, or as an occasional line in a log."""

import datetime
import time

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from simcore.messages.progress import ProgressListener
from simcore.messages.text import printable

_SECONDS_BETWEEN_LOG_LINES = 10


class ProgressBar(ProgressListener):
    """The command line's progress listener. Call `close` when the work ends, to remove the bar."""

    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False, markup=False, emoji=False)
        self._bar: Progress | None = None
        self._has_announced_compiling = False
        self._label, self._unit = "Playing", "games"
        self._restart_clock(games=0)

    def compiling(self, what: str, seconds: float) -> None:
        self._has_just_compiled = True
        wait = "a second" if seconds < 1.5 else f"{seconds:.0f} seconds"
        note = "" if self._has_announced_compiling else "; later runs will skip this"
        self._has_announced_compiling = True
        self._console.print(f"Compiling {printable(what)} (about {wait}{note})...", soft_wrap=True)

    def stage(self, what: str, unit: str = "games") -> None:
        self._label, self._unit = printable(what), unit

    def note(self, text: str) -> None:
        self.close()
        self._console.print("\n".join(map(printable, text.split("\n"))), soft_wrap=True)

    def played(self, games: int, total: int) -> None:
        if games == 0 or self._has_just_compiled:
            # Time spent compiling says nothing about how long the games will take.
            self._restart_clock(games)
        elif games >= total:
            self.close()
        elif self._console.is_terminal:
            self._update_bar(games, total)
        elif time.monotonic() - self._logged_at >= _SECONDS_BETWEEN_LOG_LINES:
            self._log_line(games, total)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def _restart_clock(self, games: int) -> None:
        """Measure the speed of play from now, when this many games have been played."""
        self._started_at = self._logged_at = time.monotonic()
        self._games_at_start = games
        self._has_just_compiled = False

    def _log_line(self, games: int, total: int) -> None:
        self._logged_at = time.monotonic()
        seconds_per_game = (self._logged_at - self._started_at) / max(games - self._games_at_start, 1)
        time_left = datetime.timedelta(seconds=round(seconds_per_game * (total - games)))
        self._console.print(
            f"{self._label}: {games:,} of {total:,} {self._unit}, {time_left} left", soft_wrap=True
        )

    def _update_bar(self, games: int, total: int) -> None:
        if self._bar is None:
            columns = (
                TextColumn("{task.description}", markup=False),
                BarColumn(),
                TaskProgressColumn(),
                TextColumn(f"{{task.completed:,}} {self._unit},"),
                TimeRemainingColumn(),
                TextColumn("left"),
            )
            self._bar = Progress(
                *columns, console=self._console, transient=True, refresh_per_second=4, redirect_stdout=False
            )
            self._bar.add_task(self._label, total=total, completed=games)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], description=self._label, completed=games, total=total)
