"""The plots of `variants`."""

from typing import TYPE_CHECKING

from reports.content.variants_figures import LABELS, SKILL_MEASURES, RuleSetFigures, can_compare_skill
from reports.rendering.plots import BLUE, ORANGE, PALE_GREY, legend_above, mark_zero, plot_label, series_style
from simcore.experiments.variants_measures import NOT_MEASURED, RATES

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def draw_lengths(rule_sets: list[RuleSetFigures], time_limit: float | None, axes: "Axes") -> None:
    """Draw, for each rule set, the share of the games that are over after each number of minutes."""
    for index, one in enumerate(rule_sets):
        colour, marker = series_style(index)
        minutes, percentiles = list(one.minutes.values()), list(one.minutes)
        axes.plot(
            minutes, percentiles, color=colour, marker=marker, markevery=12, label=plot_label(one.name, 24)
        )
    if time_limit is not None:
        axes.axvline(time_limit, color="black", linestyle="--", linewidth=1, label="Time limit")
    axes.set(xlabel="Minutes, at the assumed pace", ylabel="Games finished, %", ylim=(0, 100))
    axes.set_xlim(left=0)
    legend_above(axes, columns=3)


def draw_changes(base: RuleSetFigures, other: RuleSetFigures, axes: "Axes") -> None:
    """Draw a bar for each measure: a rate's change in percentage points, and any other's in % of the base."""
    labels: list[str] = []
    for measure, change in other.changes.items():
        base_value = base.values[measure].value
        if measure == "capped_games" or other.sizes[measure] == NOT_MEASURED:
            continue
        if measure in SKILL_MEASURES and not can_compare_skill([base, other]):
            continue
        if measure in RATES:
            scale = 100.0
        elif base_value:
            scale = 100 / abs(base_value)
        else:
            continue  # A change from zero cannot be given in per cent.
        error = scale * (change.high - change.value)
        colour = _colour(other.sizes[measure])
        axes.barh(len(labels), scale * change.value, xerr=error, color=colour, height=0.6, capsize=2)
        labels.append(LABELS[measure])
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    mark_zero(axes)
    axes.yaxis.grid(False)
    axes.set_xlabel(
        "Change in %\n(percentage points in rows marked %)\nGrey: too small to matter, or could be luck"
    )


def _colour(size: str) -> str:
    if "higher" in size:
        return BLUE
    return ORANGE if "lower" in size else PALE_GREY
