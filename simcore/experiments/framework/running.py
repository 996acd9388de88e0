"""Carries out a plan: on threads or a cluster, saved or not."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from simcore.errors import BadInput, EnvironmentFailure, StrategyFailure
from simcore.execution.chunks import Executor
from simcore.execution.cluster import connected
from simcore.execution.loaded_matchup import compile_all
from simcore.execution.threads import Threads
from simcore.experiments.framework.options import read_jobs
from simcore.experiments.framework.plans import Plan
from simcore.experiments.framework.runner import Runner
from simcore.progress import current_listener
from simcore.storage.result_files import Storable
from simcore.storage.result_store import ResultStore
from simcore.storage.run_folder import FAILED, PLAYING, RunFolder, manifest_of

Result = TypeVar("Result", bound=Storable)


class InterruptedWithResult(KeyboardInterrupt):
    """Ctrl-C, with the result so far."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


class ExecutionOptions:
    """The options that change no result."""

    def __init__(
        self,
        jobs: Any = None,
        cluster: Any = None,
        out: "str | os.PathLike[str] | None" = None,
        keep_games: bool = False,
        wants_partial: bool = False,
    ) -> None:
        if keep_games and out is None:
            raise BadInput("--keep-games needs a folder to write to. Add --out DIR.")
        self.jobs, self.cluster = read_jobs(jobs), cluster
        self.out = None if out is None else Path(out).expanduser()
        self.keep_games, self.wants_partial = keep_games, wants_partial

    def executor(self) -> contextlib.AbstractContextManager[Executor]:
        return contextlib.nullcontext(Threads(self.jobs)) if self.cluster is None else connected(self.cluster)

    @contextlib.contextmanager
    def ledger(self, folder: RunFolder | None) -> Iterator[ResultStore]:
        """The folder's games, for this process alone to add to. However the block ends, they are saved."""
        with folder.locked() if folder else contextlib.nullcontext():
            ledger = ResultStore(folder.path if folder else None, self.keep_games)
            ledger.tidy()
            try:
                yield ledger
            finally:
                ledger.flush()

    def conduct(self, plan: Plan[Result]) -> Result:
        folder = RunFolder(self.out, manifest_of(plan)) if self.out else None
        with (
            self.executor() as executor,
            self.ledger(folder) if folder else contextlib.nullcontext() as ledger,
        ):
            compile_all(plan.matchups)
            return self.carry_out(plan, executor, ledger, folder)

    def carry_out(
        self, plan: Plan[Result], executor: Executor, ledger: ResultStore | None, folder: RunFolder | None
    ) -> Result:
        runner = Runner(executor, ledger, self.jobs, self.wants_partial)
        if folder:
            folder.mark(PLAYING)
        try:
            result = plan.run(runner)
        except (StrategyFailure, BadInput) as failure:
            if folder and not isinstance(failure, EnvironmentFailure):
                folder.mark(FAILED, error=str(failure))
            raise
        if runner.interrupted:
            raise InterruptedWithResult(result)
        if ledger:
            ledger.flush()
        if runner.saved_games:
            current_listener().note(
                f"{runner.saved_games:,} of the {runner.games:,} games come from what was saved."
            )
        if folder:
            folder.finish(result)
        return result
