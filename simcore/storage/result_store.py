"""The games that have been played, so that none is played twice. `shards` explains segments and shards."""

import collections
import time
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from simcore.execution.chunks import Chunk, ChunkResult
from simcore.messages.text import quote
from simcore.storage import game_files, shards
from simcore.storage.shards import PROGRESS_FOLDER, Entry, OpenShard, Segment
from simcore.system.checksums import DamagedFile
from simcore.system.files import remove_file

SAVE_SECONDS = 2.0
# The open shard is rewritten at each save, so it is closed once it has about this many characters.
_MAX_SHARD_SIZE = 300_000
_MAX_ROWS_IN_FILE = 250_000


class ResultStore:
    """The segments of every matchup of a run, kept under `folder` or, if that is None, only in memory.

    A caller that adds games must hold the folder's lock. With `keeps_games`, a row for each game is saved too.
    """

    def __init__(self, folder: Path | None, keeps_games: bool = False) -> None:
        self.folder = folder
        self.keeps_games = keeps_games
        self.game_files: list[Path] = []
        self.wanted_in_detail: set[str] = set()
        """The keys of the matchups for which some experiment will want every sum."""
        self._expected_ends: dict[str, set[int]] = collections.defaultdict(set)
        self._closed_segments: dict[str, list[Segment]] = collections.defaultdict(list)
        self._cached: dict[str, Any] = {}
        self.renamed: dict[str, str] = {}
        """The present key of each matchup that has had another."""
        self.counts_whole_games = False
        """Whether the run was begun by a release that measured nothing deal by deal."""
        self._damaged: list[Path] = []
        last_number = self._read_shards(folder) if folder else 0
        self._shard = OpenShard(last_number + 1)
        self._growing: tuple[str, int] | None = None
        """The entry of the open shard that the last chunk was added to."""
        self._saved_at = time.monotonic()
        self._is_saved = True

    def find(self, key: str, rotations: range, detailed: bool) -> tuple[list[Segment], list[range]]:
        """Return segments within these rotations that do not overlap, and the ranges that they leave to be played."""
        found = []
        gaps = []
        reached = rotations.start
        longest_first = sorted(
            self._segments(key), key=lambda one: (one.rotations.start, -one.rotations.stop)
        )
        for segment in longest_first:
            lacks_sums = detailed and not segment.detailed
            lacks_rows = self.keeps_games and not segment.has_rows
            fits = reached <= segment.rotations.start and segment.rotations.stop <= rotations.stop
            if fits and not lacks_sums and not lacks_rows:
                found.append(segment)
                gaps.append(range(reached, segment.rotations.start))
                reached = segment.rotations.stop
        gaps.append(range(reached, rotations.stop))
        return found, [gap for gap in gaps if gap]

    def shortest_segment(self, key: str) -> Segment | None:
        """Return the segment of a matchup that has the fewest games, if it has any."""
        return min(self._segments(key), key=lambda segment: len(segment.rotations), default=None)

    def expect(self, key: str, ends: Iterable[int], detailed: bool) -> None:
        """Note where a later experiment will stop in this matchup, so that earlier play can serve it too."""
        self._expected_ends[key].update(ends)
        if detailed:
            self.wanted_in_detail.add(key)

    def boundaries(self, key: str) -> set[int]:
        """Return the rotations that no new segment of this matchup may cross, since a segment cannot be split."""
        ends = {
            end
            for segment in self._segments(key)
            for end in (segment.rotations.start, segment.rotations.stop)
        }
        return ends | self._expected_ends[key]

    def add(self, chunk: Chunk, result: ChunkResult, seconds: float) -> None:
        """Add the games of a chunk, and save if that is due. Chunks of the same range are joined into one segment."""
        key = chunk.matchup.key
        place = (key, chunk.request_start)
        has_rows_already = any(
            one.has_rows and chunk.rotations.start in one.rotations for one in self._segments(key)
        )
        rows = (game_files.Rows(chunk, result.rows),) if self.keeps_games and not has_rows_already else ()
        entry = Entry(Segment(key, chunk.rotations, chunk.detailed, bool(rows), seconds, result.sums), rows)

        continues_last = place == self._growing and chunk.request_start != chunk.rotations.start
        if continues_last and place in self._shard.entries:
            entry = _joined(self._shard.entries[place], entry)
        else:
            self._pack_growing_segment()
            if place in self._shard.entries:
                self._close_shard()
        self._is_saved = False
        self._shard.entries[place] = entry
        self._growing = place
        if result.rows is not None:
            self._shard.row_count += len(result.rows)
        if time.monotonic() - self._saved_at > SAVE_SECONDS or self._shard.row_count > _MAX_ROWS_IN_FILE:
            self.flush()

    def cached(self, key: str, compute: Callable[[], Any]) -> Any:
        """Return the plain data that is saved under this key. If there is none, compute it and save it."""
        if key not in self._cached:
            self._cached[key] = self._shard.cached[key] = compute()
            self._is_saved = False
            self.flush()
        return self._cached[key]

    def rename(self, new_keys: Mapping[str, str]) -> None:
        """From now on, let the games that are saved under some keys count for others."""
        self._shard.renamed |= new_keys
        self._take_in(new_keys)
        self._is_saved = False
        self.flush()

    def _take_in(self, new_keys: Mapping[str, str]) -> None:
        self.renamed |= new_keys
        for old, new in new_keys.items():
            self._closed_segments[new] += self._closed_segments.pop(old, [])

    def has_cached(self, key: str) -> bool:
        return key in self._cached

    def artifact_path(self, name: str) -> Path | None:
        """Return a place for a file of an experiment's own, or None if the store is only in memory."""
        return self.folder / PROGRESS_FOLDER / name if self.folder else None

    def flush(self) -> None:
        """Save all that has been added."""
        self._write()
        size = sum(len(entry.segment.packed_sums.text) for entry in self._shard.entries.values())
        size += len(str(self._shard.cached))
        # Rows are too large to write twice, so a shard that has any is closed at once.
        if self._shard.row_count or size > _MAX_SHARD_SIZE:
            self._close_shard()

    def remove_debris(self) -> None:
        """Remove the shards that are damaged, and the files that a killed run left half written."""
        if self.folder:
            drafts = (self.folder / PROGRESS_FOLDER).glob(".*.part")
            unused_game_files = set(game_files.all_in(self.folder)) - set(self.game_files)
            for path in (*self._damaged, *drafts, *unused_game_files):
                remove_file(path)

    def _read_shards(self, folder: Path) -> int:
        """Take in every shard of a run, and return the number of the last."""
        paths = shards.paths_in(folder)
        for path in paths:
            try:
                shard = shards.read(folder, path)
            except DamagedFile:
                warnings.warn(f"{quote(path, 200)} is damaged. Its games must be played again.", stacklevel=1)
                self._damaged.append(path)
                continue
            self._cached |= shard.cached
            self.counts_whole_games |= not shard.may_replay_deals
            self._take_in(shard.renamed)
            if shard.game_file:
                self.game_files.append(shard.game_file)
            for segment in shard.segments:
                self._closed_segments[segment.key].append(segment)
        return int(paths[-1].stem) if paths else 0

    def _segments(self, key: str) -> list[Segment]:
        key = self.renamed.get(key, key)
        in_open_shard = [entry.segment for entry in self._shard.entries.values() if entry.segment.key == key]
        return self._closed_segments[key] + in_open_shard

    def _pack_growing_segment(self) -> None:
        if self._growing in self._shard.entries:
            segment, rows = self._shard.entries[self._growing]
            self._shard.entries[self._growing] = Entry(segment.packed(), rows)

    def _close_shard(self) -> None:
        self._write()
        closed = self._shard
        self._shard = OpenShard(closed.number + 1)
        for segment, _ in closed.entries.values():
            self._closed_segments[segment.key].append(segment)

    def _write(self) -> None:
        self._pack_growing_segment()
        if self.folder and not self._is_saved:
            self._shard.write(self.folder)
        self._saved_at = time.monotonic()
        self._is_saved = True


def _joined(earlier: Entry, later: Entry) -> Entry:
    """Return one entry for two whose rotations follow each other."""
    segment = replace(
        later.segment,
        rotations=range(earlier.segment.rotations.start, later.segment.rotations.stop),
        seconds=earlier.segment.seconds + later.segment.seconds,
        content=earlier.segment.sums + later.segment.sums,
    )
    return Entry(segment, earlier.rows + later.rows)
