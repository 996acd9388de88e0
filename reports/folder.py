"""The folder of `--out`: the result as JSON, its tables as CSV, its plots, and one page that holds them all."""

import base64
import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from reports.document import Document
from reports.plots import as_png
from reports.terminal import json_text
from simcore.errors import BadInput
from simcore.files import replace_file
from simcore.words import listed, printable, quote

RESULT, PAGE = "result.json", "report.html"
_OUR_ENDINGS = (".csv", ".png", ".json", ".html")


def claim(folder: Path, setup: Mapping[str, Any]) -> None:
    """Make sure, before any play, that this run can be saved here and that saving it destroys no other."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder):
            present = sorted(path.name for path in folder.iterdir() if path.suffix in _OUR_ENDINGS)
    except FileExistsError:
        raise BadInput(f"--out {quote(folder, 200)} is a file. Name a folder.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise BadInput(
            f"--out {quote(folder, 200)} cannot be written: {cause}. Name another folder."
        ) from None
    if not present:
        return
    try:
        saved = dict(json.loads((folder / RESULT).read_bytes())["setup"])
    except (OSError, ValueError, KeyError, TypeError):
        raise BadInput(
            f"--out {quote(folder, 200)} holds files that a report could overwrite, such as "
            f"{quote(present[0])}. Name a new or empty folder."
        ) from None
    wanted = json.loads(json.dumps(setup))
    if differing := [key for key in wanted if key != "version" and saved.get(key) != wanted[key]]:
        raise BadInput(
            f"--out {quote(folder, 200)} holds a different run: it differs in {listed(differing)}. "
            "Name another folder, or remove this one."
        )


def save(
    folder: Path, data: Mapping[str, Any], tables: Mapping[str, pd.DataFrame], document: Document
) -> Path:
    """Write everything, and return the page."""
    import jinja2

    replace_file(folder / RESULT, f"{json_text(data)}\n".encode())
    for name, frame in tables.items():
        flat = frame.reset_index() if frame.index.name else frame
        replace_file(folder / f"{name}.csv", flat.map(_as_text).to_csv(index=False).encode())
        replace_file(
            folder / f"{name}.json", f"{flat.to_json(orient='records', double_precision=15)}\n".encode()
        )
    pictures = {}
    for section in document.sections:
        if section.plot:
            picture = as_png(section.plot)
            replace_file(folder / f"{section.plot.name}.png", picture)
            pictures[section.plot.name] = base64.b64encode(picture).decode()
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        trim_blocks=True,
        finalize=lambda value: printable(value) if isinstance(value, str) and len(value) < 10_000 else value,
    )
    page = templates.get_template(PAGE).render(document=document, pictures=pictures)
    replace_file(folder / PAGE, page.encode(errors="replace"))
    return folder / PAGE


def _as_text(cell: Any) -> Any:
    """Keeps a spreadsheet from taking text for a formula."""
    if not isinstance(cell, str):
        return cell
    return ("'" if cell.lstrip().startswith(("=", "+", "-", "@")) else "") + printable(cell)
