"""The games that have been played, as sums by matchup and stretch of rotations, and the pages that keep them.

A matchup's key covers all that decides its games, so a segment can never be counted for another matchup.
"""

import collections
import time
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from simcore.checksums import DamagedFile, read_checksummed, write_checksummed
from simcore.execution.chunks import Chunk, ChunkResult
from simcore.execution.sums import COLUMNS, Sums
from simcore.files import remove_file
from simcore.storage import game_files
from simcore.storage.packing import FORMAT_1_COLUMNS, PackedSums, pack, unpack
from simcore.text import quote

PROGRESS_FOLDER = "progress"
# Pages of format 2 name their columns.
PAGE_FORMAT = 2
SAVE_SECONDS = 2.0
# The page in use is rewritten at each save, so it is closed at about this many characters.
_PAGE_SIZE = 300_000
_ROWS_A_FILE = 250_000


@dataclass(frozen=True)
class Segment:
    key: str
    rotations: range
    detailed: bool
    has_rows: bool
    seconds: float
    content: Sums | PackedSums
    """Packed as text, except while the segment grows."""

    @property
    def sums(self) -> Sums:
        return self.content if isinstance(self.content, Sums) else unpack(self.content)

    @property
    def packed_sums(self) -> PackedSums:
        return pack(self.content, self.detailed) if isinstance(self.content, Sums) else self.content

    def packed(self) -> "Segment":
        return replace(self, content=self.packed_sums)


@dataclass
class _Page:
    """Ctrl-C can come between any two statements, so each change to a page is one assignment."""

    number: int
    entries: dict[tuple[str, int], tuple[Segment, tuple[game_files.Rows, ...]]] = field(default_factory=dict)
    notes: dict[str, Any] = field(default_factory=dict)
    rows: int = 0


