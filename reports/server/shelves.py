"""Where the server keeps what a user makes: rule sets, games and runs, each under a name of the server's choosing.

A request can name only such an identifier, which is checked, so no request can choose a path.
"""

import json
import re
import secrets
import time
from collections.abc import Collection
from pathlib import Path
from typing import Any

from simcore.errors import BadInput
from simcore.files import make_folder, remove_file, replace_file

_IDENTIFIER = re.compile(r"[0-9a-f]{18}")


class NotFound(BadInput):
    """There is nothing under that identifier."""


def now() -> str:
    """Return the local time, as the lists of games and runs show it."""
    return time.strftime("%Y-%m-%d %H:%M")


class Shelf:
    """A folder of JSON files that each hold one `thing`. A file that lacks one of the `keys` is damaged."""

    def __init__(self, folder: Path, thing: str, most: int, keys: Collection[str]) -> None:
        self._keys = set(keys)
        self.folder = make_folder(folder)
        self._thing = thing
        self._most = most

    def new_identifier(self) -> str:
        """Return an identifier that sorts after all earlier ones. Refuse if the shelf is full."""
        if len(self.identifiers()) >= self._most:
            raise BadInput(
                f"There is room for {self._most:,} {self._thing}s. Remove one that you no longer need."
            )
        return f"{time.time_ns() // 1000:014x}{secrets.token_hex(2)}"

    def identifiers(self) -> list[str]:
        """Return them all, the newest first."""
        return sorted(
            (path.stem for path in self.folder.glob("*.json") if _IDENTIFIER.fullmatch(path.stem)),
            reverse=True,
        )

    def read(self, identifier: str) -> dict[str, Any]:
        try:
            content = dict(json.loads(self._path(identifier).read_bytes()))
        except FileNotFoundError:
            raise self._not_found() from None
        except (OSError, ValueError, TypeError):
            content = {}
        if not self._keys <= content.keys():
            raise BadInput(f"The file of that {self._thing} is damaged: {self._path(identifier)}")
        return content

    def readable(self) -> dict[str, dict[str, Any]]:
        """Return all that are not damaged, the newest first."""
        found = {}
        for identifier in self.identifiers():
            try:
                found[identifier] = self.read(identifier)
            except BadInput:
                continue
        return found

    def write(self, identifier: str, content: dict[str, Any]) -> None:
        replace_file(self._path(identifier), json.dumps(content).encode())

    def remove(self, identifier: str) -> None:
        remove_file(self._path(identifier))

    def _path(self, identifier: str) -> Path:
        if not _IDENTIFIER.fullmatch(identifier):
            raise self._not_found()
        return self.folder / f"{identifier}.json"

    def _not_found(self) -> NotFound:
        return NotFound(f"There is no such {self._thing}. It may have been removed.")
