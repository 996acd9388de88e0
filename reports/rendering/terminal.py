"""Print a document on standard output, or format data as JSON.

Names and notes come from users, so no text is ever read as rich's markup or as a terminal's control codes.
"""

import json
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from reports.rendering.document import Document, Section, TextTable, labelled_table
from simcore.messages.text import printable

_MAX_WIDTH = 110


def show(document: Document) -> None:
    """Print a document, leaving out its plots and the sections that are only for the HTML page."""
    console = _console()
    if document.verdict:
        _print_paragraph(console, document.title)
        console.print()
        _print_paragraph(console, document.verdict, style="bold")
    else:
        _print_paragraph(console, document.title, style="bold")
    for section in document.sections:
        if section.in_terminal:
            console.print()
            _print_section(console, section)


def json_text(data: Any, one_line: bool = False) -> str:
    """Return `data` as strict JSON, which has no NaN or infinity."""
    return json.dumps(data, indent=None if one_line else 2, allow_nan=False)


def _console() -> Console:
    console = Console(highlight=False, markup=False, emoji=False)
    console.width = min(console.width, _MAX_WIDTH) if console.is_terminal else _MAX_WIDTH
    return console


def _print_section(console: Console, section: Section) -> None:
    if section.title:
        _print_paragraph(console, section.title, style="bold")
    for paragraph in section.text:
        _print_paragraph(console, paragraph)
    if section.items:
        console.print(_rich_table(labelled_table([("-", item) for item in section.items])))
    if section.table:
        console.print(_rich_table(section.table))
    if section.code:
        for line in section.code.split("\n"):
            console.print(Text(f"  {printable(line)}"), soft_wrap=True)


def _print_paragraph(console: Console, text: str, style: str = "") -> None:
    """Print wrapped text, without the spaces that rich would leave at the ends of its lines."""
    for line in Text(printable(text), style=style).wrap(console, console.width):
        line.rstrip()  # A rich Text is stripped in place.
        console.print(line, soft_wrap=True)


def _rich_table(table: TextTable) -> RichTable:
    rich_table = RichTable(
        box=box.SIMPLE_HEAD, show_edge=False, show_header=any(table.header), header_style=""
    )
    for index, title in enumerate(table.header):
        rich_table.add_column(
            Text(printable(title)),
            justify="right" if index >= table.numbers_from else "left",
            overflow="fold",
        )
    for row in table.rows:
        rich_table.add_row(*(Text(printable(cell)) for cell in row))
    return rich_table
