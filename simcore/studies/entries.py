"""One experiment of a study, and the files that it gets from earlier experiments.

A `tune`, `train` or `playbook` saves a strategy that a later experiment may play with. The whole study is checked
before that file exists, so the strategy that the file will be made from stands in for it until then.
"""

import contextlib
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simcore.experiments.framework.plans import Plan
from simcore.experiments.framework.request import Experiment
from simcore.experiments.framework.running import plan_experiment
from simcore.experiments.playbook.finding import SHIPPED
from simcore.experiments.requests import PlaybookRequest, TrainRequest, TuneRequest
from simcore.experiments.train import LEARNER, NEAREST
from simcore.messages.errors import errors_about
from simcore.messages.text import quote
from simcore.plugins.strategy_file import TRIAL_ENDING


@dataclass(frozen=True)
class Entry:
    """One experiment of a study."""

    name: str
    slug: str
    """The name of its folder within the saved run."""
    request: Experiment
    study_folder: Path
    """The folder of the study's file, from which its paths start."""
    needs: Mapping[str, "Entry"]
    """The files that it plays with and that earlier experiments save, each with the experiment that saves it."""

    def plan(self) -> Plan[Any]:
        """Return its plan. The files that it needs must exist by now."""
        return self._plan(self.request)

    def plan_with_stand_ins(self) -> Plan[Any]:
        """Return its plan with a stand-in for each file that it needs."""
        return self._plan(self._with_stand_ins())

    def _plan(self, request: Experiment) -> Plan[Any]:
        with errors_about(f"The experiment {quote(self.name)}"), contextlib.chdir(self.study_folder):
            return plan_experiment(request)

    def _with_stand_ins(self) -> Experiment:
        request = self.request.with_players(self._stand_in)
        if isinstance(request, TrainRequest) and file_of(request.start) in self.needs:
            return request.model_copy(update={"start": NEAREST})
        return request

    def _stand_in(self, strategy: str) -> str:
        maker = self.needs.get(file_of(strategy))
        if maker is None:
            return strategy
        making = maker._with_stand_ins()
        _, settings = _split(strategy)
        if not isinstance(making, TuneRequest):
            return (SHIPPED if isinstance(making, PlaybookRequest) else LEARNER) + settings
        own_lines = making.strategy[making.strategy.find("[") : making.strategy.rfind("]") + 1]
        return file_of(making.strategy) + own_lines + settings


def saved_file(request: Experiment) -> str | None:
    """Return the file that an experiment saves, if any."""
    return (
        file_of(str(request.save))
        if isinstance(request, TuneRequest | TrainRequest | PlaybookRequest) and request.save
        else None
    )


def files_saved_by(entries: Sequence[Entry]) -> dict[str, Entry]:
    """Return the files that these experiments save, each with the experiment that saves it."""
    return {file: entry for entry in entries if (file := saved_file(entry.request))}


def files_needed(request: Experiment, earlier: Sequence[Entry]) -> dict[str, Entry]:
    """Return the files of earlier experiments that this one plays with or starts from."""
    names = [member for team in request.players for member in team.members]
    if isinstance(request, TrainRequest):
        names.append(request.start)
    saved = files_saved_by(earlier)
    return {file: saved[file] for file in map(file_of, names) if file in saved}


def as_trial(request: Experiment, games: int, earlier: Sequence[Entry]) -> Experiment:
    """Return a request as a quick trial. It saves and plays `x.trial.toml`, so that a real `x.toml` is not lost."""
    saved_by_trial = files_saved_by(earlier)

    def for_trial(strategy: str) -> str:
        name, settings = _split(strategy)
        return _trial_name(name) + settings if file_of(_trial_name(name)) in saved_by_trial else strategy

    changes: dict[str, Any] = {"games": max(games, request.fewest_games)}
    if isinstance(request, TrainRequest):
        changes["start"] = for_trial(request.start)
    if file := saved_file(request):
        changes["save"] = Path(_trial_name(file))
    return request.with_players(for_trial).model_copy(update=changes)


def _trial_name(file: str) -> str:
    stem, ending = os.path.splitext(file)
    return f"{stem}{TRIAL_ENDING}{ending}"


def file_of(strategy: str) -> str:
    """Return a strategy's file or name without its settings, in a form in which paths can be compared."""
    name, _ = _split(strategy)
    return os.path.normpath(name)


def _split(strategy: str) -> tuple[str, str]:
    """Return a strategy's name, and the lines and settings that follow it. A Windows drive's colon is in the name."""
    name, *rest = re.split(r"(?=:(?![\\/])|\[[^\]]*\]\s*(?:$|:|\[))", strategy, maxsplit=1)
    return name.strip(), "".join(rest)
