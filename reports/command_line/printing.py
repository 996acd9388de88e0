"""How the commands show their progress and their results."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from simcore.messages.text import printable

if TYPE_CHECKING:
    from reports.rendering.document import Document


@contextlib.contextmanager
def progress(as_json: bool) -> Iterator[None]:
    """Show a progress bar during the block. With `--json`, whatever a plug-in prints goes to standard error."""
    from reports.rendering.progress_bar import ProgressBar
    from simcore.messages.progress import reporting_to

    plugin_output = contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout)
    with contextlib.closing(ProgressBar()) as bar, reporting_to(bar), plugin_output:
        yield


def print_result(data: Any, document: "Document", as_json: bool) -> None:
    """Print the data as JSON, or else the document."""
    from reports.rendering import terminal

    if as_json:
        click.echo(terminal.json_text(data))
    else:
        terminal.show(document)


def print_file_name(introduction: str, path: Path, as_json: bool) -> None:
    """Tell the user of a file that was written, without spoiling the JSON."""
    click.echo(f"\n{introduction} {printable(str(path))}", err=as_json)


def run_and_report(
    work: Callable[[], Any], out: Path | None, as_json: bool, resumes_without_out: bool = False
) -> None:
    """Run an experiment or a study, print its result and draw its report. After Ctrl-C, print what there is of it."""
    from reports.content import results

    try:
        with progress(as_json):
            result = work()
    except KeyboardInterrupt as stop:
        so_far = getattr(stop, "result", None)
        if so_far:
            print_result(*results.partial_report(so_far), as_json)
        if out:
            advice = f"The games so far are in {printable(str(out))}. To go on, give the same command again."
        elif resumes_without_out:
            advice = "To go on, give the same command again."
        elif so_far:
            advice = "No games were saved. With --out DIR, the same command goes on where it stopped."
        else:
            raise
        click.echo(f"\n{advice}", err=True)
        raise
    # The files come first, so that a closed pipe cannot lose them. The answer is printed even if they fail.
    try:
        page = results.write_pages(out, result) if out else None
    finally:
        print_result(result.to_json(), results.document_of(result), as_json)
    if page:
        print_file_name("The report is in", page, as_json)
