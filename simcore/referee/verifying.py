"""Judges a file of turns, scores and game records, one JSON object a line."""

import json
import os
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from simcore.errors import BadInput
from simcore.files import opened_text
from simcore.referee import cases
from simcore.referee.records import judge_record
from simcore.referee.scores import score
from simcore.referee.turns import POSITION_KEYS, answer_turn
from simcore.rules.loading import RulesWarning, preset
from simcore.words import quote

MAX_LINE = 16_000_000
_ONLY_IN_TURNS = {*POSITION_KEYS, *cases.MOVE_KEYS} - {"melds"}
_ONLY_IN_SCORES = {"hands", "threes", "went_out", "special_hand"}
_EXPECTED = {
    "turn": ("legal", "goes_out", "concealed", "reason", "hand"),
    "score": ("points", "items"),
    "record": ("legal", "reason"),
}


def verify(path: "str | os.PathLike[str]") -> Iterator[dict[str, Any]]:
    """An answer for each line that is not blank, with its `line` number and whether it is `ok`.

    A line that cannot be read gets an `error`; one that differs from its `expect` gets a `mismatch`.
    """
    judged = False
    with opened_text(Path(path)) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE and not line.endswith("\n"):
                while line and not line.endswith("\n"):
                    line = file.readline(MAX_LINE)
                answer = {"ok": False, "error": f"The line is over the limit of {MAX_LINE:,} characters."}
            elif line.strip():
                answer = _answer_line(line.lstrip("\ufeff"))
            else:
                continue
            judged = True
            yield {"line": number, **answer}
    if not judged:
        raise BadInput(
            f"{quote(path, 200)} has nothing to judge. Each line should be a turn, a score or a record."
        )


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise BadInput(f"{quote(key)} is given twice. Keep one.")
    return dict(pairs)


def _answer_line(line: str) -> dict[str, Any]:
    try:
        case = json.loads(line, object_pairs_hook=_no_repeats)
        with warnings.catch_warnings(action="ignore", category=RulesWarning):
            return _answer(case)
    except BadInput as error:
        return {"ok": False, "error": str(error)}
    except json.JSONDecodeError as error:
        return {
            "ok": False,
            "error": f"Not JSON: {error.msg} at column {error.colno}. Give one whole object a line.",
        }
    except (RecursionError, ValueError):
        return {
            "ok": False,
            "error": "Not JSON that can be read: it is nested too deeply, or a number is too long.",
        }


def _answer(line: Any) -> dict[str, Any]:
    if not isinstance(line, Mapping):
        raise BadInput("Each line should be one JSON object, in braces.")
    names = {cases.word_of(key): key for key in line}
    case = {key: value for key, value in line.items() if cases.word_of(key) != "expect"}
    if line.get(names.get("rules")) is not None:
        preset(str(line[names["rules"]]))  # A file from someone else may not make us open others.
    if "deals" in names:
        kind, answer = "record", judge_record(case)
    elif names.keys() & _ONLY_IN_SCORES or ("melds" in names and not names.keys() & _ONLY_IN_TURNS):
        kind, answer = "score", score(case)
    else:
        kind, answer = "turn", answer_turn(case)
    if line.get(names.get("expect")) is None:
        return {"kind": kind, "ok": answer.get("legal", True), **answer}
    mismatch = _mismatch(cases.Keys(line[names["expect"]], _EXPECTED[kind], f"a {kind}'s expect"), answer)
    return {"kind": kind, "ok": not mismatch, **answer, **({"mismatch": mismatch} if mismatch else {})}


def _mismatch(expect: cases.Keys, answer: Mapping[str, Any]) -> str:
    """Reasons are free text, so another program's is not held against ours."""
    expected: dict[str, Any] = {
        key: expect.flag(key) for key in ("legal", "goes_out", "concealed") if key in expect
    }
    if "points" in expect:
        expected["points"] = expect.number("points", -(2**62), 2**62)
    if "hand" in expect:
        expected["hand"] = str(cases.packed(expect.cards("hand")))
    if "items" in expect:
        expected["items"] = expect.given["items"]
    if not expected:
        raise BadInput('expect names nothing to compare. Give it a key, like {"legal": true}.')
    return "; ".join(
        f"expected {key} {json.dumps(value)}, got {json.dumps(answer.get(key, False))}"
        for key, value in expected.items()
        if answer.get(key, False) != value
    )
