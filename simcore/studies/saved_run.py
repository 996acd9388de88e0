"""Reads the folder of `--out`, finished or not, without playing and without running any code from it."""

import functools
import os
from pathlib import Path
from typing import Any

import pandas as pd

from simcore.checksums import digest
from simcore.errors import BadInput
from simcore.execution.matchup import MAX_GAMES
from simcore.execution.sums import Sums
from simcore.experiments.compare import comparison
from simcore.experiments.framework import measures
from simcore.experiments.framework.stopping import StoppingRule
from simcore.rules.options import Options
from simcore.stats.intervals import Estimate
from simcore.storage import game_files
from simcore.storage.result_store import ResultStore, Segment
from simcore.storage.run_folder import FAILED, FINISHED, read_manifest
from simcore.studies.restoring import restore
from simcore.studies.study import PARTIAL, WAITING, Study, study_of
from simcore.text import quote


def load_run(folder: "str | os.PathLike[str]") -> "SavedRun":
    """The run that `--out` or `out=` saved here."""
    return SavedRun(Path(folder).expanduser())


class SavedRun:
    def __init__(self, folder: Path) -> None:
        manifest = read_manifest(folder)
        if manifest is None:
            cause = "holds no saved run that can be read" if folder.is_dir() else "is not a folder"
            raise BadInput(f"{quote(folder, 200)} {cause}. Name a folder that was given to --out.")
        self.folder, self._manifest = folder, manifest
        self.setup: dict[str, Any] = manifest["setup"]
        self.experiment: str = self.setup.get("experiment", "")
        self.command: str = manifest["command"]
        self.finished: bool = manifest["state"] == FINISHED
        self.rules: dict[str, dict[str, Any]] = manifest.get("rules", {})
        """Every option of each rule set."""
        self.sources = {name: plugin["sources"] for name, plugin in manifest.get("plugins", {}).items()}
        """By strategy, the text of its files."""

    def __repr__(self) -> str:
        return f"<{'finished' if self.finished else 'unfinished'} {self.experiment} in {self.folder}>"

    @functools.cached_property
    def result(self) -> Any:
        """As the experiment's function returns it. Unfinished, only a comparison or a study has one."""
        try:
            if self.experiment == "study":
                return self._study()
            if not self.finished:
                return self._comparison_so_far() if self.experiment == "compare" else None
            for name, checksum in self._manifest.get("files", {}).items():
                if digest((self.folder / Path(name).name).read_bytes()) != checksum:
                    raise ValueError(name)
            return restore(self.folder)
        except BadInput:
            raise
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise BadInput(
                f"The result in {quote(self.folder, 200)} is damaged ({quote(error, 200)}). Give the command that "
                "made it again: it will play only what was lost."
            ) from None

    @functools.cached_property
    def matchups(self) -> pd.DataFrame:
        """The games saved so far of each matchup that was planned, and the first strategy's win rate in them."""
        rows = []
        for labels in self._manifest.get("matchups", ()):
            sums = sum((segment.sums for segment in self._segments(labels["matchup"])), Sums())
            rate = measures.win_rate(sums) if sums.total("games") else Estimate(*[float("nan")] * 3)
            rows.append({**labels, "games": sums.total("games"), **rate._asdict()})
        return pd.DataFrame(rows)

    def games(self) -> pd.DataFrame:
        """The rows of `--keep-games` for its `matchups`, or all if it has none. They must fit in memory."""
        if not self._ledger.game_files:
            raise BadInput(
                f"{quote(self.folder, 200)} has no rows of games. An experiment keeps them with --keep-games."
            )
        keys = [labels["matchup"] for labels in self._manifest.get("matchups", ())]
        if not keys and self._manifest.get("in_study"):
            raise BadInput(f"The games of {self.experiment} are among those of its study. Load that instead.")
        frame = game_files.read(self._ledger.game_files)
        if keys:
            frame = frame[
                frame["matchup"].isin(keys) & (frame["rotation"] < self._manifest["length"]["rotations"])
            ]
        return frame.reset_index(drop=True)

    @functools.cached_property
    def _ledger(self) -> ResultStore:
        return ResultStore(self.folder.resolve().parent if self._manifest.get("in_study") else self.folder)

    def _segments(self, key: str, detailed: bool = False, end: int = MAX_GAMES) -> list[Segment]:
        return self._ledger.find(key, range(min(self._manifest["length"]["rotations"], end)), detailed)[0]

    def _comparison_so_far(self) -> Any:
        keys, length = (
            [labels["matchup"] for labels in self._manifest["matchups"]],
            StoppingRule(**self._manifest["length"]),
        )
        found = [self._segments(key, True) for key in keys]
        if len(keys) > 1:  # Par must come from the same decks, so stop where the two last met with no gap.
            ends = set.intersection(*(_unbroken_ends(segments) for segments in found))
            found = [self._segments(key, True, max(ends, default=0)) for key in keys]
        if not found[0]:
            return None
        played = [sum((segment.sums for segment in segments), Sums()) for segments in found]
        seconds = sum(segment.seconds for segments in found for segment in segments)
        timing = {"play_seconds": seconds, "games_per_second": played[0].total("games") * len(keys) / seconds}
        options = Options(**next(iter(self.rules.values())))
        return comparison(played, length, options, self.setup, self.command, timing)

    def _study(self) -> Study:
        rows, results = [dict(row) for row in self._manifest["experiments"]], {}
        for row in rows:
            folder = self.folder / Path(row["folder"]).name
            if row["state"] == FAILED or not folder.is_dir():
                row["state"] = FAILED if row["state"] == FAILED else WAITING
                continue
            try:
                part = SavedRun(folder)
                if part.result is not None:
                    results[row["name"]] = part.result
                row["state"] = FINISHED if part.finished else PARTIAL if part.result else WAITING
            except BadInput as error:
                row.update(state=FAILED, error=str(error))
        return study_of(self._manifest["title"], rows, results)


def _unbroken_ends(segments: list[Segment]) -> set[int]:
    ends = {0}
    for segment in segments:
        ends |= {segment.rotations.stop} if segment.rotations.start in ends else set()
    return ends