class ResultStore:
    """Kept under `folder`, or with none, only in memory. The caller holds the folder's lock if it adds."""

    def __init__(self, folder: Path | None, keeps_games: bool = False) -> None:
        self.folder, self.keeps_games = folder, keeps_games
        self.wanted_in_detail: set[str] = set()
        self._cuts: dict[str, set[int]] = collections.defaultdict(set)
        self._segments: dict[str, list[Segment]] = collections.defaultdict(list)
        self._notes: dict[str, Any] = {}
        self._damaged: list[Path] = []
        self.game_files: list[Path] = []
        paths = sorted((folder / PROGRESS_FOLDER).glob("[0-9]" * 6 + ".json")) if folder else []
        for path in paths:
            self._read(path)
        self._page = _Page(int(paths[-1].stem) + 1 if paths else 1)
        self._growing: tuple[str, int] | None = None
        self._saved_at, self._is_saved = time.monotonic(), True

    def _read(self, path: Path) -> None:
        try:
            page = read_checksummed(path, PAGE_FORMAT)
        except DamagedFile:
            warnings.warn(f"{quote(path, 200)} is damaged. Its games must be played again.", stacklevel=1)
            self._damaged.append(path)
            return
        rows = game_files.verified(path.parents[1], page["games"]) if page["games"] else None
        self.game_files += [rows] if rows else []
        self._notes |= page["notes"]
        columns = page.get("columns", FORMAT_1_COLUMNS)
        for key, start, stop, detailed, has_rows, seconds, text in page["segments"]:
            content = PackedSums(text, columns)
            kept = has_rows and rows is not None
            self._segments[key].append(Segment(key, range(start, stop), detailed, kept, seconds, content))

    def tidy(self) -> None:
        """Remove what is damaged, and what a kill left half done."""
        if self.folder:
            drafts = [*(self.folder / PROGRESS_FOLDER).glob(".*.part"), *game_files.all_in(self.folder)]
            for path in {*self._damaged, *drafts} - set(self.game_files):
                remove_file(path)

    def expect(self, key: str, ends: Iterable[int], detailed: bool) -> None:
        """An experiment will ask for this matchup up to these rotations, so let what is played serve it too."""
        self._cuts[key].update(ends)
        if detailed:
            self.wanted_in_detail.add(key)

    def cuts(self, key: str) -> set[int]:
        """The rotations across which no new segment may run."""
        ends = (end for segment in self._of(key) for end in (segment.rotations.start, segment.rotations.stop))
        return {*self._cuts[key], *ends}

    def _of(self, key: str) -> list[Segment]:
        return self._segments[key] + [one for (of, _), (one, _) in self._page.entries.items() if of == key]

    def find(self, key: str, rotations: range, detailed: bool) -> tuple[list[Segment], list[range]]:
        """Segments that lie within these rotations and apart, and the stretches that they leave to play."""
        found, gaps, reached = [], [], rotations.start
        for segment in sorted(self._of(key), key=lambda one: (one.rotations.start, -one.rotations.stop)):
            start, stop = segment.rotations.start, segment.rotations.stop
            will_do = segment.detailed >= detailed and segment.has_rows >= self.keeps_games
            if will_do and reached <= start and stop <= rotations.stop:
                found.append(segment)
                gaps.append(range(reached, start))
                reached = stop
        return found, [gap for gap in (*gaps, range(reached, rotations.stop)) if gap]

    def add(self, chunk: Chunk, outcome: ChunkResult, seconds: float) -> None:
        key, page, place = chunk.matchup.key, self._page, (chunk.matchup.key, chunk.since)
        is_new = not any(one.has_rows and chunk.rotations.start in one.rotations for one in self._of(key))
        rows: tuple[game_files.Rows, ...] = (
            (game_files.Rows(chunk, outcome.rows),) if self.keeps_games and is_new else ()
        )
        segment = Segment(key, chunk.rotations, chunk.detailed, bool(rows), seconds, outcome.sums)
        if place in page.entries and place == self._growing and chunk.since != chunk.rotations.start:
            earlier, earlier_rows = page.entries[place]
            whole = range(earlier.rotations.start, chunk.rotations.stop)
            sums, rows = earlier.sums + outcome.sums, earlier_rows + rows
            segment = replace(segment, rotations=whole, seconds=earlier.seconds + seconds, content=sums)
        else:
            self._pack()
            if place in page.entries:
                page = self._turn_page()
        page.entries[place], self._growing, self._is_saved = (segment, rows), place, False
        page.rows += 0 if outcome.rows is None else len(outcome.rows)
        if time.monotonic() - self._saved_at > SAVE_SECONDS or page.rows > _ROWS_A_FILE:
            self.flush()

    def cached(self, key: str, compute: Callable[[], Any]) -> Any:
        if key not in self._notes:
            self._notes[key] = self._page.notes[key] = compute()
            self._is_saved = False
            self.flush()
        return self._notes[key]

    def _pack(self) -> None:
        if self._growing in self._page.entries:
            segment, rows = self._page.entries[self._growing]
            self._page.entries[self._growing] = segment.packed(), rows

    def flush(self) -> None:
        """Save all that was added."""
        self._write()
        size = sum(len(segment.packed_sums.text) for segment, _ in self._page.entries.values())
        if self._page.rows or size > _PAGE_SIZE:
            self._turn_page()

    def _turn_page(self) -> _Page:
        self._write()
        full, self._page = self._page, _Page(self._page.number + 1)
        for segment, _ in full.entries.values():
            self._segments[segment.key].append(segment)
        return self._page

    def _write(self) -> None:
        """The rows go first: a page that names them then never lacks them."""
        self._pack()
        if self.folder and not self._is_saved:
            name, entries = f"{self._page.number:06}", self._page.entries.values()
            rows = [part for _, parts in entries for part in parts]
            segments = [
                (
                    s.key,
                    s.rotations.start,
                    s.rotations.stop,
                    s.detailed,
                    s.has_rows,
                    s.seconds,
                    s.packed_sums.text,
                )
                for s, _ in entries
            ]
            games = game_files.write(self.folder, name, rows) if rows else None
            page = {
                "format": PAGE_FORMAT,
                "columns": COLUMNS,
                "games": games,
                "notes": self._page.notes,
                "segments": segments,
            }
            write_checksummed(self.folder / PROGRESS_FOLDER / f"{name}.json", page)
        self._saved_at, self._is_saved = time.monotonic(), True
