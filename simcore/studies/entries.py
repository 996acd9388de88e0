"""One experiment of a study, and the files that it gets from earlier experiments.

A `tune` or `train` saves a strategy that a later experiment may play with. The whole study is checked before that file
exists, so the strategy that the file will be made from stands in for it until then.
"""

import contextlib
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simcore.experiments.framework.description import Experiment, Kind
from simcore.experiments.framework.plans import Plan
from simcore.experiments.framework.running import plan_experiment
from simcore.experiments.train import LEARNER, NEAREST
from simcore.inputs.parsing import one_or_many
from simcore.messages.errors import BadInput
from simcore.messages.text import quote
from simcore.plugins.tuned_file import TRIAL_ENDING

Keys = Mapping[str, Any]
"""An experiment's settings, as the study gives them."""


@dataclass(frozen=True)
class Entry:
    """One experiment of a study."""

    name: str
    slug: str
    """The name of its folder within the saved run."""
    experiment: Experiment
    keys: Keys
    study_folder: Path
    """The folder of the study's file, from which its paths start."""
    needs: Mapping[str, "Entry"]
    """The files that it plays with and that earlier experiments save, each with the experiment that saves it."""

    def plan(self) -> Plan[Any]:
        """Return its plan. The files that it needs must exist by now."""
        return self._plan(self.keys)

    def plan_with_stand_ins(self) -> Plan[Any]:
        """Return its plan with a stand-in for each file that it needs."""
        return self._plan(self._keys_with_stand_ins())

    def _plan(self, keys: Keys) -> Plan[Any]:
        try:
            with contextlib.chdir(self.study_folder):
                return plan_experiment(self.experiment, keys)
        except BadInput as error:
            raise BadInput(f"The experiment {quote(self.name)}: {error}") from None

    def _keys_with_stand_ins(self) -> Keys:
        keys = _with_each_strategy(self.experiment, self.keys, self._stand_in)
        if file_of(keys.get("start", "")) in self.needs:
            keys["start"] = NEAREST
        return keys

    def _stand_in(self, strategy: str) -> str:
        maker = self.needs.get(file_of(strategy))
        if maker is None:
            return strategy
        made_from = maker._keys_with_stand_ins().get("strategy", LEARNER)
        _, settings = _split(strategy)
        return file_of(made_from) + settings


def files_saved_by(entries: Sequence[Entry]) -> dict[str, Entry]:
    """Return the files that these experiments save, each with the experiment that saves it."""
    return {file_of(entry.keys["save"]): entry for entry in entries if "save" in entry.keys}


def files_needed(experiment: Experiment, keys: Keys, earlier: Sequence[Entry]) -> dict[str, Entry]:
    """Return the files of earlier experiments that this one plays with or starts from."""
    strategies = [member for team in teams_in(experiment, keys) for member in team.split("+")]
    files = [file_of(strategy) for strategy in (*strategies, keys.get("start", ""))]
    saved = files_saved_by(earlier)
    return {file: saved[file] for file in files if file in saved}


def with_trial_files(experiment: Experiment, keys: Keys, earlier: Sequence[Entry]) -> dict[str, Any]:
    """Return the keys for a quick trial. It saves and plays `x.trial.toml`, so that a real `x.toml` is not lost."""
    saved_by_trial = files_saved_by(earlier)

    def for_trial(strategy: str) -> str:
        name, settings = _split(strategy)
        return _trial_name(name) + settings if file_of(_trial_name(name)) in saved_by_trial else strategy

    changed = _with_each_strategy(experiment, keys, for_trial)
    if "start" in keys:
        changed["start"] = for_trial(keys["start"])
    if "save" in keys:
        changed["save"] = _trial_name(keys["save"])
    return changed


def _trial_name(file: str) -> str:
    stem, ending = os.path.splitext(file)
    return f"{stem}{TRIAL_ENDING}{ending}"


def teams_in(experiment: Experiment, keys: Keys) -> list[str]:
    """Return every strategy or team that the keys name."""
    return [team for key in _player_keys(experiment, keys) for team in one_or_many(keys[key])]


def _player_keys(experiment: Experiment, keys: Keys) -> list[str]:
    players = [argument for argument in experiment.arguments if argument.kind in (Kind.STRATEGY, Kind.TEAM)]
    return [argument.name for argument in players if argument.name in keys]


def _with_each_strategy(experiment: Experiment, keys: Keys, change: Callable[[str], str]) -> dict[str, Any]:
    """Return the keys with `change` applied to every member of every team."""
    changed = dict(keys)
    for key in _player_keys(experiment, keys):
        teams = ["+".join(map(change, team.split("+"))) for team in one_or_many(keys[key])]
        changed[key] = teams[0] if isinstance(keys[key], str) else teams
    return changed


def file_of(strategy: str) -> str:
    """Return a strategy's file or name without its settings, in a form in which paths can be compared."""
    name, _ = _split(strategy)
    return os.path.normpath(name)


def _split(strategy: str) -> tuple[str, str]:
    """Return a strategy's name, and its settings from their colon on. A Windows drive's colon is in the name."""
    name, *settings = re.split(r":(?![\\/])", strategy, maxsplit=1)
    return name.strip(), "".join(f":{text}" for text in settings)
