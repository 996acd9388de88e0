"""Show a result in a notebook as its report does. `simcore` finds this module by an entry point."""

import base64
from typing import TYPE_CHECKING, Any

import markupsafe

from reports.content.results import document_of
from reports.rendering import html
from reports.rendering.plots import as_figure, as_png
from simcore import Study
from simcore.messages.errors import BadInput

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def as_html(result: Any) -> str:
    """Return a result's report as a piece of a page, whose style touches nothing around it."""
    document = document_of(result)
    pictures = {
        plot.name: markupsafe.Markup(base64.b64encode(as_png(plot)).decode()) for plot in document.plots
    }
    return html.filled("notebook.html", document=document, pictures=pictures)


def main_figure(result: Any) -> "Figure":
    """Return the first plot of a result's report, or of a study's first experiment."""
    results = result.results.values() if isinstance(result, Study) else [result]
    plots = [plot for one in results for plot in document_of(one).plots]
    if not plots:
        raise BadInput(f"This result has nothing to plot. {document_of(result).verdict}")
    return as_figure(plots[0])
