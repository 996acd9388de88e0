"""The `verify` command, which judges a file of turns, scores and game records.

Each line of the file is one JSON object, whose keys show which of the three it is. A line may have an
`expect` with the answer that it should get, so that such a file can test another Canasta program against this
one.
"""

import itertools
import json
import os
import warnings
from collections.abc import Iterator, Mapping, Set
from pathlib import Path
from typing import Any

from simcore.inputs.json_lines import numbered_lines, object_on
from simcore.inputs.schemas import Schema, validated
from simcore.messages.errors import BadInput
from simcore.messages.text import normalise_name, quote
from simcore.notation import cases
from simcore.notation.case_schemas import RecordExpect, ScoreCase, ScoreExpect, TurnCase, TurnExpect
from simcore.notation.records import judge_record
from simcore.referee.check import answer_turn
from simcore.referee.score import score
from simcore.rules.loading import RulesWarning, preset
from simcore.system.files import opened_text

_TURN_KEYS = {field.alias or name for name, field in TurnCase.model_fields.items()}
_SCORE_KEYS = {field.alias or name for name, field in ScoreCase.model_fields.items()}
_JUDGES = {"turn": answer_turn, "score": score, "record": judge_record}
_EXPECT_MODELS: dict[str, type[Schema]] = {"turn": TurnExpect, "score": ScoreExpect, "record": RecordExpect}


def verify(path: "str | os.PathLike[str]") -> Iterator[dict[str, Any]]:
    """Yield an answer for each line that is not blank, with its `line` number and whether it is `ok`.

    A line that cannot be read gets an `error`; one that differs from its `expect` gets a `mismatch`.
    """
    lines = _numbered_lines(Path(path))
    first_two = list(itertools.islice(lines, 2))
    _refuse_other_layout(path, first_two)
    for number, line in itertools.chain(first_two, lines):
        if line.strip() in ("{", "["):
            raise _layout_error(path, number)
        yield {"line": number, **_answer_line(line)}


def _numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank, with its number."""
    with opened_text(path) as file:
        yield from numbered_lines(file)


def _refuse_other_layout(path: "str | os.PathLike[str]", first_two: list[tuple[int, str]]) -> None:
    """Refuse a file whose first two lines show that it does not have one object a line.

    That gives the user one error for the file, and not one for each line.
    """
    if not first_two:
        raise BadInput(
            f"{quote(path, 200)} has nothing to judge. Each line should be a turn, a score or a record."
        )
    if len(first_two) == 1:
        return
    (number, first), (_, second) = first_two
    first_is_an_object = first.lstrip().startswith("{") and first.rstrip().endswith("}")
    if not first_is_an_object and not second.lstrip().startswith("{"):
        raise _layout_error(path, number)


def _layout_error(path: "str | os.PathLike[str]", number: int) -> BadInput:
    return BadInput(
        f"{quote(path, 200)} does not hold one whole JSON object on each line, from line {number} on. "
        "If it is pretty-printed, write it again without indentation, as `jq -c` does."
    )


def _answer_line(line: str) -> dict[str, Any]:
    """Return the answer for one line, which has an `error` if the line cannot be judged."""
    try:
        with warnings.catch_warnings(action="ignore", category=RulesWarning):
            return _answer_object(object_on(line))
    except BadInput as error:
        return {"ok": False, "error": str(error)}
    except RecursionError:
        return {"ok": False, "error": "Not JSON that can be read: it is nested too deeply."}


def _answer_object(parsed: Mapping[str, Any]) -> dict[str, Any]:
    """Judge the object on one line, and compare the answer with its `expect` if it has one."""
    normalised = {normalise_name(key): value for key, value in parsed.items()}
    if normalised.get("rules") is not None:
        preset(str(normalised["rules"]))  # A file from someone else may name presets only, never other files.
    kind = _kind_of(normalised.keys())
    answer = _JUDGES[kind]({key: value for key, value in parsed.items() if normalise_name(key) != "expect"})
    if normalised.get("expect") is None:
        return {"kind": kind, "ok": answer.get("legal", True), **answer}
    mismatch = _mismatch(validated(_EXPECT_MODELS[kind], normalised["expect"]), answer)
    if mismatch:
        return {"kind": kind, "ok": False, **answer, "mismatch": mismatch}
    return {"kind": kind, "ok": True, **answer}


def _kind_of(keys: Set[str]) -> str:
    """Return whether an object with these keys is a `record`, a `score` or a `turn`."""
    if "deals" in keys:
        return "record"
    if keys & (_SCORE_KEYS - _TURN_KEYS):
        return "score"
    if "melds" in keys and not keys & (_TURN_KEYS - _SCORE_KEYS):
        return "score"
    return "turn"


def _mismatch(expect: Schema, answer: Mapping[str, Any]) -> str:
    """Return how the answer differs from what was expected, or an empty string if it does not."""
    expected = {key: value for key, value in expect if value is not None and key not in ("note", "reason")}
    if not expected:
        raise BadInput('expect names nothing to compare. Give it a key, like {"legal": true}.')
    if "hand" in expected:
        expected["hand"] = str(cases.packed(expected["hand"]))
    differences = []
    for key, value in expected.items():
        actual = answer.get(key, False)
        if actual != value:
            differences.append(f"expected {key} {json.dumps(value)}, got {json.dumps(actual)}")
    return "; ".join(differences)
