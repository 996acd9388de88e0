"""Runs the experiments of a study, on games that they share."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from simcore.errors import BadInput, EnvironmentFailure, StrategyFailure
from simcore.execution.chunks import Executor
from simcore.execution.loaded_matchup import compile_all
from simcore.experiments.framework.plans import Plan
from simcore.experiments.framework.running import ExecutionOptions, InterruptedWithResult
from simcore.progress import current_listener
from simcore.storage.result_store import ResultStore
from simcore.storage.run_folder import FAILED, FINISHED, PLAYING, RunFolder, manifest_of
from simcore.studies.study_file import Entry, read_study
from simcore.text import quote

PARTIAL, WAITING = "partial", "waiting"


@dataclass(frozen=True, repr=False)
class Study:
    """The outcome of `run_study`."""

    title: str
    experiments: pd.DataFrame
    """By name: `experiment`, `folder`, `state` and any `error`."""
    results: dict[str, Any]
    """By name, as the experiment's own function returns it."""

    @property
    def failures(self) -> dict[str, str]:
        return dict(self.experiments["error"][self.experiments["state"] == FAILED])

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"experiments": self.experiments}

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        rows = self.experiments.reset_index().to_dict(orient="records")
        for row in rows:
            row["result"] = self.results[row["name"]].to_json() if row["name"] in self.results else None
        return {"title": self.title, "experiments": rows}

    def __repr__(self) -> str:
        return f"{self.title}\n{self.experiments}"


def study_of(title: str, rows: Sequence[dict[str, str]], results: dict[str, Any]) -> Study:
    return Study(title, pd.DataFrame(rows).set_index("name"), results)


def run_study(
    path: "str | os.PathLike[str]",
    *,
    games: int | str | None = None,
    jobs: int | str | None = None,
    cluster: Any = None,
    out: "str | os.PathLike[str] | None" = None,
    keep_games: bool = False,
) -> Study:
    """The arguments are those of `run`. An experiment that fails raises nothing: see the study's `failures`."""
    return CheckedStudy(Path(path), games, ExecutionOptions(jobs, cluster, out, keep_games)).run()


class CheckedStudy:
    """A study whose whole file has been checked. Nothing is written until `run`."""

    def __init__(self, path: Path, games: Any, means: ExecutionOptions) -> None:
        self.means = means
        self.title, self.entries = read_study(path, games)
        self.plans = {entry.slug: entry.plan(standing_in=True) for entry in self.entries}
        self.rows = [
            {
                "name": entry.name,
                "experiment": entry.command,
                "folder": entry.slug,
                "state": WAITING,
                "error": "",
            }
            for entry in self.entries
        ]
        manifest = {
            "setup": {"experiment": "study"},
            "command": "",
            "title": self.title,
            "experiments": self.rows,
        }
        self.folder = RunFolder(means.out, manifest) if means.out else None
        self.results: dict[str, Any] = {}
        self.worst_failure: Exception | None = None

    def _folder(self, entry: Entry, plan: Plan[Any]) -> RunFolder | None:
        """One that plays with a file still to be made is known by its plan with the stand-ins."""
        planned = {"planned": manifest_of(self.plans[entry.slug])} if entry.needs else {}
        return self.folder and RunFolder(
            self.folder.path / entry.slug, {**manifest_of(plan), **planned, "in_study": True}
        )

    def prepare(self, ledger: ResultStore) -> None:
        for entry in self.entries:
            plan = self.plans[entry.slug]
            if folder := self._folder(entry, plan):
                folder.check()
            for matchup in plan.matchups if plan.length else ():
                ledger.expect(matchup.key, plan.length.looks() if plan.length else (), plan.detailed)
        for plan in self.plans.values():
            compile_all(plan.matchups)

    def run(self) -> Study:
        with self.means.executor() as executor, self.means.ledger(self.folder) as ledger:
            self.prepare(ledger)
            if self.folder:
                self.folder.mark(PLAYING)
            try:
                for number, (entry, row) in enumerate(zip(self.entries, self.rows, strict=True), 1):
                    current_listener().note(f"Experiment {number} of {len(self.entries)}: {entry.name}")
                    self._run(entry, row, executor, ledger)
            except KeyboardInterrupt:
                raise InterruptedWithResult(study_of(self.title, self.rows, self.results)) from None
            study = study_of(self.title, self.rows, self.results)
            if self.folder:
                self.folder.finish(study)
            return study

    def _run(self, entry: Entry, row: dict[str, str], executor: Executor, ledger: ResultStore) -> None:
        try:
            for file, maker in entry.needs.items():
                if maker.name not in self.results:
                    raise BadInput(f"It needs {quote(file)}, and {quote(maker.name)} failed to make it.")
            plan = entry.plan() if entry.needs else self.plans[entry.slug]
            self.results[entry.name] = self.means.carry_out(plan, executor, ledger, self._folder(entry, plan))
            row["state"] = FINISHED
        except InterruptedWithResult as stop:
            self.results[entry.name], row["state"] = stop.result, PARTIAL
            raise
        except EnvironmentFailure:
            raise
        except (BadInput, StrategyFailure) as failure:
            row.update(state=FAILED, error=str(failure))
            current_listener().note(f"The experiment {quote(entry.name)} failed. {failure}")
            if not isinstance(self.worst_failure, StrategyFailure):
                self.worst_failure = failure
        if self.folder:
            self.folder.mark(PLAYING)
