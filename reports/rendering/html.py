"""Save a document as an HTML page, with its plots as PNG files beside it.

The page embeds its own copy of each plot, so it can be sent to someone as a single file.
"""

import base64
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import markupsafe

from reports.rendering.cards import FACES
from reports.rendering.document import Document
from reports.rendering.plots import as_png
from simcore.messages.errors import BadInput
from simcore.messages.text import printable, quote
from simcore.system.files import make_folder, replace_file

PAGE = "report.html"
TEMPLATES = Path(__file__).with_name("templates")
_LONE_PAGE_MARK = b"\n<!-- canasta-sim may replace this page. -->\n"


def write_page(folder: Path, document: Document) -> Path:
    """Write the page and its plots into `folder`, and return the path of the page."""
    pictures = {}
    for section in document.sections:
        if section.plot:
            png = as_png(section.plot)
            replace_file(folder / f"{section.plot.name}.png", png)
            pictures[section.plot.name] = markupsafe.Markup(base64.b64encode(png).decode())
    page = render(document, pictures).encode(errors="replace")
    for name in filter(None, (PAGE, document.page)):
        replace_file(folder / name, page)
    return folder / (document.page or PAGE)


def write_lone_page(folder: Path, page: str) -> Path:
    """Write a page that belongs to no saved run, and return its path. It replaces only another such page."""
    path = folder / PAGE
    if os.path.exists(path) and not (os.path.isfile(path) and path.read_bytes().endswith(_LONE_PAGE_MARK)):
        raise BadInput(f"--out {quote(folder, 200)} holds another {PAGE}. Name a new or empty folder.")
    replace_file(make_folder(folder) / PAGE, page.encode(errors="replace") + _LONE_PAGE_MARK)
    return path


def render(document: Document, pictures: Mapping[str, markupsafe.Markup]) -> str:
    """Return the page's HTML. `pictures` holds each plot in base64, by the plot's name."""
    return filled(PAGE, document=document, pictures=pictures)


def filled(template: str, **values: Any) -> str:
    """Return one of the templates, filled with these values. Any text among them is escaped."""
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        finalize=_escape_control_codes,
    )
    templates.globals["faces"] = FACES
    return templates.get_template(template).render(**values)


def _escape_control_codes(value: Any) -> Any:
    # The pictures are Markup, a subclass of str. They are large and already safe, so they are skipped.
    return printable(value) if type(value) is str else value
