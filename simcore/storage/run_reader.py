"""Read the folder of `--out`, finished or not. Nothing is played, and nothing in the folder is run as code."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simcore.messages.errors import BadInput
from simcore.messages.text import quote
from simcore.storage import game_files
from simcore.storage.manifest import read_manifest
from simcore.storage.result_files import LONG_TABLES, StoredResult
from simcore.storage.result_store import ResultStore
from simcore.storage.shards import Segment
from simcore.system.checksums import DamagedFile, digest

if TYPE_CHECKING:
    import pandas as pd


class RunReader:
    """The stored parts of one run. `simcore.SavedRun` makes results from them."""

    def __init__(self, folder: Path) -> None:
        manifest = read_manifest(folder)
        if manifest is None:
            cause = "holds no saved run that can be read" if folder.is_dir() else "is not a folder"
            raise BadInput(f"{quote(folder, 200)} {cause}. Name a folder that was given to --out.")
        self.folder = folder
        self.manifest = manifest
        self.matchups: list[dict[str, Any]] = manifest.get("matchups", [])
        """The labels of each matchup that was planned, with its key under "matchup"."""

    @property
    def stopping_rule(self) -> dict[str, Any]:
        """The fields of the run's stopping rule. Only a run that lists its matchups has one."""
        return dict(self.manifest["length"])

    def stored_result(self) -> StoredResult:
        """Return the files of the finished result, or raise `DamagedFile` if one is not as it was written."""
        long_tables = {}
        for name, checksum in self.manifest.get("files", {}).items():
            path = self.folder / Path(name).name
            # Its owner may have removed a long table for the space, or saved it again from a spreadsheet.
            if path.stem not in LONG_TABLES and digest(path.read_bytes()) != checksum:
                raise DamagedFile(name)
            if path.stem in LONG_TABLES and path.is_file() and digest(path.read_bytes()) == checksum:
                long_tables[path.stem] = path
        return StoredResult(self.folder, long_tables)

    def segments(self, key: str, detailed: bool, end: int | None = None) -> list[Segment]:
        """Return the saved segments of a matchup, up to the rotation `end` or else the last that was planned."""
        rotations = range(self.stopping_rule["rotations"] if end is None else end)
        found, _ = self._store.find(key, rotations, detailed)
        return found

    def games(self) -> pd.DataFrame:
        """Return the rows of `--keep-games` for the run's matchups, or all the rows if it lists none."""
        if not self._store.game_files:
            raise BadInput(
                f"{quote(self.folder, 200)} has no rows of games. An experiment keeps them with --keep-games."
            )
        keys = [self._store.renamed.get(labels["matchup"], labels["matchup"]) for labels in self.matchups]
        if not keys and self.manifest.get("in_study"):
            experiment = self.manifest["setup"]["experiment"]
            raise BadInput(f"The games of {experiment} are among those of its study. Load that instead.")
        frame = game_files.read(self._store.game_files, self._store.renamed)
        if keys:
            frame = frame[frame["matchup"].isin(keys) & (frame["rotation"] < self.stopping_rule["rotations"])]
        return frame.reset_index(drop=True)

    @functools.cached_property
    def _store(self) -> ResultStore:
        """The games of a study's experiments are shared, so they lie in the study's own folder."""
        return ResultStore(self.folder.resolve().parent if self.manifest.get("in_study") else self.folder)
