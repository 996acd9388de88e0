"""Take an experiment from what the user gave to its result: read it, plan it, play it and save it."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from simcore.execution.chunks import Executor
from simcore.execution.cluster import connected
from simcore.execution.loaded_matchup import compile_all
from simcore.execution.threads import Threads
from simcore.experiments.framework.catalogue import JOBS
from simcore.experiments.framework.description import Argument, Experiment
from simcore.experiments.framework.options import ExecutionOptions, ExperimentOptions
from simcore.experiments.framework.plans import Plan
from simcore.experiments.framework.reading import read_arguments
from simcore.experiments.framework.runner import Runner
from simcore.jit.compiler import code_unchanged
from simcore.messages.errors import BadInput, EnvironmentFailure, StrategyFailure
from simcore.messages.progress import current_listener
from simcore.plugins.strategy import Strategy, Team
from simcore.storage.manifest import FAILED, PLAYING
from simcore.storage.result_files import Storable
from simcore.storage.result_store import ResultStore
from simcore.storage.run_folder import RunFolder

Result = TypeVar("Result", bound=Storable)
GAMES_OF_A_SEARCHER = 100
"""The default number of games where a strategy searches, and so takes seconds for each."""


class InterruptedWithResult(KeyboardInterrupt):
    """Ctrl-C has stopped the work, and `result` is what there was by then."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


def run_experiment(
    experiment: Experiment, given: Mapping[str, Any], /, wants_partial: bool = False, **more: Any
) -> Any:
    """Run an experiment and return its result.

    `given` holds the user's values by the names in the experiment's description. `more` goes to its `plan` function
    as it is. With `wants_partial`, Ctrl-C raises `InterruptedWithResult`.
    """
    execution = ExecutionOptions(
        **read_arguments(experiment.execution_options, given), wants_partial=wants_partial
    )
    plan = plan_experiment(experiment, given, **more)
    folder = RunFolder(execution.out, plan.manifest()) if execution.out else None
    with contextlib.ExitStack() as stack:
        executor = stack.enter_context(open_executor(execution))
        store = stack.enter_context(open_store(folder, execution.keep_games)) if folder else None
        stack.enter_context(code_unchanged())
        compile_all(plan.matchups, plan.programs)
        return run_plan(plan, Runner(executor, store, execution.jobs, execution.wants_partial), folder)


def plan_experiment(experiment: Experiment, given: Mapping[str, Any], /, **more: Any) -> Plan[Any]:
    """Check what the user gave, and return the experiment's plan."""
    options = read_options(experiment.options, given)
    arguments = read_arguments(experiment.arguments, given)
    if options.games is None and _includes_searcher(list(arguments.values())):
        options = replace(options, games=max(GAMES_OF_A_SEARCHER, experiment.fewest_games))
    plan: Plan[Any] = experiment.module.plan(options, **arguments, **more)
    return plan


def _includes_searcher(argument: Any) -> bool:
    """Return whether an argument is, or holds, a strategy that searches."""
    if isinstance(argument, Team | list):
        return any(map(_includes_searcher, argument.members if isinstance(argument, Team) else argument))
    return isinstance(argument, Strategy) and argument.searches


def read_options(options: Iterable[Argument], given: Mapping[str, Any]) -> ExperimentOptions:
    """Return the user's values for these shared options."""
    values = read_arguments(options, given)
    values.pop("set", None)  # It has been applied to the rules.
    return ExperimentOptions(**values)


def read_jobs(jobs: int | str | None) -> int:
    """Return the number of threads that the user asked for, or else the number of cores."""
    return ExecutionOptions(**read_arguments([JOBS], {"jobs": jobs})).jobs


def open_executor(execution: ExecutionOptions) -> contextlib.AbstractContextManager[Executor]:
    """Return a context that gives the threads or the cluster on which to play."""
    if execution.cluster is None:
        return contextlib.nullcontext(Threads(execution.jobs))
    return connected(execution.cluster)


@contextlib.contextmanager
def open_store(folder: RunFolder | None, keep_games: bool) -> Iterator[ResultStore]:
    """Give the games that a folder holds, for this process alone to add to. They are saved however the block ends.

    With no folder the store is in memory, where a study's experiments can still share their games.
    """
    with folder.locked() if folder else contextlib.nullcontext():
        store = ResultStore(folder.path if folder else None, keep_games)
        store.remove_debris()
        try:
            yield store
        finally:
            store.flush()


def run_plan(plan: Plan[Result], runner: Runner, folder: RunFolder | None) -> Result:
    """Play a plan and return its result. The folder, if there is one, is told how far the run has got."""
    if folder:
        folder.mark(PLAYING)
    try:
        result = plan.run(runner)
    except (StrategyFailure, BadInput) as failure:
        # A disk or a cluster that fails is no fault of the run, which can go on later.
        if folder and not isinstance(failure, EnvironmentFailure):
            folder.mark(FAILED, error=str(failure))
        raise
    if runner.interrupted:
        raise InterruptedWithResult(result)
    if runner.store:
        runner.store.flush()
    if runner.saved_games:
        current_listener().note(
            f"{runner.saved_games:,} of the {runner.games:,} games come from what was saved."
        )
    if folder:
        folder.finish(result)
    return result
