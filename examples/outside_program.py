"""Leaves every decision to another program, which may be written in any language.

The program reads one JSON position from each line of its standard input. It writes one answer on a line of its standard
output, and flushes it. Put its command line in COMMAND, and then:

    canasta-sim compare outside_program.py greedy
"""

import atexit
import contextlib
import functools
import json
import queue
import shutil
import subprocess
import sysconfig
import threading
from typing import Any

CANASTA_SIM = shutil.which("canasta-sim", path=sysconfig.get_path("scripts")) or "canasta-sim"
COMMAND = [CANASTA_SIM, "move", "--strategy", "club"]
SECONDS_TO_START = 120  # The limit on its first answer.
SECONDS_TO_ANSWER = 5  # The limit on every other.
DATA_FILES: list[str] = []  # Name the program's files here, so that a saved run notices when they change.
_LONGEST_LINE = 100_000


class Program:
    """The running program. A thread collects its lines, so that the wait for one can have a limit."""

    def __init__(self) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(COMMAND, stdin=pipe, stdout=pipe, encoding="utf-8", errors="replace")
        self.lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        self.seconds = SECONDS_TO_START
        threading.Thread(target=self._collect_lines, daemon=True).start()
        atexit.register(self.process.kill)

    def _collect_lines(self) -> None:
        assert self.process.stdout
        while line := self.process.stdout.readline(_LONGEST_LINE):
            self.lines.put(line)
        self.lines.put("")

    def ask(self, question: str) -> str:
        assert self.process.stdin
        with contextlib.suppress(OSError):  # If the program has ended, its output says so below.
            print(question, file=self.process.stdin, flush=True)
        try:
            line = self.lines.get(timeout=self.seconds)
        except queue.Empty:
            raise TimeoutError(f"The program did not answer within {self.seconds} seconds.") from None
        if not line:
            raise EOFError(f"The program ended without an answer. Its exit code was {self.process.wait(5)}.")
        self.seconds = SECONDS_TO_ANSWER
        return line


program = functools.cache(Program)  # It starts when it is first needed.


def play(position: dict[str, Any]) -> Any:
    try:
        return read_answer(program().ask(json.dumps(position)))
    except (TimeoutError, EOFError, ValueError):
        program().process.kill()  # A late answer must never be taken for the answer to another position.
        program.cache_clear()
        raise


def read_answer(line: str) -> Any:
    try:
        answer = json.loads(line)
    except ValueError:
        raise ValueError(f"The program answered {line.strip()[:200]!r}, which is not JSON.") from None
    if isinstance(answer, dict) and "error" in answer:
        raise ValueError(f"The program answered with an error: {answer['error']}")
    return answer
