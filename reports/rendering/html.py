"""Save a document as an HTML page, with its plots as PNG files beside it.

The page embeds its own copy of each plot, so it can be sent to someone as a single file.
"""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import markupsafe

from reports.rendering.cards import FACES
from reports.rendering.document import Document
from reports.rendering.plots import as_png
from simcore.files import replace_file
from simcore.text import printable

PAGE = "report.html"


def write_page(folder: Path, document: Document) -> Path:
    """Write the page and its plots into `folder`, and return the path of the page."""
    pictures = {}
    for section in document.sections:
        if section.plot:
            png = as_png(section.plot)
            replace_file(folder / f"{section.plot.name}.png", png)
            pictures[section.plot.name] = markupsafe.Markup(base64.b64encode(png).decode())
    replace_file(folder / PAGE, _render(document, pictures).encode(errors="replace"))
    return folder / PAGE


def _render(document: Document, pictures: Mapping[str, markupsafe.Markup]) -> str:
    """Return the page's HTML. `pictures` holds each plot in base64, by the plot's name."""
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        trim_blocks=True,
        finalize=_escape_control_codes,
    )
    templates.globals["faces"] = FACES
    return templates.get_template(PAGE).render(document=document, pictures=pictures)


def _escape_control_codes(value: Any) -> Any:
    # The pictures are Markup, a subclass of str. They are large and already safe, so they are skipped.
    return printable(value) if type(value) is str else value
