"""The plots of `variants`."""

import numpy as np

from reports.content.variants.figures import SKILL_MEASURES, RuleSetFigures, can_compare_skill, scale_of
from reports.rendering.document import Axes
from reports.rendering.plots import label_rows, legend_above, mark_zero, plot_label, series_style
from simcore.experiments.variants.agreement import DOES_NOT_FINISH
from simcore.experiments.variants.measures import NOT_MEASURED
from simcore.experiments.variants.vocabulary import LABELS, RATES


def draw_lengths(rule_sets: list[RuleSetFigures], time_limit: float | None, axes: Axes) -> None:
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


def draw_changes(base: RuleSetFigures, other: RuleSetFigures, axes: Axes) -> None:
    """Draw each player's change in each measure: in percentage points for a rate, and otherwise in % of the base."""
    measures = [measure for measure in other.values if _can_be_drawn(measure, base, other)]
    height = 0.7 / len(other.by_player)
    for index, (player, changes) in enumerate(other.changes_by_player.items()):
        colour, _ = series_style(index)
        for place, measure in enumerate(measures):
            change = changes[measure]
            scale = 100 / (1 if measure in RATES else abs(base.by_player[player][measure].value))
            axes.barh(
                place - 0.35 + (index + 0.5) * height,
                scale * change.value,
                xerr=scale * (change.high - change.value),
                color=colour,
                alpha=1 if other.differs_in(measure) else 0.3,
                height=height,
                capsize=2,
            )
        axes.barh(0, 0, color=colour, label=plot_label(player))
    mark_zero(axes)
    xlabel = "Change in %\n(percentage points in rows marked %)\nPale: no change can be stated"
    label_rows(axes, [LABELS[measure] for measure in measures], xlabel)
    legend_above(axes, columns=2)


def _can_be_drawn(measure: str, base: RuleSetFigures, other: RuleSetFigures) -> bool:
    if measure == "capped_games" or other.sizes[measure] in (NOT_MEASURED, DOES_NOT_FINISH):
        return False
    if measure in SKILL_MEASURES:
        return can_compare_skill([base, other])
    # A change from zero cannot be given in per cent.
    return measure in RATES or all(values[measure].value for values in base.by_player.values())


def draw_ranking(ranked: list[RuleSetFigures], measure: str, axes: Axes) -> None:
    """Draw each player's value of one measure under each rule set."""
    for index, player in enumerate(ranked[0].by_player):
        colour, marker = series_style(index)
        value, low, high = scale_of(measure) * np.array([one.by_player[player][measure] for one in ranked]).T
        bars = [value - low, high - value]
        axes.errorbar(
            value,
            range(len(ranked)),
            xerr=bars,
            fmt=marker,
            color=colour,
            capsize=3,
            label=plot_label(player),
        )
    label_rows(axes, [plot_label(one.name) for one in ranked], LABELS[measure])
    legend_above(axes, columns=2)
