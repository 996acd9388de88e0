"""Take an experiment from its request to its result: plan it, play it and save it."""

import contextlib
import importlib
import typing
from collections.abc import Callable, Iterator, Mapping
from inspect import Parameter, Signature
from types import ModuleType
from typing import Any, cast

from pydantic.fields import FieldInfo

from simcore.execution.chunks import Executor
from simcore.execution.cluster import connected
from simcore.execution.loaded_matchup import compiling
from simcore.execution.threads import Threads
from simcore.experiments.framework.fields import spelling_of
from simcore.experiments.framework.plans import Answer, Plan
from simcore.experiments.framework.request import Experiment, Request
from simcore.experiments.framework.result import Result
from simcore.experiments.framework.runner import Runner, on_threads
from simcore.jit.compiler import code_unchanged
from simcore.messages.errors import BadInput, EnvironmentFailure, StrategyFailure
from simcore.messages.progress import current_listener
from simcore.messages.text import quote
from simcore.storage.manifest import FAILED, PLAYING
from simcore.storage.result_store import ResultStore
from simcore.storage.run_folder import RunFolder

GAMES_OF_A_SEARCHER = 100
"""The default number of games where a strategy searches, and so takes seconds for each."""
GAMES_OF_PLAIN_PYTHON = 2000


class InterruptedWithResult(KeyboardInterrupt):
    """Ctrl-C has stopped the work, and `result` is what there was by then."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


def run_experiment(request: Experiment, wants_partial: bool = False) -> Any:
    """Run an experiment and return its result. With `wants_partial`, Ctrl-C raises `InterruptedWithResult`."""
    plan = plan_experiment(request)
    folder = RunFolder(request.out, plan.manifest()) if request.out else None
    with contextlib.ExitStack() as stack:
        executor = stack.enter_context(open_executor(request))
        store = stack.enter_context(open_store(folder, request.keep_games)) if folder else None
        stack.enter_context(code_unchanged())
        stack.enter_context(compiling(plan.matchups, plan.programs, plan.uses_engine))
        return run_plan(plan, Runner(executor, store, request.threads, wants_partial), folder)


def plan_experiment(request: Experiment) -> Plan[Any]:
    """Load and check all that a request names, and return its plan."""
    members = [one for name in request.players for one in name.team.members]
    in_plain_python = [one.label for one in members if one.plugin.plain_function]
    if in_plain_python and request.cluster is not None:
        raise BadInput(
            f"{quote(in_plain_python[0])} is plain Python, which plays only here. Leave out --cluster."
        )
    searches = any(one.searches for one in members)
    if request.games is None and (searches or in_plain_python):
        games = GAMES_OF_A_SEARCHER if searches else GAMES_OF_PLAIN_PYTHON
        request = request.model_copy(update={"games": max(games, request.fewest_games)})
    plan: Plan[Any] = _module_of(request.what).plan(request)
    return plan


def result_class(experiment: type[Experiment]) -> type[Result]:
    """Return the class of an experiment's result."""
    module = _module_of(experiment.what)
    return next(one for one in Result.__subclasses__() if one.__module__ == module.__name__)


def _module_of(experiment: str) -> ModuleType:
    return importlib.import_module(f"simcore.experiments.{experiment}")


def python_function(request_class: type[Experiment], returns: type[Answer]) -> Callable[..., Answer]:
    """Return the public function of an experiment. Its parameters are the fields of the request."""
    fields = request_class.taken_fields()
    parameters = sorted((_parameter(*item) for item in fields.items()), key=lambda parameter: parameter.kind)
    signature = Signature(parameters, return_annotation=returns)

    def function(*arguments: Any, **keywords: Any) -> Answer:
        given: dict[str, Any] = {
            name: () for name, one in signature.parameters.items() if one.kind is one.VAR_POSITIONAL
        }
        given |= signature.bind(*arguments, **keywords).arguments
        further_keys = given.pop("keys", {})
        return cast(Answer, run_experiment(request_class.read({**further_keys, **given})))

    question = (request_class.__doc__ or "").splitlines()[0]
    meanings = [f"{name}: {field.description}" for name, field in fields.items() if field.description]
    function.__doc__ = "\n".join([question, "", *meanings])
    function.__name__ = function.__qualname__ = request_class.what
    function.__module__ = returns.__module__
    function.__signature__ = signature  # type: ignore[attr-defined]
    return function


def _parameter(name: str, field: FieldInfo) -> Parameter:
    spelling = spelling_of(field)
    is_positional = field.is_required() or (spelling is not None and spelling.is_positional)
    if name == "keys":
        return Parameter(name, Parameter.VAR_KEYWORD)
    if is_positional and typing.get_origin(field.annotation) is tuple:
        return Parameter(name, Parameter.VAR_POSITIONAL)
    kind = Parameter.POSITIONAL_OR_KEYWORD if is_positional else Parameter.KEYWORD_ONLY
    return Parameter(name, kind, default=Parameter.empty if field.is_required() else field.default)


def open_executor(request: Request) -> contextlib.AbstractContextManager[Executor]:
    """Return a context that gives the threads or the cluster on which to play."""
    if request.cluster is None:
        return contextlib.nullcontext(Threads(request.threads))
    return connected(request.cluster)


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


def run_plan(plan: Plan[Answer], runner: Runner, folder: RunFolder | None) -> Answer:
    """Play a plan and return its result. The folder, if there is one, is told how far the run has got."""
    if folder:
        if runner.store and (keys := folder.new_keys()):
            _check_same_games(plan, keys, runner.store, runner.jobs)
            runner.store.rename(keys)
        folder.mark(PLAYING)
    try:
        result = plan.result(runner)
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


def _check_same_games(plan: Plan[Any], new_keys: Mapping[str, str], store: ResultStore, jobs: int) -> None:
    """Refuse to give saved games a new key if a user's plug-in no longer plays them, as its data may have changed."""
    unchecked = {
        matchup.key: matchup
        for matchup in plan.matchups
        if any(one.plugin.sources for one in matchup.members)
    }
    for old, new in new_keys.items():
        if (matchup := unchecked.get(new)) and (saved := store.shortest_segment(old)):
            (played,) = on_threads(jobs).play([matchup], saved.rotations, detailed=False)
            if not played.has_same_games(saved.sums.brief()):
                raise BadInput(
                    f"--out holds other games of {quote(matchup.first.label)} against {quote(matchup.second.label)}: "
                    "the code or data that one of them loads has changed. Name another folder, or remove this one."
                )
