"""Read and write JSON files that carry their own checksum, so that a damaged file is never taken for data."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from simcore.messages.errors import later_format
from simcore.messages.text import quote
from simcore.system.files import replace_file

FORMAT = 1


class DamagedFile(Exception):
    """The file is missing, or is not as it was written."""


def digest(data: Any) -> str:
    """Return a hex digest, of 32 characters, of bytes or of JSON-serialisable data."""
    encoded = data if isinstance(data, bytes) else json.dumps(data, sort_keys=True).encode()
    return hashlib.sha256(encoded).hexdigest()[:32]


def write_checksummed(path: Path, content: Mapping[str, Any], indent: int | None = None) -> None:
    """Write the content with its checksum. Its format version is `FORMAT`, unless it has its own `format`."""
    versioned = {"format": FORMAT, **content}
    replace_file(path, json.dumps({**versioned, "checksum": digest(versioned)}, indent=indent).encode())


def read_checksummed(path: Path, newest_format: int = FORMAT) -> dict[str, Any]:
    """Return a file's content without its checksum, or raise `DamagedFile`.

    A file whose format version is above `newest_format` is not damaged, and is refused with `BadInput`.
    """
    try:
        content = dict(json.loads(path.read_bytes()))
        checksum = content.pop("checksum")
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        raise DamagedFile from None
    if isinstance(content.get("format"), int) and content["format"] > newest_format:
        raise later_format(quote(path, 200), content["format"], newest_format)
    if checksum != digest(content):
        raise DamagedFile
    return content
