"""Shows a document, or JSON, on standard output. Users' text is never read as markup or control codes."""

import json
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from reports.rendering.document import Document, TextTable
from simcore.text import printable

_WIDEST = 110


def console() -> Console:
    found = Console(highlight=False, markup=False, emoji=False)
    found.width = min(found.width, _WIDEST) if found.is_terminal else _WIDEST
    return found


def show(document: Document) -> None:
    out = console()

    def paragraph(text: str, style: str = "") -> None:
        for line in Text(printable(text), style=style).wrap(out, out.width):
            line.rstrip()
            out.print(line, soft_wrap=True)

    paragraph(document.title, "" if document.verdict else "bold")
    if document.verdict:
        out.print()
        paragraph(document.verdict, "bold")
    for section in document.sections:
        if not section.in_terminal:
            continue
        out.print()
        if section.title:
            paragraph(section.title, "bold")
        for text in section.text:
            paragraph(text)
        if section.table:
            out.print(_table(section.table))
        for line in section.code.split("\n") if section.code else ():
            out.print(Text(f"  {printable(line)}"), soft_wrap=True)


def _table(table: TextTable) -> RichTable:
    shown = RichTable(box=box.SIMPLE_HEAD, show_edge=False, show_header=any(table.header), header_style="")
    for index, title in enumerate(table.header):
        shown.add_column(
            Text(printable(title)),
            justify="right" if index >= table.numbers_from else "left",
            overflow="fold",
        )
    for row in table.rows:
        shown.add_row(*(Text(printable(cell)) for cell in row))
    return shown


def json_text(data: Any, one_line: bool = False) -> str:
    return json.dumps(data, indent=None if one_line else 2, allow_nan=False)
