"""The manifest of a saved run, `run.json`: what it records, and how two of them differ.

A folder is only ever resumed by the run that began it. The manifest is how a later command tells whether it is that
run, and if it is not, what to tell the user.
"""

import json
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from simcore import __version__
from simcore.engine import BEHAVIOUR_VERSION
from simcore.execution.matchup import Matchup
from simcore.messages.text import quote
from simcore.rules.options import Options
from simcore.storage.result_files import RESULT
from simcore.storage.setup import Member
from simcore.storage.shards import PROGRESS_FOLDER
from simcore.system.checksums import DamagedFile, read_checksummed
from simcore.upgrades.runs import upgraded_manifest, upgraded_setup

MANIFEST = "run.json"
FORMAT = 2

# The states of a run. The last two are only for an experiment within a study.
PLAYING = "playing"
FAILED = "failed"
FINISHED = "finished"
PARTIAL = "partial"
WAITING = "waiting"

# These keys of a setup only inform the reader, so a change in one of them does not make another run.
_DESCRIPTIVE_KEYS = ("version", "notes", "caution", "meanings")

Manifest = Mapping[str, Any]


def versions() -> dict[str, Any]:
    """Return the versions of the program and of the engine's behaviour."""
    return {"version": __version__, "behaviour_version": BEHAVIOUR_VERSION}


def experiment_manifest(
    setup: Mapping[str, Any],
    command: str,
    stopping_rule: Mapping[str, Any] | None,
    matchups: Sequence[Matchup],
) -> Manifest:
    """Return the manifest of one experiment. Its matchups are listed only if it has a stopping rule."""
    strategies = [member for matchup in matchups for member in matchup.members]
    manifest = {
        "setup": setup,
        "command": command,
        "length": stopping_rule,
        "rules": {matchup.rules.label: matchup.rules.options.model_dump(mode="json") for matchup in matchups},
        "plugins": {
            strategy.name: {
                "identity": strategy.plugin.identity,
                "sources": dict(strategy.plugin.sources),
                "built_ins": dict(strategy.plugin.built_ins),
                **({"lines": strategy.plugin.lines} if strategy.plugin.lines else {}),
                "defaults": {
                    name: one.shown(one.default) for name, one in strategy.plugin.parameters.items()
                },
            }
            for strategy in strategies
        },
        "matchups": [{"matchup": matchup.key, **matchup.labels} for matchup in matchups]
        if stopping_rule
        else [],
    }
    # It will be compared with one that was read from a file, so tuples must become lists.
    return dict(json.loads(json.dumps(manifest)))


def study_manifest(title: str, experiments: Sequence[Mapping[str, str]]) -> Manifest:
    """Return the manifest of a study. `experiments` holds a row for each, with its name, folder and state."""
    return {"setup": {"experiment": "study"}, "command": "", "title": title, "experiments": experiments}


def within_study(manifest: Manifest, planned: Manifest | None) -> Manifest:
    """Return an experiment's manifest as it stands in a folder of a study.

    If the experiment plays with a file that an earlier one makes, `planned` is its manifest with a stand-in for that
    file. It is recognised by that one, which is known before anything has been played.
    """
    return {**manifest, **({"planned": planned} if planned else {}), "in_study": True}


def as_planned(manifest: Manifest) -> Manifest:
    """Return the manifest by which a run is recognised: the one planned for it in a study, or else its own."""
    planned: Manifest = manifest.get("planned", manifest)
    return planned


def read_manifest(folder: Path) -> dict[str, Any] | None:
    """Return a folder's manifest, or None if it holds no run.

    If the manifest is damaged its spare copy is used. A folder that has only `result.json` counts as a finished run.
    """
    for path in (folder / MANIFEST, folder / PROGRESS_FOLDER / MANIFEST):
        try:
            return upgraded_manifest(read_checksummed(path, FORMAT))
        except DamagedFile:
            if path.exists():
                warnings.warn(f"{quote(path, 200)} is damaged, and is not used.", stacklevel=1)
    try:
        result = json.loads((folder / RESULT).read_bytes())
        return {"setup": upgraded_setup(result["setup"]), "command": result["command"], "state": FINISHED}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def differences(saved: Manifest, wanted: Manifest) -> list[str]:
    """Return how the wanted run differs from the saved one, as phrases that follow "it differs in"."""
    saved_kind = saved["setup"].get("experiment")
    wanted_kind = wanted["setup"]["experiment"]
    if saved_kind != wanted_kind:
        return [f"its kind ({quote(saved_kind)} there, {quote(wanted_kind)} here)"]
    if wanted_kind == "study":
        return _study_differences(saved, wanted)
    saved_setup = _with_defaults(saved["setup"], wanted["plugins"])
    found = _setup_differences(saved_setup, wanted["setup"]) or _rule_differences(saved, wanted)
    for name, plugin in wanted["plugins"].items():
        if saved_plugin := saved.get("plugins", {}).get(name):
            found += _plugin_differences(name, saved_plugin, plugin)
    return found


