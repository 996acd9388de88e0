"""Run the experiments of a study in order. They share one store of games, so no matchup is played twice."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from simcore.execution.chunks import Executor
from simcore.execution.loaded_matchup import compile_all
from simcore.experiments.framework.plans import Plan
from simcore.experiments.framework.runner import Runner
from simcore.experiments.framework.running import InterruptedWithResult, open_executor, open_store, run_plan
from simcore.experiments.framework.showing import Shown
from simcore.experiments.requests import RunRequest
from simcore.messages.errors import BadInput, EnvironmentFailure, StrategyFailure
from simcore.messages.progress import current_listener
from simcore.messages.text import quote
from simcore.storage.manifest import FAILED, FINISHED, PARTIAL, PLAYING, WAITING, study_manifest, within_study
from simcore.storage.result_store import ResultStore
from simcore.storage.run_folder import RunFolder
from simcore.studies.entries import Entry
from simcore.studies.study_file import read_study


@dataclass(frozen=True, repr=False)
class Study(Shown):
    """The outcome of `run_study`."""

    title: str
    experiments: pd.DataFrame
    """A row for each experiment by its name, with the columns `experiment`, `folder`, `state` and `error`."""
    results: dict[str, Any]
    """Each experiment's result by its name, as the experiment's own function returns it."""

    @property
    def failures(self) -> dict[str, str]:
        """The error message of each experiment that failed, by its name."""
        return dict(self.experiments["error"][self.experiments["state"] == FAILED])

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the tables that a saved run holds, by name."""
        return {"experiments": self.experiments}

    def to_json(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        rows = self.experiments.reset_index().to_dict(orient="records")
        for row in rows:
            row["result"] = self.results[row["name"]].to_json() if row["name"] in self.results else None
        return {"title": self.title, "experiments": rows}

    def __repr__(self) -> str:
        return f"{self.title}\n{self.experiments}"


def study_of(title: str, rows: Sequence[dict[str, str]], results: dict[str, Any]) -> Study:
    """Return the outcome of a study, given a row for each experiment as its manifest has them."""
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
    """Run the study in a TOML file. The arguments are the options of the `run` command.

    An experiment that fails raises nothing, and the others go on: see the study's `failures`.
    """
    where = {"jobs": jobs, "cluster": cluster, "out": out, "keep_games": keep_games}
    return CheckedStudy(RunRequest.read({"path": path, "games": games, **where})).run()


class CheckedStudy:
    """A study whose whole file has been checked. Nothing is written until `run`."""

    def __init__(self, request: RunRequest, wants_partial: bool = False) -> None:
        self.request = request
        self._wants_partial = wants_partial
        self.title, self.entries = read_study(request.path, request.games)
        self.plans = {entry.slug: entry.plan_with_stand_ins() for entry in self.entries}
        self.rows = [
            {
                "name": entry.name,
                "experiment": entry.request.what,
                "folder": entry.slug,
                "state": WAITING,
                "error": "",
            }
            for entry in self.entries
        ]
        """The folder's manifest holds these same rows, so each `mark` saves their latest states."""
        out = self.request.out
        self.folder = RunFolder(out, study_manifest(self.title, self.rows)) if out else None
        self.results: dict[str, Any] = {}
        self.worst_failure: Exception | None = None
        """The failure that decides the exit code. A strategy's failure outranks bad input."""

    def prepare(self, store: ResultStore) -> None:
        """Check each experiment's folder, tell the store which games will be wanted, and compile every strategy."""
        for entry in self.entries:
            plan = self.plans[entry.slug]
            if folder := self._folder_of(entry, plan):
                folder.check()
            if plan.stopping_rule:
                for matchup in plan.matchups:
                    store.expect(matchup.key, plan.stopping_rule.looks(), plan.detailed)
        for plan in self.plans.values():
            compile_all(plan.matchups)

    def run(self) -> Study:
        """Run every experiment, and return the outcome."""
        with (
            open_executor(self.request) as executor,
            open_store(self.folder, self.request.keep_games) as store,
        ):
            self.prepare(store)
            self._save_states()
            try:
                for number, (entry, row) in enumerate(zip(self.entries, self.rows, strict=True), 1):
                    current_listener().note(f"Experiment {number} of {len(self.entries)}: {entry.name}")
                    self._run_entry(entry, row, executor, store)
                    self._save_states()
            except KeyboardInterrupt:
                raise InterruptedWithResult(study_of(self.title, self.rows, self.results)) from None
            study = study_of(self.title, self.rows, self.results)
            if self.folder:
                self.folder.finish(study)
            return study

    def _run_entry(self, entry: Entry, row: dict[str, str], executor: Executor, store: ResultStore) -> None:
        """Run one experiment, and put its state into its row."""
        try:
            for file, maker in entry.needs.items():
                if maker.name not in self.results:
                    raise BadInput(f"It needs {quote(file)}, and {quote(maker.name)} failed to make it.")
            plan = entry.plan() if entry.needs else self.plans[entry.slug]
            runner = Runner(executor, store, self.request.threads, self._wants_partial)
            self.results[entry.name] = run_plan(plan, runner, self._folder_of(entry, plan))
            row["state"] = FINISHED
        except InterruptedWithResult as stop:
            self.results[entry.name] = stop.result
            row["state"] = PARTIAL
            raise
        except EnvironmentFailure:  # A full disk or a lost cluster would fail every later experiment too.
            raise
        except (BadInput, StrategyFailure) as failure:
            row.update(state=FAILED, error=str(failure))
            current_listener().note(f"The experiment {quote(entry.name)} failed. {failure}")
            if not isinstance(self.worst_failure, StrategyFailure):
                self.worst_failure = failure

    def _folder_of(self, entry: Entry, plan: Plan[Any]) -> RunFolder | None:
        if not self.folder:
            return None
        planned = self.plans[entry.slug].manifest() if entry.needs else None
        return RunFolder(self.folder.path / entry.slug, within_study(plan.manifest(), planned))

    def _save_states(self) -> None:
        if self.folder:
            self.folder.mark(PLAYING)
