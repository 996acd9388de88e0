"""The folder of `--out`: whose it is, that only one process writes it, and how far its run has got."""

import contextlib
import dataclasses
import json
import os
import shutil
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import filelock

from simcore.checksums import DamagedFile, read_checksummed, write_checksummed
from simcore.errors import BadInput
from simcore.experiments.framework import plans
from simcore.files import make_folder, remove_file, replace_file
from simcore.storage import game_files
from simcore.storage.result_files import RESULT, Storable, write_result
from simcore.storage.result_store import PROGRESS_FOLDER
from simcore.text import listed, quote

MANIFEST = "run.json"
PLAYING, FAILED, FINISHED = "playing", "failed", "finished"
# The lock cannot mark a folder as ours, since on Windows it is deleted when it is released.
_MARKER = "canasta-sim.txt"
_OUR_ENDINGS = (".csv", ".png", ".json", ".html")
_MOST_NAMED = 6


def manifest_of(plan: plans.Plan[Any]) -> dict[str, Any]:
    strategies = {one.name: one for m in plan.matchups for one in (*m.first.members, *m.second.members)}
    manifest = {
        "setup": plan.setup,
        "command": plan.command,
        "length": dataclasses.asdict(plan.length) if plan.length else None,
        "rules": {m.rules.label: m.rules.options.model_dump(mode="json") for m in plan.matchups},
        "plugins": {
            name: {
                "identity": one.plugin.identity,
                "sources": dict(one.plugin.sources),
                "revisions": dict(one.plugin.revisions),
            }
            for name, one in strategies.items()
        },
        "matchups": [{"matchup": m.key, **m.labels} for m in plan.matchups] if plan.length else [],
    }
    return dict(json.loads(json.dumps(manifest)))


def read_manifest(folder: Path) -> dict[str, Any] | None:
    """From the manifest, its spare copy, or failing those the result: a folder may have only that."""
    for path in (folder / MANIFEST, folder / PROGRESS_FOLDER / MANIFEST):
        try:
            return read_checksummed(path)
        except DamagedFile:
            if path.exists():
                warnings.warn(f"{quote(path, 200)} is damaged, and is not used.", stacklevel=1)
    try:
        result = json.loads((folder / RESULT).read_bytes())
        return {"setup": dict(result["setup"]), "command": result["command"], "state": FINISHED}
    except (OSError, ValueError, KeyError, TypeError):
        return None