def _with_defaults(part: Any, plugins: Mapping[str, Any]) -> Any:
    """Return a part of a setup in which each parameter that a strategy does not list is at its default."""
    if isinstance(part, list):
        return [_with_defaults(item, plugins) for item in part]
    if not isinstance(part, dict):
        return part
    if part.keys() == Member.__required_keys__ and part["name"] in plugins:
        return {**part, "params": plugins[part["name"]]["defaults"] | part["params"]}
    return {key: _with_defaults(item, plugins) for key, item in part.items()}


def _rule_differences(saved: Manifest, wanted: Manifest) -> list[str]:
    """An option that a manifest does not list is at its default."""
    defaults = Options().model_dump(mode="json")
    phrases: list[str] = []
    for label, options in saved.get("rules", {}).items():
        if wanted_options := wanted["rules"].get(label):
            of_this_game = {name: value for name, value in defaults.items() if name in wanted_options}
            phrases += _changes(label, of_this_game | options, wanted_options)
    return phrases


def _study_differences(saved: Manifest, wanted: Manifest) -> list[str]:
    """A study may be edited between runs. It stays the same study while it keeps its title or any experiment."""
    saved_folders = {row["folder"] for row in saved["experiments"]}
    keeps_an_experiment = any(row["folder"] in saved_folders for row in wanted["experiments"])
    if keeps_an_experiment or saved["title"] == wanted["title"]:
        return []
    return [f"its title ({quote(saved['title'])} there) and all its experiments"]


def _setup_differences(saved: Mapping[str, Any], wanted: Mapping[str, Any]) -> list[str]:
    compared = {key: value for key, value in wanted.items() if key not in _DESCRIPTIVE_KEYS}
    if "tips" in wanted and all(tip in wanted["tips"] for tip in saved.get("tips", ())):
        del compared["tips"]  # More tips may be tested in the same folder.
    if not saved.get("second_player"):  # A second player may join a comparison of rule sets.
        compared.pop("second_player", None)
    if "position" in wanted:  # A key that the saved position does not list makes no difference.
        compared["position"] = {key: wanted["position"].get(key) for key in saved.get("position", ())}
    return [phrase for key, value in compared.items() for phrase in _changes(key, saved.get(key), value)]


def _changes(name: str, old: Any, new: Any) -> Iterator[str]:
    """Yield a phrase for each value that differs, however deep it lies."""
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            # These two keys do not tell the user which team is meant, so the outer name, such as "first", is kept.
            inner_name = name if key in ("strategy", "members") else key
            yield from _changes(inner_name, old.get(key), new.get(key))
    elif (
        isinstance(old, list) and isinstance(new, list) and len(old) == len(new) and isinstance(new[0], dict)
    ):
        for old_item, new_item in zip(old, new, strict=True):
            yield from _changes(name, old_item, new_item)
    elif isinstance(old, dict | list) or isinstance(new, dict | list):
        yield name
    else:
        there, here = ("not set" if value is None else quote(value) for value in (old, new))
        yield f"{name} ({there} there, {here} here)"


def _plugin_differences(name: str, saved: Mapping[str, Any], wanted: Mapping[str, Any]) -> list[str]:
    found = [f"the source of {quote(file)}" for file in _changed_keys(saved["sources"], wanted["sources"])]
    if any(saved["built_ins"].get(built_in) != version for built_in, version in wanted["built_ins"].items()):
        found.append(f"the player {quote(name)}, which has played differently since the run was saved")
    if saved.get("lines") != wanted.get("lines"):
        found.append(f"the lines of {quote(name)}")
    if not found and saved["identity"] not in (None, wanted["identity"]):
        found.append(f"the code or data that {quote(name)} loads")
    return found


def _changed_keys(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    return sorted(key for key in {*old, *new} if old.get(key) != new.get(key))
