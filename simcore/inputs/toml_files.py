"""Read the TOML files that users write.

Valid TOML is read as it stands. A setting that is not valid is repaired if its meaning is plain, so that
`splash = yes`, `target = 5,000` and the curly quotes of a word processor all work. Mostly its value is put in quotes,
and the reader of that setting interprets it.
"""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from simcore.inputs.parsing import refuse_thousands_in_list, refuse_thousands_in_rising_list
from simcore.messages.errors import BadInput
from simcore.messages.text import normalise_name, quote
from simcore.system.files import read_text

# The time and memory that tomllib needs grow with the square of the parts of a dotted key.
MAX_KEY_PARTS = 100
_LONG_KEY = re.compile(rf"""(?:\. *+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+') *+){{{MAX_KEY_PARTS}}}""")
# This matches a line, together with the further lines of a list or a string that starts in it.
_STATEMENT = re.compile(
    r"""
    ^ (?: (?P<key> [^=\#\n]*+ ) = )?
    (?P<value>
        \ *+
        (?: "{3} (?: [^"\\] | \\. | "(?!"") )*+ "{3}
          | '{3} .*? '{3}
          | \[ (?: \#[^\n]*+ | "[^"\n]*+" | [^\]\[=] )*+ \]
        )?
        [^\n]*
    )
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_PLAIN_MARKS = str.maketrans("“”„‘’\u00a0", '"""\'\' ')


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
    if _LONG_KEY.search(text):
        raise BadInput(f"A key may have at most {MAX_KEY_PARTS} parts. Write settings like: target = 5000")
    repaired = _STATEMENT.sub(lambda statement: _repaired(statement["key"], statement["value"]), text)
    return tomllib.loads(text if _is_valid(text) else repaired, parse_float=str)


def _is_valid(text: str) -> bool:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _repaired(key: str | None, typed: str) -> str:
    """Return the first valid reading of a statement, starting with the least changed. A heading has no key."""
    value = typed.translate(_PLAIN_MARKS).strip()
    if key is None:
        return typed if _is_valid(typed) else value
    bare = re.sub(r"#[^\n]*", "", value).strip()
    readings = [typed, value]
    if quoted := re.fullmatch(
        r"""(["'])([^"]*)\1\s*(#.*)?""", value
    ):  # It may hold a Windows path's backslashes.
        readings.append(_as_string(typed.strip()[quoted.start(2) : quoted.end(2)]))
    elif table := re.fullmatch(r"\{(.*)\}\s*(#.*)?", value):
        settings = [setting.partition("=") for setting in re.split(r",(?=[\w\- ]++=)", table[1])]
        readings.append("{" + ",".join(_repaired(name, text) for name, _, text in settings) + "}")
    elif not value.startswith(("'", '"', "{")) and bare.count("[") == bare.count("]"):
        for numbers in re.findall(r"\[[\d\s,+-]++\]", bare):
            refuse_thousands_in_list(numbers)
            refuse_thousands_in_rising_list(numbers)
        readings += [re.sub(r'"([^"\n]*)"', lambda found: _as_string(found[1]), value), _as_string(bare)]
    keys = (key, key.translate(_PLAIN_MARKS).strip().replace(" ", "_"))
    return next(
        filter(_is_valid, (f"{name}={reading}" for reading in readings for name in keys)), f"{key}={typed}"
    )


def _as_string(text: str) -> str:
    """Return the text as a TOML string, whose escapes are those of JSON."""
    return json.dumps(text, ensure_ascii=False)
