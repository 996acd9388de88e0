"""Run the examples on a page of the manual, and bring the output that the page shows up to date.

A page's code blocks run from top to bottom in one scratch folder, which starts with a copy of examples/.
The words after a block's opening fence say how it is treated:

    console            Each `$ canasta-sim` line is run as written. The lines after it are its output.
    console exit=1     The same, for commands that should end with this exit code.
    pycon              A Python session, run by doctest.
    toml title="a.b"   A file, in any language, which is saved under this name for later examples.
    sh                 Commands shown without output. A `canasta-sim` line is tried on a few games.

Other blocks are not run. A command that needs another machine therefore goes in a `text` block.

Line wrapping is ignored when output is compared, and so are times and speeds such as `0.3 s` and
`6,092 games a second`. A table of speeds cannot be shown, since its numbers would be compared.

To show only the start of a command's output, end it with a line of `...`. With a blank line before the
dots, a rewrite keeps the same number of paragraphs. Without one, it keeps the same number of lines.
"""

import contextlib
import doctest
import io
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd

import cli
from tests.manual import ROOT

CODE_BLOCK = re.compile(r"^```(?P<header>\w[^\n]*)\n(?P<body>.*?)^```$", re.M | re.S)
ELLIPSIS = "..."
TIMING = re.compile(
    r"\d[\d,.]*\s+(s|seconds?|games\s+(a|per)\s+second)\b|(?<=takes)\s+(under\s+a\s+minute|about\s+\d+\s+minutes?)"
)
# The --games with which a command in an `sh` block is tried. `tune` refuses fewer than 1000.
TRIAL_GAMES = dict.fromkeys(("compare", "sweep", "tournament", "variants", "tips", "train", "advise"), "20")
TRIAL_GAMES |= {"bench": "20", "run": "20", "tune": "1000", "leaks": "20", "odds": "20", "playbook": "400"}


def with_real_output(page: str, folder: Path) -> str:
    """Run a page's examples in an empty folder, and return the page with any outdated output replaced."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    python_names = {}

    def run_block(block):
        header, body = block["header"], block["body"]
        language, *words = shlex.split(header)
        settings = dict(word.partition("=")[::2] for word in words)
        if "title" in settings:
            Path(settings["title"]).write_text(body, "utf-8")
        elif language == "console":
            body = _run_console(body, int(settings.get("exit", 0)))
        elif language == "pycon":
            body = _run_python(body, python_names)
        elif language == "sh":
            _try_on_few_games(body)
        return f"```{header}\n{body}```"

    with contextlib.chdir(folder):
        return CODE_BLOCK.sub(run_block, page)


def run_command(arguments: list[str], expected_code: int = 0) -> str:
    """Run canasta-sim in this process, and return its output and any error, without its progress messages."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = cli.run(arguments)
    assert code == expected_code, f"`{shlex.join(arguments)}` ended with code {code}:\n{err.getvalue()}"
    error = re.search(r"^Error: .*", err.getvalue(), re.M | re.S)
    return out.getvalue() + (error[0] if error else "")


def _run_line(line: str, expected_code: int = 0, more_arguments: tuple[str, ...] = ()) -> str:
    """Run one line as a shell would, and return what it shows. The line may end with `> FILE`."""
    command, _, file = line.partition(" > ")
    program, *arguments = shlex.split(command, comments=True)
    assert program == "canasta-sim", f"Only canasta-sim can be run in a console block, not: {line}"
    output = run_command([*arguments, *more_arguments], expected_code)
    if file:
        Path(file).write_text(output, "utf-8")
        return ""
    return output


def _try_on_few_games(block: str) -> None:
    for line in block.splitlines():
        if line.startswith("canasta-sim "):
            games = TRIAL_GAMES.get(line.split()[1])
            shortened = re.sub(r" --(games|rollouts) \S+", "", line) if games else line
            _run_line(shortened, more_arguments=("--games", games) if games else ())


def _run_console(block: str, expected_code: int) -> str:
    """Return a `console` block with the real output of each command."""
    before_first, *examples = re.split(r"^\$ ", block, flags=re.M)
    assert not before_first, f"A console block should start with a `$ ` prompt:\n{block}"
    rewritten = ""
    for example in examples:
        line, _, shown = example.partition("\n")
        real = _run_line(line, expected_code)
        if not is_current(shown, real):
            shown = shortened_like(shown, real)
        rewritten += f"$ {line}\n{shown}"
    return rewritten


def is_current(shown: str, real: str) -> bool:
    """Return whether the output that a page shows agrees with the real output."""
    shown_words, real_words = _words(shown), _words(real)
    if _is_shortened(shown):
        start = shown_words[:-1]
        return real_words[: len(start)] == start
    return shown_words == real_words


def shortened_like(shown: str, real: str) -> str:
    """Return the real output, cut to as many paragraphs or lines as the page shows now."""
    whole = "".join(line.rstrip() + "\n" for line in real.strip("\n").splitlines())
    if not _is_shortened(shown):
        return whole
    kept = shown.rstrip().removesuffix(ELLIPSIS)
    separator = "\n\n" if kept.endswith("\n\n") else "\n"
    parts = whole.rstrip("\n").split(separator)
    return separator.join([*parts[: kept.count(separator)], ELLIPSIS]) + "\n"


def _is_shortened(shown: str) -> bool:
    return shown.rstrip().splitlines()[-1:] == [ELLIPSIS]


def _words(output: str) -> list[str]:
    """Return the words of some output, without what depends on the terminal, the system or the clock."""
    output = re.sub(r"─+|-{3,}", " ", output)  # The line under a table's heading.
    output = re.sub(r"['\"]", "", output).replace("\\", "/")  # Windows quotes and writes paths differently.
    output = TIMING.sub("(timing)", output)
    return output.split()


class _SessionRewriter(doctest.DocTestRunner):
    """Runs a Python session, and writes it out again with the real output wherever doctest finds a fault."""

    def __init__(self) -> None:
        super().__init__(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
        self.session = ""

    def report_success(self, out, test, example, got):
        self._add(example.source, example.want)

    def report_failure(self, out, test, example, got):
        self._add(example.source, "".join(f"{line.rstrip() or '<BLANKLINE>'}\n" for line in got.splitlines()))

    def report_unexpected_exception(self, out, test, example, exc_info):
        raise exc_info[1]

    def _add(self, source: str, output: str) -> None:
        self.session += ">>> " + "\n... ".join(source.splitlines()) + "\n" + output


def _run_python(block: str, names: dict) -> str:
    """Return a `pycon` block with its real output. `names` carries variables on to the page's next block."""
    session = doctest.DocTestParser().get_doctest(block, names, "the manual", None, 0)
    rewriter = _SessionRewriter()
    # Left to itself, pandas would fit its tables to the terminal in which the tests happen to run.
    with pd.option_context("display.width", 110, "display.max_columns", 20):
        rewriter.run(session, clear_globs=False)
    names.update(session.globs)
    return rewriter.session
