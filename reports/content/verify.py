"""The output of `verify`: one line for each line of the file that failed, and then the totals."""

from collections.abc import Mapping
from typing import Any

from simcore.messages.text import counted, printable


def verified_line(answer: Mapping[str, Any]) -> str:
    """Return the message for a line that was illegal, was not as expected, or could not be judged."""
    if "error" in answer:
        problem = f"cannot be judged. {answer['error']}"
    elif "mismatch" in answer:
        problem = f"{answer['mismatch']}. {answer.get('reason', '')}"
    else:
        problem = f"illegal {answer['kind']}. {answer['reason']}"
    return printable(f"Line {answer['line']}: {problem}".strip())


def verified_total(passed: int, failed: int, unreadable: int) -> str:
    """Return the last line of the output, which counts the lines of each kind."""
    total = counted(passed + failed + unreadable, "line")
    return (
        f"{total}: {passed:,} right, {failed:,} illegal or unexpected, {unreadable:,} that cannot be judged."
    )
