"""Write command lines that the user can paste into the shell of this system."""

import re
import shlex
import sys
from collections.abc import Iterable

# PowerShell gives a meaning to commas, and to a colon or a dot in a word that starts with a dash.
_SAFE_ON_WINDOWS = re.compile(r"\w[\w+=:./\\-]*|[./\\][\w./\\-]*|-[\w=-]*")


def shell_command(words: Iterable[str]) -> str:
    """Join the words of a command, with the quotes that this system's shells need."""
    if sys.platform == "win32":
        return " ".join(map(_quoted_for_windows, words))
    return shlex.join(words)


def _quoted_for_windows(word: str) -> str:
    """Quote a word if need be, with the double quotes that both Command Prompt and PowerShell understand."""
    if _SAFE_ON_WINDOWS.fullmatch(word):
        return word
    # Windows reads backslashes as escapes only before a quote, and there they must be doubled.
    escaped = re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'
