"""`Shown`: lets a result show itself in a notebook. The reports lie above `simcore`, so an entry point finds them."""

import importlib.metadata
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _reports() -> Any:
    return next(iter(importlib.metadata.entry_points(group="canasta_sim.reports", name="notebooks"))).load()


class Shown:
    """The base of whatever has a report."""

    def _repr_html_(self) -> str:
        return str(_reports().as_html(self))

    def plot(self) -> "Figure":
        """Return the main plot of its report, as a matplotlib figure."""
        figure: Figure = _reports().main_figure(self)
        return figure
