"""Write to the folder of `--out`: check that it is ours to write, lock it, and record how far its run has got."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from simcore.messages.errors import BadInput
from simcore.messages.text import listed, quote
from simcore.storage import game_files, shards
from simcore.storage.manifest import (
    FAILED,
    FINISHED,
    FORMAT,
    MANIFEST,
    Manifest,
    as_planned,
    differences,
    read_manifest,
    versions,
)
from simcore.storage.result_files import RESULT, Storable, write_result
from simcore.storage.shards import PROGRESS_FOLDER
from simcore.system.checksums import write_checksummed
from simcore.system.files import make_folder, remove_file, replace_file
from simcore.system.locks import sole_use
from simcore.upgrades.runs import new_keys

# This file shows that a run has begun in the folder, so that the files beside it are ours to overwrite. The lock
# file cannot show that, because Windows deletes it when it is released.
_MARKER = "canasta-sim.txt"
_LOCK = "lock"
_OUR_NAMES = (MANIFEST, PROGRESS_FOLDER, game_files.FOLDER)
_OUR_ENDINGS = (".csv", ".parquet", ".png", ".json", ".html")
_MAX_DIFFERENCES_NAMED = 6


class RunFolder:
    """The folder in which the run with this manifest is to be saved. Making the object touches no file."""

    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.path = path
        self.manifest = {**manifest, "format": FORMAT, **versions()}
        self._option = f"--out {quote(path, 200)}"
        """How messages name the folder."""

    def check(self) -> bool:
        """Raise `BadInput` if saving here would destroy anything of value.

        Return whether the folder holds another run that saved no game, whose remains can be cleared away.
        """
        names = self._file_names()
        saved = read_manifest(self.path)
        if saved is None:
            self._refuse_foreign_files(names)
            return False
        if saved.get("in_study") and not self.manifest.get("in_study"):
            raise BadInput(f"{self._option} belongs to a study. Name another folder.")
        differing = differences(as_planned(saved), as_planned(self.manifest))
        if not differing:
            return False
        if RESULT not in names and not self._has_games(saved):
            return True
        named = differing[:_MAX_DIFFERENCES_NAMED]
        if len(differing) > len(named):
            named.append(f"{len(differing) - len(named)} more")
        raise BadInput(
            f"{self._option} holds a different run: it differs in {listed(named)}. "
            "Name another folder, or remove this one."
        )

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other processes from writing here."""
        progress_folder = self.path / PROGRESS_FOLDER
        if not self._is_marked():
            self.check()
            replace_file(make_folder(progress_folder) / _MARKER, b"This folder holds a saved run's games.\n")
        refusal = (
            f"Another process is writing to {quote(self.path, 200)}. Let it finish, or name another folder."
        )
        with sole_use(make_folder(progress_folder) / _LOCK, refusal):
            holds_remains = self.check()
            if holds_remains:
                shutil.rmtree(self.path / game_files.FOLDER, ignore_errors=True)
                for path in progress_folder.glob("*.json"):
                    remove_file(path)
            yield

    def new_keys(self) -> dict[str, str]:
        """Return this run's key for each of its matchups whose games the folder holds under another."""
        saved = read_manifest(self.path)
        return new_keys(saved, self.manifest) if saved and not differences(saved, self.manifest) else {}

    def mark(self, state: str, **more: Any) -> None:
        """Write the manifest and its spare copy, with the run's state and any further keys."""
        for folder in (make_folder(self.path / PROGRESS_FOLDER), self.path):
            write_checksummed(folder / MANIFEST, {"state": state, **more, **self.manifest}, indent=1)

    def finish(self, result: Storable) -> None:
        """Write the result, and then mark the run as finished."""
        self.mark(FINISHED, files=write_result(self.path, result))

    def _file_names(self) -> list[str]:
        try:
            return sorted(path.name for path in self.path.iterdir()) if self.path.exists() else []
        except NotADirectoryError:
            raise BadInput(f"{self._option} is a file. Name a folder.") from None
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise BadInput(f"{self._option} cannot be read: {cause}. Name another folder.") from None

    def _refuse_foreign_files(self, names: list[str]) -> None:
        """Raise `BadInput` if a folder that holds no run has files with names that a run might use."""
        foreign = [] if self._is_marked() else [name for name in names if name in _OUR_NAMES]
        if PROGRESS_FOLDER in foreign and self._is_empty(self.path / PROGRESS_FOLDER):
            # A full disk can stop a run between making the folder and marking it.
            foreign.remove(PROGRESS_FOLDER)
        foreign += [name for name in names if name.endswith(_OUR_ENDINGS) and name not in _OUR_NAMES]
        if foreign:
            raise BadInput(
                f"{self._option} holds files that a run could overwrite, such as {quote(foreign[0])}. "
                "Name a new or empty folder."
            )

    @staticmethod
    def _is_empty(folder: Path) -> bool:
        """Return whether this is a folder that holds nothing but half-written files."""
        return folder.is_dir() and all(path.name.endswith(".part") for path in folder.iterdir())

    def _is_marked(self) -> bool:
        """Return whether a run has begun here."""
        return any(os.path.exists(self.path / PROGRESS_FOLDER / name) for name in (_MARKER, _LOCK))

    def _has_games(self, saved: Manifest) -> bool:
        """Return whether replacing the saved run could lose any games."""
        if self.manifest.get("in_study"):  # Its games are in the study's own folder, and stay there.
            return bool(saved["state"] != FAILED)
        return bool(shards.paths_in(self.path))
