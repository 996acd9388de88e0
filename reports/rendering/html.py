"""Draws a report into the folder of `--out`: its plots, and one page that holds them all."""

import base64
from pathlib import Path

import markupsafe

from reports.rendering.document import Document
from reports.rendering.plots import as_png
from simcore.files import replace_file
from simcore.text import printable

PAGE = "report.html"


def draw(folder: Path, document: Document) -> Path:
    """Returns the page."""
    import jinja2

    pictures = {}
    for section in document.sections:
        if section.plot:
            picture = as_png(section.plot)
            replace_file(folder / f"{section.plot.name}.png", picture)
            pictures[section.plot.name] = markupsafe.Markup(base64.b64encode(picture).decode())
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        trim_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    page = templates.get_template(PAGE).render(document=document, pictures=pictures)
    replace_file(folder / PAGE, page.encode(errors="replace"))
    return folder / PAGE
