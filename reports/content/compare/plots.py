"""The three plots of `compare`. Blue stands for the first strategy and orange for the second."""

import numpy as np

from reports.rendering.document import Axes, label_of, number
from reports.rendering.plots import BLUE, ORANGE, draw_bars, legend_above, mark_even_match, plot_label
from simcore import Comparison

# This percentage of the games may fall off each end of the histogram. A few freak results would otherwise
# squeeze all the others into the middle.
_OUTLIER_PERCENT = 0.02


def draw_margins(result: Comparison, axes: Axes) -> None:
    """Draw a histogram of the first strategy's lead at the end of a game."""
    bins = result.margins
    percents = 100 * bins["games"] / result.games
    widths = bins["high"] - bins["low"]
    colours = np.where(bins["low"] >= 0, BLUE, ORANGE)
    axes.bar(bins["low"], percents, width=widths, align="edge", color=colours, ec="white", lw=0.3)

    average = result.margin.value
    axes.axvline(average, color="black", linestyle="--", linewidth=1)
    label = f" average {number(average, sign=True)}"
    axes.text(average, 0.99, label, transform=axes.get_xaxis_transform(), va="top")
    axes.set_ylim(0, percents.max() * 1.14)  # Leave room for that label above the bars.

    cumulative = percents.cumsum()
    left_end = bins["low"][cumulative > _OUTLIER_PERCENT].min()
    right_end = bins["high"][cumulative - percents < 100 - _OUTLIER_PERCENT].max()
    limit = max(-left_end, right_end, abs(average)) * 1.05
    axes.set_xlim(-limit, limit)

    xlabel = "Lead at the end of the game, points"
    if bins["and_beyond"].any():
        xlabel += "\nThe outermost bars include all larger leads"
    axes.set(xlabel=xlabel, ylabel="Share of games, %")
    axes.xaxis.set_major_formatter(lambda value, _: number(value, sign=value != 0))
    _colour_legend(axes, result, "ahead")


def draw_convergence(result: Comparison, axes: Axes) -> None:
    """Draw the win rate and its interval against the number of games played so far."""
    # In a long run, the wide intervals of the first few games would flatten the rest of the curve.
    first_shown = min(result.games / 300, 1000)
    stages = result.convergence[result.convergence["games"] >= first_shown]
    games = stages["games"]
    rate, low, high = (100 * stages[column] for column in ("value", "low", "high"))
    axes.fill_between(games, low, high, color=BLUE, alpha=0.2, linewidth=0, label="95 % interval")
    axes.plot(games, rate, color=BLUE, marker="o", markevery=[-1], label="Games won so far")
    mark_even_match(axes, result.par)
    axes.set(xscale="log", xlabel="Games played", ylabel=f"Games won by {plot_label(result.first, 20)}, %")
    axes.xaxis.set_major_formatter(lambda value, _: number(value))
    axes.xaxis.set_minor_formatter("")
    legend_above(axes, columns=3)


def draw_points(result: Comparison, names: list[str], axes: Axes) -> None:
    """Draw a bar for each of these sources of points."""
    sources = result.points.loc[names]
    colours = np.where(sources["difference"] >= 0, BLUE, ORANGE)
    xlabel = "Difference in points per game (black lines: 95 % intervals)"
    draw_bars(
        axes, list(map(label_of, sources.index)), sources[["difference", "low", "high"]], colours, xlabel
    )
    limit = max([1, *sources["low"].abs(), *sources["high"].abs()]) * 1.1
    axes.set_xlim(-limit, limit)
    _colour_legend(axes, result, "gains")


def _colour_legend(axes: Axes, result: Comparison, word: str) -> None:
    """Add a legend that names each colour's strategy, followed by `word`."""
    from matplotlib.patches import Patch

    labels = [f"{plot_label(strategy, 26)} {word}" for strategy in (result.second, result.first)]
    legend_above(axes, columns=2, handles=[Patch(color=ORANGE), Patch(color=BLUE)], labels=labels)
