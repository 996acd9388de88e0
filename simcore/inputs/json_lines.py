"""Read text that has one JSON object on each line."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any, TextIO

from simcore.messages.errors import BadInput
from simcore.messages.text import quote

MAX_LINE_LENGTH = 16_000_000
MAX_KEYS = 200
BYTE_ORDER_MARK = "\ufeff"


def numbered_lines(file: TextIO) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank, with its number, as soon as it has arrived."""
    for number, line in enumerate(_shortened_lines(file), 1):
        if line.strip():
            yield number, line.lstrip(BYTE_ORDER_MARK)


def _shortened_lines(file: TextIO) -> Iterator[str]:
    """Yield the file's lines. Of a line over the limit, only enough is kept to show that it is over."""
    while line := file.readline(MAX_LINE_LENGTH + 1):
        skipped = line
        while len(skipped) > MAX_LINE_LENGTH and not skipped.endswith("\n"):
            skipped = file.readline(MAX_LINE_LENGTH + 1)
        yield line


def object_on(line: str) -> dict[str, Any]:
    """Return the object that a line holds, or raise `BadInput`."""
    if len(line.rstrip("\n")) > MAX_LINE_LENGTH:
        raise BadInput(f"The line is over the limit of {MAX_LINE_LENGTH:,} characters.")
    try:
        parsed = json.loads(line, object_pairs_hook=_object_without_repeats)
    except BadInput:
        raise
    except json.JSONDecodeError as error:
        raise BadInput(
            f"Not JSON: {error.msg} at column {error.colno}. Give one whole object a line."
        ) from None
    except (RecursionError, ValueError):
        raise BadInput(
            "Not JSON that can be read: it is nested too deeply, or a number is too long."
        ) from None
    if not isinstance(parsed, dict):
        raise BadInput("Each line should be one JSON object, in braces.")
    return parsed


def _object_without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a JSON object, but refuse a repeated key, of which `json` would silently keep the last."""
    if len(pairs) > MAX_KEYS:
        raise BadInput(f"An object may have at most {MAX_KEYS} keys, and one has {len(pairs):,}.")
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise BadInput(f"{quote(key)} is given twice. Keep one.")
    return dict(pairs)
