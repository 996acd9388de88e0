"""Read the TOML files that users write.

Valid TOML is read as it stands. A statement that is not valid is repaired if its meaning is plain, so
that `splash = yes`, `hand size = 13` and the curly quotes of a word processor all work.
"""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from simcore.inputs.parsing import refuse_thousands_in_list, refuse_thousands_in_rising_list
from simcore.messages.errors import BadInput
from simcore.messages.text import normalise_name, quote
from simcore.system.files import read_text

# The time and memory that tomllib needs grow with the square of the parts of a dotted key.
MAX_KEY_PARTS = 100
# These are the four kinds of TOML string: multi-line basic, multi-line literal, basic and literal.
_STRING = r"""
    "{3} (?: [^"\\] | \\. | "(?!"") )*+ "{3,5}
  | '{3} (?: [^'] | '(?!'') )*+ '{3,5}
  | " (?: [^"\\\n] | \\[^\n] )*+ "
  | ' [^'\n]*+ '
"""
_STRING_OR_COMMENT = re.compile(rf"{_STRING} | \#[^\n]*", re.VERBOSE | re.DOTALL)
_SETTING = re.compile(r"\s*(?P<key>[A-Za-z][\w\- ]*)=(?P<value>.*)", re.DOTALL)
_QUOTED_VALUE = re.compile(r"""(["'])(?P<content>.*)\1\s*(#.*)?""")
_INLINE_TABLE = re.compile(r"\{(?P<content>.*)\}\s*(#.*)?")
_NO_BREAK_SPACE = "\u00a0"
_PLAIN_QUOTES = str.maketrans("“”„‘’" + _NO_BREAK_SPACE, '"""\'\' ')
# Longer statements are not repaired, which keeps the time to read any file short.
_LONGEST_REPAIRED = 50_000


def read_toml(path: Path) -> dict[str, Any]:
    """Return a TOML file's table, with its top-level keys normalised.

    A number with a decimal point stays text, so that `5.000`, which may mean 5000, is not taken for 5.
    """
    text = re.sub(r"\r\n?", "\n", read_text(path))
    try:
        table = _parse(text)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        problem = str(error).replace("Cannot overwrite a value", "A setting is given twice")
        raise BadInput(f"{path}: {problem}. Each line should be a setting, like: target = 5000") from None
    return normalise_keys(table, str(path))


def normalise_keys(table: dict[str, Any], source: str) -> dict[str, Any]:
    """Return the table with `normalise_name` applied to its keys. `source` names the table in an error."""
    normalised: dict[str, Any] = {}
    for key, value in table.items():
        name = normalise_name(key)
        if name in normalised:
            raise BadInput(f"{source}: {quote(key)} is given twice. Keep one.")
        normalised[name] = value
    return normalised


def _parse(text: str) -> dict[str, Any]:
    """Return the table in this text, repairing its statements only if it is not valid as it stands."""
    syntax = _syntax_only(text)
    possible_keys = re.findall(r"[^=,\n]*+[=\]]?", syntax)
    if any(key.count(".") >= MAX_KEY_PARTS for key in possible_keys):
        raise BadInput(f"A key may have at most {MAX_KEY_PARTS} parts. Write settings like: target = 5000")
    for number_list in re.findall(r"\[[\d\s,+-]++\]", syntax):
        refuse_thousands_in_list(number_list)
        refuse_thousands_in_rising_list(number_list)
    try:
        return tomllib.loads(text, parse_float=str)
    except tomllib.TOMLDecodeError:
        return tomllib.loads("\n".join(map(_repaired, _statements(text))), parse_float=str)


def _syntax_only(text: str) -> str:
    """Return the text with its strings and comments blanked out, and everything else in its place."""
    return _STRING_OR_COMMENT.sub(lambda found: " " * len(found[0]), text)


def _statements(text: str) -> Iterator[str]:
    """Yield the lines of the text, keeping together those of a list or a string that runs over several."""
    start = 0
    open_brackets = 0
    for mark in re.finditer(r"[\[\]\n]", _syntax_only(text)):
        if mark[0] == "[":
            open_brackets += 1
        elif mark[0] == "]":
            open_brackets = max(open_brackets - 1, 0)
        elif open_brackets == 0:
            yield text[start : mark.start()]
            start = mark.end()
    yield text[start:]


def _is_valid(statement: str) -> bool:
    try:
        tomllib.loads(statement)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _repaired(statement: str) -> str:
    """Return the first valid reading of a statement, or the statement itself if it has none."""
    if len(statement) > _LONGEST_REPAIRED or _is_valid(statement):
        return statement
    return next(filter(_is_valid, _readings(statement)), statement)


def _readings(statement: str) -> Iterator[str]:
    """Yield what a statement could have been meant to say, starting with the least changed."""
    setting = _SETTING.fullmatch(statement.replace(_NO_BREAK_SPACE, " "))
    if not setting:
        yield statement.translate(_PLAIN_QUOTES)
        return
    key = setting["key"].strip().replace(" ", "_")
    for value in _value_readings(setting["value"].strip()):
        yield f"{key} = {value}"


def _value_readings(typed: str) -> Iterator[str]:
    """Yield what the text after an `=` could have been meant to say, starting with the least changed."""
    value = typed.translate(_PLAIN_QUOTES)
    yield typed
    yield value
    quoted = _QUOTED_VALUE.fullmatch(value)
    table = _INLINE_TABLE.fullmatch(value)
    if quoted:
        # The string holds a Windows path's backslashes, or quotes of its own, so it is taken as it was typed.
        content = typed[quoted.start("content") : quoted.end("content")]
        if '"' not in content:
            yield _as_string(content)
    elif table:
        settings = map(_repaired, _settings_within(table["content"]))
        yield "{ " + ", ".join(settings) + " }"
    elif not value.startswith(("'", '"', "{")) and value.count("[") == value.count("]"):
        if value.startswith("["):  # The strings of this list may hold backslashes.
            yield re.sub(r'"([^"\n]*)"', lambda found: _as_string(found[1]), value)
        # As a last resort the value becomes a string, which the reader of that setting will interpret.
        without_comments = re.sub(r"#[^\n]*", "", value)
        yield _as_string(without_comments.strip())


def _settings_within(braces: str) -> list[str]:
    """Split what stands between braces at each comma that is followed by a key."""
    commas = [found.start() for found in re.finditer(r",(?=[\w\- ]++=)", _syntax_only(braces))]
    starts = [0, *(comma + 1 for comma in commas)]
    ends = [*commas, len(braces)]
    return [braces[start:end] for start, end in zip(starts, ends, strict=True)]


def _as_string(text: str) -> str:
    """Return the text as a TOML string, whose escapes are those of JSON."""
    return json.dumps(text, ensure_ascii=False)
