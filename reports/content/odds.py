"""The report of `odds`: how often something happens, or how large it is, in the turns that meet a condition."""

import itertools
import re
import textwrap
from functools import partial
from graphlib import TopologicalSorter
from typing import Any

import numpy as np

from reports.content.notes import reading_notes
from reports.content.provenance import provenance
from reports.rendering.document import (
    Axes,
    Document,
    Plot,
    Section,
    TextTable,
    interval,
    number,
    percent,
    places_for,
)
from reports.rendering.plots import label_rows, plot_label, series_style
from simcore import Odds
from simcore.facts.declaring import About
from simcore.facts.expressions import ALL_FACTS, read_expression
from simcore.facts.words import amount_in_words, condition_in_words
from simcore.messages.text import counted
from simcore.rules.options import option_text
from simcore.system.shell import shell_command

NOT_CAUSES = (
    "These are odds, and not causes. The turns in which a player does one thing differ in many ways from those in "
    "which the player does another."
)
_RANK_NOTE = (
    "A fact about a rank is for the card that was thrown at the end of the turn, and never for the top of the pile. "
    "With no discard it is 0."
)
_ROTATION_NOTE = "Turns on the same cards go together, and the intervals allow for that."
# The verdict and the plot leave out a row whose interval is this many times as wide as is usual in the table.
_TOO_WIDE = 6
_MOST_SERIES = 6
# If every rate is below this, they get more decimal places.
_SMALL_RATE = 0.01


def report(odds: Odds) -> Document:
    setup = odds.setup
    title = (
        f"Odds under {setup['rules_name']}: the turns of {odds.strategy} in {counted(odds.games, 'game')} "
        f"against {odds.against}"
    )
    closing = provenance(
        setup, {one["strategy"]: one for one in (setup["strategy"], setup["against"])}.values(), odds.command
    )
    if odds.rows.empty:
        verdict = f"No turn met the condition, so there is no figure. It asks for turns in which {_condition(odds)}."
        advice = "Loosen the condition. If it is only rare, play more games with --games."
        return Document(title, of_the_discard(verdict), [Section(text=[advice]), *closing])
    rows = odds.rows.to_dict(orient="records")
    header = [*odds.by, "Turns", "How often" if odds.is_rate else "Mean", "95 % interval"]
    cells = [
        [*(label_of_value(row[name]) for name in odds.by), f"{row['turns']:,}", *figures_of(odds, row)]
        for row in rows
    ]
    splits = [f"'{name}' is {of_the_discard(split_in_words(name))}." for name in odds.by]
    names = frozenset().union(
        *(read_expression(text).names for text in (odds.expression, odds.when, *odds.by) if text)
    )
    splits += [_RANK_NOTE] if any(ALL_FACTS[name].about is About.RANK for name in names) else []
    height = 3.8 if odds.by else 1.6
    plot = Plot("odds", f"The mean of {odds.expression}", partial(_draw, odds), height)
    sections = [
        Section(
            text=[" ".join(splits)] if splits else [],
            table=TextTable(header, cells, numbers_from=len(odds.by)),
            plot=plot,
        ),
        Section(text=[" ".join([*reading_notes(odds.anytime_valid), _ROTATION_NOTE])]),
        _causes(odds),
    ]
    return Document(title, of_the_discard(_verdict(odds)), [*sections, *closing])


def of_the_discard(words: str) -> str:
    """Return words about the rank in question, which in a turn is that of its discard."""
    return re.sub(r"\bthe card\b(?! that)", "the card that you threw", words).replace(
        "that rank", "the rank you threw"
    )


def _condition(odds: Odds) -> str:
    return condition_in_words(read_expression(odds.when).tree) if odds.when else ""


def split_in_words(text: str) -> str:
    expression = read_expression(text)
    if expression.is_yes_or_no:
        return f"whether {condition_in_words(expression.tree)}"
    return "the card that you threw" if text == "discard" else amount_in_words(expression.tree)