class RunFolder:
    def __init__(self, path: Path, manifest: Mapping[str, Any]) -> None:
        self.path, self.manifest = path, {**manifest, **plans.versions()}

    def check(self) -> bool:
        """Refuse a folder in which saving would destroy anything. True if what it holds is of no more use."""
        try:
            names = sorted(path.name for path in self.path.iterdir()) if self.path.exists() else []
        except NotADirectoryError:
            raise BadInput(f"--out {quote(self.path, 200)} is a file. Name a folder.") from None
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise BadInput(
                f"--out {quote(self.path, 200)} cannot be read: {cause}. Name another folder."
            ) from None
        saved = read_manifest(self.path)
        if saved is None:
            is_ours = self._is_marked()
            ours = (MANIFEST, PROGRESS_FOLDER, game_files.FOLDER)
            foreign = [name for name in names if not is_ours and name in ours]
            if foreign := foreign or [
                name for name in names if name.endswith(_OUR_ENDINGS) and name not in ours
            ]:
                raise BadInput(
                    f"--out {quote(self.path, 200)} holds files that a run could overwrite, such as "
                    f"{quote(foreign[0])}. Name a new or empty folder."
                )
            return False
        if saved.get("in_study") and not self.manifest.get("in_study"):
            raise BadInput(f"--out {quote(self.path, 200)} belongs to a study. Name another folder.")
        differing = _differences(saved.get("planned", saved), self.manifest.get("planned", self.manifest))
        is_void = saved["state"] == FAILED or (saved["state"] == PLAYING and not self._has_games())
        if differing and (not is_void or RESULT in names):
            more = [f"{len(differing) - _MOST_NAMED} more"] * (len(differing) > _MOST_NAMED)
            raise BadInput(
                f"--out {quote(self.path, 200)} holds a different run: it differs in "
                f"{listed(differing[:_MOST_NAMED] + more)}. Name another folder, or remove this one."
            )
        return bool(differing)

    def _is_marked(self) -> bool:
        """Return whether a run has begun here. The first release left only its lock."""
        return any(os.path.exists(self.path / PROGRESS_FOLDER / name) for name in (_MARKER, "lock"))

    def _has_games(self) -> bool:
        return bool(self.manifest.get("in_study")) or any((self.path / PROGRESS_FOLDER).glob("[0-9]*.json"))

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """The system frees the lock when its holder dies, so a kill leaves nothing to clean up."""
        if not self._is_marked():
            self.check()
            replace_file(
                make_folder(self.path / PROGRESS_FOLDER) / _MARKER,
                b"This folder holds a saved run's games.\n",
            )
        lock = filelock.FileLock(make_folder(self.path / PROGRESS_FOLDER) / "lock")
        try:
            lock.acquire(timeout=0)
        except filelock.Timeout:
            raise BadInput(
                f"Another process is writing to {quote(self.path, 200)}. Let it finish, or name another folder."
            ) from None
        except OSError as error:
            raise BadInput(f"--out {quote(self.path, 200)} cannot be written: {error.strerror}.") from None
        try:
            if self.check():
                shutil.rmtree(self.path / game_files.FOLDER, ignore_errors=True)
                for page in (self.path / PROGRESS_FOLDER).glob("*.json"):
                    remove_file(page)
            yield
        finally:
            lock.release()

    def mark(self, state: str, **more: Any) -> None:
        for folder in (make_folder(self.path / PROGRESS_FOLDER), self.path):
            write_checksummed(folder / MANIFEST, {"state": state, **more, **self.manifest}, indent=1)

    def finish(self, result: Storable) -> None:
        self.mark(FINISHED, files=write_result(self.path, result))


def _differences(saved: Mapping[str, Any], wanted: Mapping[str, Any]) -> list[str]:
    old, new = saved["setup"], wanted["setup"]
    if old.get("experiment") != new["experiment"]:
        return [f"its kind ({quote(old.get('experiment'))} there, {quote(new['experiment'])} here)"]
    if "experiments" in wanted:
        names = [{row["folder"] for row in study["experiments"]} for study in (saved, wanted)]
        is_same = saved["title"] == wanted["title"] or names[0] & names[1]
        return [] if is_same else [f"its title ({quote(saved['title'])} there) and all its experiments"]
    compared = {key: value for key, value in new.items() if key not in ("version", "notes")}
    # More tips may be tested in the same folder, and a later version may say more of the same position.
    if "tips" in new and all(tip in new["tips"] for tip in old.get("tips", ())):
        del compared["tips"]
    if "position" in new:
        compared["position"] = {key: new["position"].get(key) for key in old.get("position", ())}
    found = [words for key in compared for words in _changed(key, old.get(key), compared[key])]
    for name, plugin in wanted.get("plugins", {}).items():
        before = saved.get("plugins", {}).get(name, plugin)
        files = sorted({file for file, _ in before["sources"].items() ^ plugin["sources"].items()})
        found += [f"the source of {quote(file)}" for file in files]
        revised = sorted(
            {file for file, _ in before.get("revisions", {}).items() ^ plugin["revisions"].items()}
        )
        if revised:
            found.append(f"the player {quote(name)}, whose {listed(revised)} changed after the run was saved")
        if not files and not revised and before["identity"] != plugin["identity"]:
            found.append(f"the code or data that {quote(name)} loads (or in the version of Python)")
    return found


def _changed(name: str, old: Any, new: Any) -> Iterator[str]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from _changed(name if key in ("strategy", "members") else key, old.get(key), new.get(key))
    elif (
        isinstance(old, list) and isinstance(new, list) and len(old) == len(new) and isinstance(new[0], dict)
    ):
        for pair in zip(old, new, strict=True):
            yield from _changed(name, *pair)
    elif isinstance(old, dict | list) or isinstance(new, dict | list):
        yield name
    else:
        there, here = ("not set" if value is None else quote(value) for value in (old, new))
        yield f"{name} ({there} there, {here} here)"
