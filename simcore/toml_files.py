"""Read the TOML files that users write.

Valid TOML is read as it stands. A statement that is not valid is mended if its meaning is plain, so that
`splash = yes`, `hand size = 13` and the curly quotes of a word processor all work.
"""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from simcore.errors import BadInput
from simcore.files import read_text
from simcore.parsing import normalise_name, refuse_thousands_in_list
from simcore.text import quote

# The time and memory that tomllib needs grow with the square of the parts of a dotted key.
MAX_KEY_PARTS = 100
_STRING = r"""
    "{3} (?: [^"\\] | \\. | "(?!"") )*+ "{3,5}
  | '{3} (?: [^'] | '(?!'') )*+ '{3,5}
  | " (?: [^"\\\n] | \\[^\n] )*+ "
  | ' [^'\n]*+ '
"""
_STRING_OR_COMMENT = re.compile(rf"{_STRING} | \#[^\n]*", re.VERBOSE | re.DOTALL)
_SETTING = re.compile(r"\s*([A-Za-z][\w\- ]*)=(.*)", re.DOTALL)
_PLAIN_QUOTES = str.maketrans("“”„‘’\u00a0", '"""\'\' ')
# Longer statements are not mended, which keeps the time to read any file short.
_LONGEST_MENDED = 50_000


def read_toml(path: Path) -> dict[str, Any]:
    """Return a TOML file's table, with its keys in normal form.

    Fractions stay text, so that `5.000` is not taken for 5.
    """
    text = re.sub(r"\r\n?", "\n", read_text(path))
    try:
        table = _table(text)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        problem = str(error).replace("Cannot overwrite a value", "A setting is given twice")
        raise BadInput(f"{path}: {problem}. Each line should be a setting, like: target = 5000") from None
    return normalise_keys(table, str(path))


def normalise_keys(table: dict[str, Any], source: str) -> dict[str, Any]:
    """Return the table with its keys in normal form. `source` names it if two keys are then the same."""
    found: dict[str, Any] = {}
    for key, value in table.items():
        if normalise_name(key) in found:
            raise BadInput(f"{source}: {quote(key)} is given twice. Keep one.")
        found[normalise_name(key)] = value
    return found


def _table(text: str) -> dict[str, Any]:
    outline = _outline(text)
    if any(part.count(".") >= MAX_KEY_PARTS for part in re.findall(r"[^=,\n]*+[=\]]?", outline)):
        raise BadInput(f"A key may have at most {MAX_KEY_PARTS} parts. Write settings like: target = 5000")
    for numbers in re.findall(r"\[[\d\s,+-]++\]", outline):
        refuse_thousands_in_list(numbers)
    try:
        return tomllib.loads(text, parse_float=str)
    except tomllib.TOMLDecodeError:
        return tomllib.loads("\n".join(map(_mended, _statements(text))), parse_float=str)


def _outline(text: str) -> str:
    """Return the text with its strings and comments blanked out, and everything else in its place."""
    return _STRING_OR_COMMENT.sub(lambda found: " " * len(found[0]), text)


def _statements(text: str) -> Iterator[str]:
    """Yield the lines of the text, keeping together those of a list or a string that runs over several."""
    start = depth = 0
    for mark in re.finditer(r"[\[\]\n]", _outline(text)):
        if mark[0] != "\n":
            depth = max(depth + (1 if mark[0] == "[" else -1), 0)
        elif depth == 0:
            yield text[start : mark.start()]
            start = mark.end()
    yield text[start:]


def _is_valid(statement: str) -> bool:
    try:
        tomllib.loads(statement)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _mended(statement: str) -> str:
    """Return the first valid reading of a statement, or the statement itself if it has none."""
    if len(statement) > _LONGEST_MENDED or _is_valid(statement):
        return statement
    return next(filter(_is_valid, _readings(statement)), statement)


def _readings(statement: str) -> Iterator[str]:
    """Yield what a statement could have been meant to say, starting with the least changed."""
    setting = _SETTING.fullmatch(statement.replace("\u00a0", " "))
    if not setting:
        yield statement.translate(_PLAIN_QUOTES)
        return
    key, typed = setting[1].strip().replace(" ", "_"), setting[2].strip()
    value = typed.translate(_PLAIN_QUOTES)
    yield f"{key} = {typed}"
    yield f"{key} = {value}"
    if quoted := re.fullmatch(r"""(["'])(.*)\1\s*(#.*)?""", value):
        # The text holds a Windows path's backslashes, or quotes of its own.
        inner = typed[quoted.start(2) : quoted.end(2)]
        if '"' not in inner:
            yield f"{key} = {_as_string(inner)}"
    elif braces := re.fullmatch(r"\{(.*)\}\s*(#.*)?", value):
        yield f"{key} = {{ {', '.join(map(_mended, _settings_within(braces[1])))} }}"
    elif not value.startswith(("'", '"', "{")) and value.count("[") == value.count("]"):
        if value.startswith("["):
            yield f"{key} = " + re.sub(r'"([^"\n]*)"', lambda found: _as_string(found[1]), value)
        uncommented = re.sub(r"#[^\n]*", "", value)
        yield f"{key} = {_as_string(uncommented.strip())}"


def _settings_within(braces: str) -> list[str]:
    """Split what stands between braces at each comma that is followed by a key."""
    commas = [found.start() for found in re.finditer(r",(?=[\w\- ]++=)", _outline(braces))]
    starts = [0, *(comma + 1 for comma in commas)]
    return [braces[start:end] for start, end in zip(starts, [*commas, len(braces)], strict=True)]


def _as_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
