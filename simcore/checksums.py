"""JSON files that carry their own checksum, so that damage is never read as data."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from simcore.errors import BadInput
from simcore.files import replace_file
from simcore.text import quote

FORMAT = 1


class DamagedFile(Exception):
    """The file is missing, or is not as it was written."""


def digest(data: Any) -> str:
    """Of bytes, or of plain data."""
    text = data if isinstance(data, bytes) else json.dumps(data, sort_keys=True).encode()
    return hashlib.sha256(text).hexdigest()[:32]


def write_checksummed(path: Path, content: Mapping[str, Any], indent: int | None = None) -> None:
    """Write the content with its checksum. It has format 1 unless it gives its own `format`."""
    whole = {"format": FORMAT, **content}
    replace_file(path, json.dumps({**whole, "checksum": digest(whole)}, indent=indent).encode())


def read_checksummed(path: Path, newest_format: int = FORMAT) -> dict[str, Any]:
    try:
        content = dict(json.loads(path.read_bytes()))
        checksum = content.pop("checksum")
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        raise DamagedFile from None
    if isinstance(content.get("format"), int) and content["format"] > newest_format:
        raise BadInput(
            f"{quote(path, 200)} has format {content['format']}, and this canasta-sim reads {newest_format}. "
            "Upgrade it."
        )
    if checksum != digest(content):
        raise DamagedFile
    return content
