"""Load what `--out` saved, finished or not, as the result that the experiment or the study returned."""

import functools
import math
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from simcore.execution.sums import Sums
from simcore.experiments.compare import Comparison, comparison
from simcore.experiments.framework import measures
from simcore.experiments.framework.running import result_class
from simcore.experiments.framework.stopping import StoppingRule
from simcore.experiments.requests import EXPERIMENTS
from simcore.messages.errors import BadInput
from simcore.messages.text import quote
from simcore.rules.options import Options
from simcore.stats.intervals import Estimate
from simcore.storage.manifest import FAILED, FINISHED, PARTIAL, WAITING
from simcore.storage.run_reader import RunReader
from simcore.storage.setup import Setup
from simcore.storage.shards import Segment
from simcore.studies.study import Study, study_of
from simcore.system.checksums import DamagedFile


def load_run(folder: "str | os.PathLike[str]") -> "SavedRun":
    """Return the run that `--out` or `out=` saved in this folder."""
    return SavedRun(Path(folder).expanduser())


class SavedRun:
    """A saved experiment or study. Loading it plays nothing, and runs no code from its folder."""

    def __init__(self, folder: Path) -> None:
        self._reader = RunReader(folder)
        manifest = self._reader.manifest
        self.folder = folder
        self.setup: Setup = manifest["setup"]
        self.experiment: str = self.setup.get("experiment", "")
        self.command: str = manifest["command"]
        self.finished: bool = manifest["state"] == FINISHED
        self.rules: dict[str, dict[str, Any]] = manifest.get("rules", {})
        """Every option of each rule set, by the rule set's name."""
        self.sources = {name: plugin["sources"] for name, plugin in manifest.get("plugins", {}).items()}
        """The text of each strategy's files, by the strategy's name."""

    def __repr__(self) -> str:
        return f"<{'finished' if self.finished else 'unfinished'} {self.experiment} in {self.folder}>"

    @functools.cached_property
    def result(self) -> Any:
        """What the experiment's function returned. If it is unfinished, only a comparison or a study has a result."""
        try:
            if self.experiment == "study":
                return self._study()
            if self.finished:
                return result_class(EXPERIMENTS[self.experiment]).restore(self._reader.stored_result())
            return self._comparison_so_far() if self.experiment == "compare" else None
        except BadInput:
            raise
        except (DamagedFile, OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise BadInput(
                f"The result in {quote(self.folder, 200)} is damaged ({quote(error, 200)}). Give the command that "
                "made it again: it will play only what was lost."
            ) from None

    @functools.cached_property
    def matchups(self) -> pd.DataFrame:
        """A row for each planned matchup, with the games saved so far and the first strategy's win rate in them."""
        rows = []
        for labels in self._reader.matchups:
            sums = _total(self._reader.segments(labels["matchup"], detailed=False))
            games = sums.total("games")
            win_rate = measures.win_rate(sums) if games else Estimate(math.nan, math.nan, math.nan)
            rows.append({**labels, "games": games, **win_rate._asdict(), "win_rate": win_rate.value})
        return pd.DataFrame(rows)

    def games(self) -> pd.DataFrame:
        """Return the rows that `--keep-games` saved, one for each game. They must fit in memory."""
        return self._reader.games()

    def _comparison_so_far(self) -> Comparison | None:
        keys = [labels["matchup"] for labels in self._reader.matchups]
        found = [self._reader.segments(key, detailed=True) for key in keys]
        if len(keys) > 1:
            # The second matchup gives par, which must come from the same decks. So stop where both last ended together.
            end = max(set.intersection(*map(_ends_before_any_gap, found)))
            found = [self._reader.segments(key, detailed=True, end=end) for key in keys]
        if not found[0]:
            return None
        played = [_total(segments) for segments in found]
        seconds = sum(segment.seconds for segments in found for segment in segments)
        games = sum(sums.total("games") for sums in played)
        timing = {"play_seconds": seconds, "games_per_second": games / seconds}
        (rules,) = self.rules.values()
        stopping_rule = StoppingRule(**self._reader.stopping_rule)
        so_far = comparison(played, stopping_rule, Options(**rules), self.setup)
        return replace(so_far, setup=self.setup, command=self.command, timing=timing)

    def _study(self) -> Study:
        """Return the study. Each experiment's state is taken from its own folder, which is written first."""
        rows = [dict(row) for row in self._reader.manifest["experiments"]]
        results = {}
        for row in rows:
            if row["state"] == FAILED:
                continue
            row["state"] = WAITING
            folder = self.folder / Path(row["folder"]).name
            if not folder.is_dir():
                continue
            try:
                experiment = SavedRun(folder)
                if experiment.result is not None:
                    results[row["name"]] = experiment.result
                    row["state"] = FINISHED if experiment.finished else PARTIAL
            except BadInput as error:
                row.update(state=FAILED, error=str(error))
        return study_of(self._reader.manifest["title"], rows, results)


def _total(segments: list[Segment]) -> Sums:
    return sum((segment.sums for segment in segments), Sums())


def _ends_before_any_gap(segments: list[Segment]) -> set[int]:
    """Return each count of rotations up to which these segments hold every game."""
    ends = {0}
    for segment in segments:
        if segment.rotations.start in ends:
            ends.add(segment.rotations.stop)
    return ends