def label_of_value(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    return value if isinstance(value, str) else f"{value:,.10g}"


def figures_of(odds: Odds, row: Any) -> tuple[str, str]:
    value, low, high = ((100 if odds.is_rate else 1) * row[part] for part in ("value", "low", "high"))
    if odds.is_rate and odds.rows["value"].max() >= _SMALL_RATE:
        return percent(value / 100), f"{number(low, 1)} to {number(high, 1)}"
    return number(value, places_for(low, high, 0)) + " %" * odds.is_rate, interval(low, high)


def clear_rows(odds: Odds) -> Any:
    """Return the rows whose figures are sure enough to quote or to draw."""
    rows = odds.rows
    widths = rows["high"] - rows["low"]
    by_turns = np.sqrt(rows["turns"])
    return rows[widths <= _TOO_WIDE * np.average(widths, weights=by_turns)]


def subject_of(odds: Odds) -> str:
    """Return the start of the answer, such as "When the pile is frozen, the chance that you took the pile"."""
    expression = read_expression(odds.expression)
    if odds.expression == "won":
        subject = "the chance that your side wins the game"
    elif odds.is_rate:
        subject = f"the chance that {condition_in_words(expression.tree)}"
    else:
        subject = f"the mean of {amount_in_words(expression.tree)}"
    return f"When {_condition(odds)}, {subject}" if odds.when else f"Over all your turns, {subject}"


def _verdict(odds: Odds) -> str:
    start = subject_of(odds)
    rows = clear_rows(odds).sort_values("value", kind="stable").to_dict(orient="records")
    if len(odds.rows) == 1:
        figure, its_interval = figures_of(odds, rows[0])
        return f"{start} is {figure} ({its_interval})."
    low, high = (
        f"{figures_of(odds, row)[0]} ({', '.join(f'{name}: {label_of_value(row[name])}' for name in odds.by)})"
        for row in (rows[0], rows[-1])
    )
    return f"{start} is {low}." if len(rows) == 1 else f"{start} runs from {low} to {high}."


def _causes(odds: Odds) -> Section:
    if not odds.tip or "+" in odds.strategy.partition("[")[0]:
        return Section(text=[NOT_CAUSES])
    setup = odds.setup
    changes = [
        word for name, value in setup["set"].items() for word in ("--set", f"{name}={option_text(value)}")
    ]
    words = [
        "canasta-sim",
        "tips",
        odds.tip,
        "--strategy",
        odds.strategy,
        "--rules",
        setup["rules"],
        *changes,
    ]
    return Section(
        text=[f"{NOT_CAUSES} To find what the choice itself is worth, test it as a tip:"],
        code=shell_command(words),
    )


def _draw(odds: Odds, axes: Axes) -> None:
    rows, scale = clear_rows(odds), 100 if odds.is_rate else 1
    measure = f"{textwrap.shorten(odds.expression, 40)}, {'% of turns' if odds.is_rate else 'mean'}"
    if not odds.by:
        value, low, high = scale * rows[["value", "low", "high"]].to_numpy(float)[0]
        axes.barh(0, value, 0.5, xerr=[[value - low], [high - value]], color=series_style(0)[0], capsize=3)
        label_rows(axes, [""], f"{measure} (line: 95 % interval)")
        return
    # The column with more values runs along the axis, and each value of the other has a line.
    along, *others = sorted(odds.by, key=lambda name: -rows[name].nunique())
    ticks = _in_order(rows, along, odds.by)
    series = _in_order(rows, others[0], odds.by) if others else [None]
    commonest = (
        rows.groupby(others[0], sort=False)["turns"].sum().nlargest(_MOST_SERIES).index if others else [None]
    )
    for index, shown in enumerate(one for one in series if one in commonest):
        part = rows[rows[others[0]] == shown] if others else rows
        value, low, high = scale * part[["value", "low", "high"]].to_numpy(float).T
        colour, marker = series_style(index)
        is_ordered = along != "discard" and not isinstance(ticks[0], bool)
        axes.errorbar(
            [ticks.index(one) for one in part[along]],
            value,
            [value - low, high - value],
            fmt=marker + "-" * is_ordered,
            color=colour,
            capsize=3,
            label=label_of_value(shown) if others else None,
        )
    labels = [label_of_value(one) for one in ticks]
    slant: dict[str, Any] = (
        {"rotation": 40, "ha": "right"} if len(labels) * max(map(len, labels)) > 70 else {}
    )
    axes.set_xticks(range(len(labels)), labels, **slant)
    axes.set(
        xlabel=f"{plot_label(along, 40)} (lines: 95 % intervals)",
        ylabel=measure,
        xlim=(-0.5, len(labels) - 0.5),
    )
    if odds.is_rate:
        axes.set_ylim(bottom=0)
    if others:
        axes.figure.legend(title=plot_label(others[0], 40), ncols=3, loc="outside upper center")


def _in_order(rows: Any, name: str, by: list[str]) -> list[Any]:
    """Return a column's values in their own order. The table is sorted by the first column, and then by the second."""
    if name == by[0]:
        return list(dict.fromkeys(rows[name].tolist()))
    order: TopologicalSorter[Any] = TopologicalSorter({value: () for value in rows[name].tolist()})
    for _, part in rows.groupby(by[0], sort=False):
        for earlier, later in itertools.pairwise(part[name].tolist()):
            order.add(later, earlier)
    return list(order.static_order())
