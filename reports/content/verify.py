"""The lines that `verify` prints."""

from collections.abc import Mapping
from typing import Any

from simcore.text import counted, printable


def verified_line(answer: Mapping[str, Any]) -> str:
    """What there is to say about a line that failed."""
    if "error" in answer:
        problem = f"cannot be judged. {answer['error']}"
    elif "mismatch" in answer:
        problem = f"{answer['mismatch']}. {answer.get('reason', '')}"
    else:
        problem = f"illegal {answer['kind']}. {answer['reason']}"
    return printable(f"Line {answer['line']}: {problem}".strip())


def verified_total(passed: int, failed: int, unreadable: int) -> str:
    total = counted(passed + failed + unreadable, "line")
    return (
        f"{total}: {passed:,} right, {failed:,} illegal or unexpected, {unreadable:,} that cannot be judged."
    )
