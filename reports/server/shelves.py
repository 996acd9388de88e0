"""Where the server keeps what a user makes: rule sets, games and runs, each under a name of the server's choosing.

A request can name only such an identifier, which is checked, so no request can choose a path.
"""

import json
import re
import secrets
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from simcore.messages.errors import BadInput
from simcore.system.files import make_folder, remove_file, replace_file

_IDENTIFIER = re.compile(r"[0-9a-f]{18}")


class NotFound(BadInput):
    """There is nothing under that identifier."""


def now() -> str:
    """Return the local time, as the lists of games and runs show it."""
    return time.strftime("%Y-%m-%d %H:%M")


class Shelf:
    """A folder of JSON files that each hold one `thing`. `check` raises `ValueError` for content that is damaged."""

    def __init__(self, folder: Path, thing: str, most: int, check: Callable[[Any], object]) -> None:
        self._check = check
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
        path = self._path(identifier)
        try:
            content: dict[str, Any] = json.loads(path.read_bytes())
            self._check(content)
        except FileNotFoundError:
            raise self._not_found() from None
        except (OSError, ValueError, RecursionError):
            raise BadInput(self.damage(identifier)) from None
        return content

    def damage(self, identifier: str) -> str:
        """Return the sentence that names a damaged file."""
        return f"The file of a {self._thing} is damaged, and cannot be used: {self._path(identifier)}."

    def readable(self) -> dict[str, dict[str, Any]]:
        """Return all that are not damaged, the newest first, and warn of the others."""
        found = {}
        for identifier in self.identifiers():
            try:
                found[identifier] = self.read(identifier)
            except NotFound:
                continue
            except BadInput as error:
                warnings.warn(f"{error} Mend it or remove it.", stacklevel=1)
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
