"""The plots of `compare`."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from reports.rendering.document import label_of, number
from reports.rendering.plots import BLUE, GREY, ORANGE, plot_label
from simcore import Comparison

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _legend(axes: "Axes", c: Comparison, what: str) -> None:
    from matplotlib.patches import Patch

    patches = [Patch(color=ORANGE), Patch(color=BLUE)]
    labels = [f"{plot_label(c.second, 26)} {what}", f"{plot_label(c.first, 26)} {what}"]
    axes.legend(patches, labels, ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))


def margins(c: Comparison, axes: "Axes") -> None:
    bins = c.margins
    shares = 100 * bins["games"] / c.games
    colours = np.where(bins["low"] >= 0, BLUE, ORANGE)
    axes.bar(
        bins["low"], shares, width=bins["high"] - bins["low"], align="edge", color=colours, ec="white", lw=0.3
    )
    axes.axvline(c.margin.value, color="black", linestyle="--", linewidth=1)
    axes.set_ylim(0, shares.max() * 1.14)
    mean = f" mean {number(c.margin.value, sign=True)}"
    axes.text(c.margin.value, 0.99, mean, transform=axes.get_xaxis_transform(), va="top")
    # A few freak games would squeeze all the others into the middle.
    so_far = shares.cumsum()
    reach = max(
        -bins["low"][so_far > 0.02].min(), bins["high"][so_far - shares < 99.98].max(), abs(c.margin.value)
    )
    axes.set_xlim(-reach * 1.05, reach * 1.05)
    beyond = "; the end bars include all beyond" if bins["and_beyond"].any() else ""
    axes.set(xlabel=f"Final margin, points{beyond}", ylabel="Share of games, %")
    axes.xaxis.set_major_formatter(lambda value, _: number(value, sign=value != 0))
    _legend(axes, c, "ahead")


def convergence(c: Comparison, axes: "Axes") -> None:
    stages = c.convergence[c.convergence["games"] >= min(c.games / 300, 1000)]
    value, low, high = (100 * stages[column] for column in ("value", "low", "high"))
    axes.fill_between(stages["games"], low, high, color=BLUE, alpha=0.2, linewidth=0, label="95 % interval")
    axes.plot(stages["games"], value, color=BLUE, marker="o", markevery=[-1], label="Win rate so far")
    axes.axhline(100 * c.par, color=GREY, linestyle="--", label="Par")
    axes.set(xscale="log", xlabel="Games played", ylabel=f"Games won by {plot_label(c.first, 20)}, %")
    axes.xaxis.set_major_formatter(lambda games, _: number(games))
    axes.xaxis.set_minor_formatter("")
    axes.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))


def points(c: Comparison, sources: pd.DataFrame, axes: "Axes") -> None:
    gains = sources["difference"]
    errors = [gains - sources["low"], sources["high"] - gains]
    labels = [label_of(source) for source in sources.index]
    axes.barh(labels, gains, color=np.where(gains >= 0, BLUE, ORANGE), xerr=errors, capsize=3, height=0.6)
    axes.axvline(0, color="black", linewidth=1)
    axes.invert_yaxis()
    axes.yaxis.grid(False)
    reach = max([1, *sources["low"].abs(), *sources["high"].abs()]) * 1.1
    axes.set(xlim=(-reach, reach), xlabel="Difference in points a game, with 95 % intervals")
    _legend(axes, c, "gains")
