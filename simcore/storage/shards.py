"""The files in a run's `progress` folder, which hold the sums of the games played so far.

A rotation is a set of games on the same decks, in which the first strategy holds each side once. A segment is the sums
of one matchup over a range of rotations. A shard is a numbered file of segments. Only the newest shard is ever
rewritten, so saving stays quick however long the run, and damage to one file loses only its own games.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from simcore.execution.sums import COLUMNS, Sums
from simcore.storage import game_files
from simcore.storage.packing import PackedSums, pack, unpack
from simcore.system.checksums import read_checksummed, write_checksummed
from simcore.upgrades.runs import upgraded_shard

PROGRESS_FOLDER = "progress"
FORMAT = 2


@dataclass(frozen=True)
class Segment:
    """The sums of one matchup over a range of rotations."""

    key: str
    """The matchup's key. It covers all that decides the games, so they can never be counted for another matchup."""
    rotations: range
    detailed: bool
    """Whether it has every sum, and not only those for a win rate."""
    has_rows: bool
    """Whether a row for each of its games is saved too."""
    seconds: float
    content: Sums | PackedSums
    """The sums are packed as text to save memory, except while the segment is growing."""

    @property
    def sums(self) -> Sums:
        return self.content if isinstance(self.content, Sums) else unpack(self.content)

    @property
    def packed_sums(self) -> PackedSums:
        return pack(self.content, self.detailed) if isinstance(self.content, Sums) else self.content

    def packed(self) -> "Segment":
        """Return the same segment with its sums packed."""
        return replace(self, content=self.packed_sums)


class Entry(NamedTuple):
    """A segment in the open shard, with the rows of its games if they are being kept."""

    segment: Segment
    rows: tuple[game_files.Rows, ...]


@dataclass
class OpenShard:
    """The shard to which games are being added. Ctrl-C can come anywhere, so each change is a single assignment."""

    number: int
    entries: dict[tuple[str, int], Entry] = field(default_factory=dict)
    """By the matchup's key and the segment's first rotation."""
    cached: dict[str, Any] = field(default_factory=dict)
    """Other data that took play to compute."""
    renamed: dict[str, str] = field(default_factory=dict)
    """The new key of each matchup whose games are in earlier shards under another."""
    row_count: int = 0

    def write(self, run: Path) -> None:
        """Write it to a run's folder. The rows go first, so that a shard never names a missing file."""
        name = f"{self.number:06}"
        rows = [part for entry in self.entries.values() for part in entry.rows]
        content = {
            "format": FORMAT,
            "columns": COLUMNS,
            "games": game_files.write(run, name, rows) if rows else None,
            "notes": self.cached,
            "renamed": self.renamed,
            "may_replay_deals": True,
            "segments": [_as_stored(entry.segment) for entry in self.entries.values()],
        }
        write_checksummed(run / PROGRESS_FOLDER / f"{name}.json", content)


def _as_stored(segment: Segment) -> list[Any]:
    ends = [segment.rotations.start, segment.rotations.stop]
    return [segment.key, *ends, segment.detailed, segment.has_rows, segment.seconds, segment.packed_sums.text]


class StoredShard(NamedTuple):
    """What a shard's file holds."""

    segments: list[Segment]
    cached: dict[str, Any]
    renamed: dict[str, str]
    may_replay_deals: bool
    game_file: Path | None
    """The file with the rows of its games, if there is one and it is intact."""


def paths_in(run: Path) -> list[Path]:
    """Return the shards of a run, oldest first."""
    return sorted((run / PROGRESS_FOLDER).glob("[0-9]" * 6 + ".json"))


def read(run: Path, path: Path) -> StoredShard:
    """Return one of a run's shards, or raise `DamagedFile`."""
    content = upgraded_shard(read_checksummed(path, FORMAT))
    game_file = game_files.verified(run, content["games"]) if content["games"] else None
    segments = []
    for key, start, stop, detailed, had_rows, seconds, text in content["segments"]:
        has_rows = had_rows and game_file is not None
        segments.append(
            Segment(
                key, range(start, stop), detailed, has_rows, seconds, PackedSums(text, content["columns"])
            )
        )
    return StoredShard(segments, content["notes"], content["renamed"], content["may_replay_deals"], game_file)
