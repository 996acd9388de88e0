"""The report of `sweep`: how a strategy does at each setting of one or two of its parameters.

A "setting" is one value for each swept parameter. `Sweep.rows` has a row for each setting and opponent, with
the opponent changing fastest.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from reports.content.meanings import meaning_of, settings_in_words
from reports.content.notes import reading_notes
from reports.content.provenance import provenance, rules_of, settings_text
from reports.rendering.document import Axes, Document, Plot, Section, TextTable, percent_estimate
from reports.rendering.plots import legend_above, mark_even_match, plot_label, series_style
from simcore import Sweep
from simcore.messages.text import listed
from simcore.rules.options import option_text
from simcore.stats.intervals import Floats

_MOST_TIES_NAMED = 12
_MOST_TICKS = 13
# A heat map with more columns or rows than this has no room for numbers in its cells.
_MOST_NUMBERED_COLUMNS = 11
_MOST_NUMBERED_ROWS = 16


def report(sweep: Sweep) -> Document:
    setup = sweep.setup
    notes = reading_notes(sweep.anytime_valid, sweep.rows["capped_games"].sum())
    sections = [
        Section(text=[*_findings(sweep), *notes]),
        *(Section(plot=plot, in_terminal=False) for plot in _plots(sweep)),
        Section("Games won at each setting", table=_table(sweep)),
        *provenance(setup, [setup["strategy"], *setup["against"]], sweep.command),
    ]
    title = (
        f"Trying settings of {sweep.strategy} under {setup['rules_name']}: "
        f"{sweep.games:,} games for each setting and opponent"
    )
    return Document(title, _verdict(sweep), sections)


def _win_rates(sweep: Sweep) -> Floats:
    """Return the win rates shaped (settings, opponents, 3). The last axis is the value, low and high."""
    # The columns are found by position, because a parameter could itself be named `value`, `low` or `high`.
    value_column = len(sweep.best) + 1  # The parameters come first, and then `against`.
    rates = sweep.rows.iloc[:, value_column : value_column + 3].to_numpy()
    return np.asarray(rates).reshape(-1, len(sweep.against), 3)


def _setting_count(sweep: Sweep) -> int:
    return len(sweep.rows) // len(sweep.against)


def _has_a_best(sweep: Sweep) -> bool:
    """Return whether the leading setting is clearly better than at least one other."""
    return len(sweep.tied) < _setting_count(sweep) - 1


def _verdict(sweep: Sweep) -> str:
    if sweep.best_by_rules:
        return _verdict_by_rules(sweep)
    best = settings_in_words(sweep.setup, sweep.best)
    wins = f"{percent_estimate(*sweep.best_win_rate)} against {listed(sweep.against)}"
    if _setting_count(sweep) == 1:
        return f"Only {best} was played, so there is nothing to compare it with. It wins {wins}."
    if not sweep.changes_play:
        return "These settings all played the very same games, so none is best."
    rates = _win_rates(sweep)[:, :, 0]
    if (rates == 1).all():
        return "Every setting won every game, so none is best."
    if (rates == 0).all():
        return "Every setting lost every game, so none is best."
    retest = f"Tested again on fresh deals, it wins {wins}."
    if not _has_a_best(sweep):
        return (
            "No setting is shown to be better than another: the differences could be luck. "
            f"The one that did best here is {best}. {retest}"
        )
    if "rule_options" in sweep.setup:
        return f"{sweep.strategy} wins most often under {best}. {retest}"
    return f"The best setting is {best}. {retest}"


def _parameter_and_option(sweep: Sweep) -> tuple[str, str]:
    """Return the two names of a sweep of a parameter with a rule option."""
    (option,) = sweep.setup["rule_options"]
    (parameter,) = sweep.best.keys() - {option}
    return parameter, option


def _clear_bests(sweep: Sweep) -> list[dict[str, Any]]:
    """Return the entries of `best_by_rules` whose best setting is clearly better than at least one other."""
    return [
        found
        for found in sweep.best_by_rules
        if len(found["tied"]) + 1 < _setting_count(sweep) / len(sweep.best_by_rules)
    ]


def _verdict_by_rules(sweep: Sweep) -> str:
    parameter, option = _parameter_and_option(sweep)
    if not _clear_bests(sweep):
        return f"No value of {parameter} is shown to be better than another, whatever {option} is."
    contenders = [
        [setting[parameter] for setting in (found["best"], *found["tied"])] for found in sweep.best_by_rules
    ]
    always_good = [
        option_text(value)
        for value in sweep.setup["values"][parameter]
        if all(value in under_one_value for under_one_value in contenders)
    ]
    if not always_good:
        return f"The best value of {parameter} depends on {option}."
    return (
        f"The best value of {parameter} is not shown to depend on {option}. Under every one of these rules, "
        f"{parameter} = {listed(always_good, 'or')} is the best or too close to the best to call."
    )


def _findings_by_rules(sweep: Sweep) -> list[str]:
    parameter, option = _parameter_and_option(sweep)
    clear_bests = _clear_bests(sweep)
    findings = []
    for found in sweep.best_by_rules:
        start = f"With {option} = {option_text(found['best'][option])},"
        if found not in clear_bests:
            findings.append(f"{start} the differences could be luck.")
            continue
        tied = listed(option_text(setting[parameter]) for setting in found["tied"])
        ending = f" Too close to call: {tied}." if tied else ""
        findings.append(
            f"{start} the best is {settings_in_words(sweep.setup, {parameter: found['best'][parameter]})}.{ending}"
        )
    return findings


def _findings(sweep: Sweep) -> list[str]:
    """Return the paragraphs on how the other settings compare with the best."""
    if sweep.best_by_rules:
        return _findings_by_rules(sweep)
    findings = []
    if _has_a_best(sweep):
        findings.append(_ties_sentence(sweep))
    if sweep.depends_on_opponent:
        bests = [
            f"against {name}, {settings_in_words(sweep.setup, best)}"
            for name, best in sweep.best_against.items()
        ]
        findings.append(f"The best depends on the opponent: {'; '.join(bests)}.")
    if _has_a_best(sweep):
        findings.append(
            "All settings met the same cards, so one can be clearly better than another even if their ranges "
            "below overlap."
        )
    return findings


def _ties_sentence(sweep: Sweep) -> str:
    if len(sweep.tied) > _MOST_TIES_NAMED:
        return f"{len(sweep.tied)} other settings are too close to the best to call. They are marked below."
    if sweep.tied:
        return f"These are too close to the best to call: {'; '.join(map(settings_text, sweep.tied))}."
    return "Every other setting is clearly worse."


def _table(sweep: Sweep) -> TextTable:
    parameters = list(sweep.best)
    explained = [name for name in parameters if name in sweep.setup.get("meanings", ())]
    rows = []
    for index, rates in enumerate(_win_rates(sweep)):
        setting = sweep.rows.iloc[index * len(sweep.against), : len(parameters)].to_dict()
        values = [option_text(value) for value in setting.values()]
        meaning = (
            [listed(meaning_of(sweep.setup, name, setting[name]) for name in explained)] if explained else []
        )
        rows.append((*values, *meaning, _mark(sweep, setting), *(percent_estimate(*rate) for rate in rates)))
    labels = (*parameters, *(["Meaning"] if explained else []), "")
    return TextTable(
        (*labels, *(f"Against {name}" for name in sweep.against)), rows, numbers_from=len(labels)
    )


def _mark(sweep: Sweep, setting: Mapping[str, Any]) -> str:
    if sweep.best_by_rules:
        bests = _clear_bests(sweep)
    else:
        bests = [{"best": sweep.best, "tied": sweep.tied}] if _has_a_best(sweep) else []
    if any(setting == found["best"] for found in bests):
        return "best"
    return "too close" if any(setting in found["tied"] for found in bests) else ""


def _plots(sweep: Sweep) -> list[Plot]:
    """Return one plot of curves if one parameter was swept, or a heat map for each opponent if two were."""
    if len(sweep.best) == 1:
        return [Plot("sweep", "The win rate at each setting", partial(_draw_curves, sweep))]
    return [
        Plot(
            f"sweep-{index + 1}",
            f"The win rate at each setting against {name}",
            partial(_draw_heat_map, sweep, index),
            height=4.6,
        )
        for index, name in enumerate(sweep.against)
    ]


def _draw_curves(sweep: Sweep, axes: Axes) -> None:
    ((parameter, values),) = sweep.setup["values"].items()
    for index, opponent in enumerate(sweep.against):
        rate, low, high = 100 * _win_rates(sweep)[:, index].T
        colour, marker = series_style(index)
        axes.fill_between(range(len(values)), low, high, color=colour, alpha=0.2, linewidth=0)
        axes.plot(rate, color=colour, marker=marker, label=f"Against {plot_label(opponent, 22)}")
    if len(set(sweep.setup["start_scores"])) == 1:  # With a head start, an even match's rate is unknown.
        mark_even_match(axes, 1 / rules_of(sweep.setup).options.sides)
    if _has_a_best(sweep):
        best_position = values.index(sweep.best[parameter])
        axes.axvline(best_position, color="black", linestyle=":", linewidth=1, label="Best setting")
    _set_ticks(axes.xaxis, values)
    axes.set(xlabel=plot_label(parameter), ylabel="Games won, %\n(shaded: 95 % interval)")
    legend_above(axes, columns=3)


def _draw_heat_map(sweep: Sweep, opponent_index: int, axes: Axes) -> None:
    (x_parameter, x_values), (y_parameter, y_values) = sweep.setup["values"].items()
    rates, lows, highs = 100 * _win_rates(sweep)[:, opponent_index].T
    grid = rates.reshape(len(x_values), len(y_values)).T
    # The colours span the intervals too, so that luck does not look like a difference.
    lowest, highest = lows.min(), highs.max()
    image = axes.imshow(grid, origin="lower", aspect="auto", cmap="cividis", vmin=lowest, vmax=highest)
    if len(x_values) <= _MOST_NUMBERED_COLUMNS and len(y_values) <= _MOST_NUMBERED_ROWS:
        for (row, column), rate in np.ndenumerate(grid):
            colour = "black" if rate > (lowest + highest) / 2 else "white"
            axes.text(column, row, f"{rate:.1f}", ha="center", va="center", color=colour, fontsize=9)
    title = f"Against {plot_label(sweep.against[opponent_index])}"
    if clear_bests := _clear_bests(sweep):
        title += f"\nFramed: the best for each {_parameter_and_option(sweep)[1]}"
        title += ", over all opponents" if len(sweep.against) > 1 else ""
    for found in clear_bests:
        best = found["best"]
        _frame_cell(axes, x_values.index(best[x_parameter]), y_values.index(best[y_parameter]))
    _set_ticks(axes.xaxis, x_values)
    _set_ticks(axes.yaxis, y_values)
    axes.grid(False)
    axes.set(xlabel=plot_label(x_parameter), ylabel=plot_label(y_parameter), title=title)
    axes.figure.colorbar(image, label=f"Games won, % (give or take {(highs - lows).max() / 2:.1f})")


def _frame_cell(axes: Axes, column: int, row: int) -> None:
    from matplotlib.patches import Rectangle

    axes.add_patch(
        Rectangle((column - 0.46, row - 0.46), 0.92, 0.92, fill=False, color="#D55E00", linewidth=2.5)
    )


def _set_ticks(axis: Any, values: list[Any]) -> None:
    """Label an axis with a parameter's values, evenly spaced, since `never` has no place on a scale.

    If there are too many, some are skipped. The count starts from the last, so that it is always shown.
    """
    step = len(values) // _MOST_TICKS + 1
    positions = range(len(values) - 1, -1, -step)
    axis.set_ticks(positions, [plot_label(option_text(values[position])) for position in positions])
