"""Judges a file of turns, scores and game records, one JSON object a line."""

import itertools
import json
import os
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from simcore.errors import BadInput
from simcore.files import opened_text, warn_if_not_utf8
from simcore.notation import cases
from simcore.notation.cases import POSITION_KEYS
from simcore.notation.records import MAX_LINE, judge_record
from simcore.referee.check import answer_turn
from simcore.referee.score import score
from simcore.rules.loading import RulesWarning, preset
from simcore.text import quote

MAX_KEYS = 200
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
    lines = _lines(Path(path))
    start = list(itertools.islice(lines, 2))
    if not start:
        raise BadInput(
            f"{quote(path, 200)} has nothing to judge. Each line should be a turn, a score or a record."
        )
    is_spread_out = _starts_an_object(start[0][1]) and not _starts_an_object(start[-1][1])
    if is_spread_out and not start[0][1].rstrip().endswith("}"):
        raise _not_one_a_line(path, start[0][0])
    if len(start) > 1 and not any(_starts_an_object(line) for _, line in start):
        raise _not_one_a_line(path, start[0][0])
    for number, line in itertools.chain(start, lines):
        if line.strip() in ("{", "["):
            raise _not_one_a_line(path, number)
        yield {"line": number, **_answer_line(line)}


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank, with its number. Of a line over the limit, only the start is kept."""
    has_warned = False
    with opened_text(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
            rest = line
            while len(rest) > MAX_LINE and not rest.endswith("\n"):
                rest = file.readline(MAX_LINE + 1)
            has_warned = has_warned or warn_if_not_utf8(line, path)
            if line.strip():
                yield number, line.lstrip("\ufeff")


def _starts_an_object(line: str) -> bool:
    return line.lstrip().startswith("{")


def _not_one_a_line(path: "str | os.PathLike[str]", number: int) -> BadInput:
    return BadInput(
        f"{quote(path, 200)} does not hold one whole JSON object on each line, from line {number} on. "
        "If it is pretty-printed, write it again without indentation, as `jq -c` does."
    )


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(pairs) > MAX_KEYS:
        raise BadInput(f"An object may have at most {MAX_KEYS} keys, and one has {len(pairs):,}.")
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise BadInput(f"{quote(key)} is given twice. Keep one.")
    return dict(pairs)


def _answer_line(line: str) -> dict[str, Any]:
    if len(line.rstrip("\n")) > MAX_LINE:
        return {"ok": False, "error": f"The line is over the limit of {MAX_LINE:,} characters."}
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
