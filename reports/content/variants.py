"""The report of `variants`: how the games change when the rules do.

The first rule set is the base, and each of the others gets a section that compares it with the base. A
`change` in this file is one row of `Variants.differences`, as `itertuples` gives it. Its `size` is in words,
such as `much higher` or `not clear`.
"""

from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from reports.content.notes import reading_notes
from reports.content.provenance import provenance
from reports.rendering.document import Document, Plot, Section, TextTable, interval, number, places_for
from reports.rendering.plots import BLUE, ORANGE, PALE_GREY, mark_zero
from simcore import Variants
from simcore.experiments.variants_measures import NOT_MEASURED, RATES
from simcore.text import listed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# A label's unit follows a comma, and is left out when the label is used in a sentence.
_LABELS = {
    "deals_per_game": "Deals per game",
    "turns_per_deal": "Turns per deal",
    "points_per_side_per_deal": "A side's points per deal",
    "deal_score_spread": "Swing in a deal's points",
    "winning_margin": "Winning margin",
    "canastas_per_deal": "Canastas per deal",
    "natural_canastas_per_deal": "Natural canastas per deal",
    "pile_takes_per_deal": "Piles taken per deal",
    "cards_per_pile": "Cards in a taken pile",
    "go_out_rate": "Going out, % of deals",
    "concealed_rate": "Going out concealed, % of deals",
    "stock_out_rate": "Stock running out, % of deals",
    "blowout_rate": "Blow-outs, % of games",
    "comeback_rate": "Comebacks, % of games",
    "first_seat_edge": "Advantage of starting, %",
    "skill_per_game": "Skill in a game, %",
    "skill_per_deal": "Skill in a deal, %",
    "capped_games": "Games cut short",
}
_HEADER = ("", "Base rules", "These rules", "Difference", "95 % interval", "In words")
_LARGE_SIZES = ("much higher", "much lower", "higher", "lower")
_SLIGHT_SIZES = ("slightly higher", "slightly lower")
_MOST_PLACES = 3


def variants_document(variants: Variants) -> Document:
    setup, names = variants.setup, variants.rules
    sections = [Section(text=_notes(variants))]
    sections += [_rule_set_section(variants, index) for index in range(1, len(names))]
    sections.append(Section("What the rows mean", _glossary(variants)))
    sections += provenance(setup, [setup["strategy"], setup["weaker"]], variants.command)
    last_changes = _rows_of(variants.differences, len(names) - 1)
    verdict = f"{names[-1]} compared with {names[0]}. {_headline(last_changes)}"
    title = f"Comparing {len(names)} rule sets, with at least {min(variants.games):,} games of each"
    return Document(title, verdict, sections)


def _rows_of(table: pd.DataFrame, index: int) -> pd.DataFrame:
    """Return one rule set's rows from a table that has a row for each rule set and measure."""
    count = table["measure"].nunique()  # A run that an earlier version saved may have fewer measures.
    return table.iloc[index * count : (index + 1) * count]


def _notes(variants: Variants) -> list[str]:
    if variants.retuned:
        tuning = "It was tuned or trained anew for each rule set, wherever that made it better."
    elif all(params == variants.params[0] for params in variants.params):
        tuning = "It was not tuned anew (--retune), so players who adapt to a rule may get other results."
    else:
        tuning = "It was not tuned anew (--retune), but it has different built-in settings for these rules."
    notes = [f"{variants.strategy} plays every seat. {tuning}", *reading_notes(variants.anytime_valid)]
    if (variants.differences["size"] == NOT_MEASURED).any():
        notes.append(
            "Some of these games were saved by an earlier version, which did not count the rows that are "
            "marked as not measured. To measure them, give the command again with a new folder for --out."
        )
    return notes


def _glossary(variants: Variants) -> list[str]:
    return [
        "Swing: how far a side's points in a deal typically are from the average (the standard deviation).",
        "Blow-out: a game won by half the winner's total or more.",
        "Comeback: a game whose winner was once behind by a fifth of its final total or more.",
        "Advantage of starting: the extra wins per 100 games of the side that plays first in the first deal.",
        f"Skill: how often {variants.strategy} beats the weaker {variants.weaker}, in a whole game or in one "
        "deal. The higher it is, the less luck decides.",
        "Games cut short: those that nobody had won by the limit on the number of deals.",
    ]


def _rule_set_section(variants: Variants, index: int) -> Section:
    name = variants.rules[index]
    base_values = _rows_of(variants.measures, 0)["value"]
    values = _rows_of(variants.measures, index)["value"]
    changes = _rows_of(variants.differences, index)
    rows = [
        _table_row(base_value, value, change)
        for base_value, value, change in zip(base_values, values, changes.itertuples(), strict=True)
    ]
    text = [
        f"These rules are compared with the base rules, {variants.rules[0]}. {_headline(changes)}",
        "'Not clear' means that the difference could be luck. The rows are explained at the end.",
    ]
    draw = partial(_draw_changes, base_values, changes)
    plot = Plot(f"changes-{index}", f"What changes under {name}", draw, height=5.2)
    return Section(name, text, TextTable(_HEADER, rows), plot)


def _table_row(base_value: float, value: float, change: Any) -> tuple[str, ...]:
    scale = 100 if change.measure in RATES else 1
    low, high = scale * change.low, scale * change.high
    places = min(places_for(low, high, 0), _MOST_PLACES)
    return (
        _LABELS[change.measure],
        number(scale * base_value, places),
        number(scale * value, places),
        number(scale * change.value, places, sign=True),
        interval(low, high, sign=True),
        change.size,
    )


def _headline(changes: pd.DataFrame) -> str:
    """Return the sentences that name what changed. Slight changes are named only if there are no others."""
    sentences = _sentences_by_size(changes, _LARGE_SIZES) or _sentences_by_size(changes, _SLIGHT_SIZES)
    if sentences:
        return " ".join(sentences)
    if (changes["size"] == "not clear").any():
        return "These games show no clear difference. More games (--games) may show one."
    return "No difference that matters."


def _sentences_by_size(changes: pd.DataFrame, sizes: tuple[str, ...]) -> list[str]:
    """Return a sentence such as `Much higher: deals per game.` for each of these sizes that occurs."""
    sentences = []
    for size in sizes:
        measures = changes["measure"][changes["size"] == size]
        labels = [_LABELS[measure].partition(",")[0].lower() for measure in measures]
        if labels:
            sentences.append(f"{size.capitalize()}: {listed(labels)}.")
    return sentences


def _draw_changes(base_values: pd.Series, changes: pd.DataFrame, axes: "Axes") -> None:
    """Draw a bar for each measure: a rate's change in percentage points, and any other's in % of the base."""
    labels: list[str] = []
    for base_value, change in zip(base_values, changes.itertuples(), strict=True):
        if change.measure == "capped_games" or change.size == NOT_MEASURED:
            continue
        if change.measure in RATES:
            scale = 100.0
        elif base_value:
            scale = 100 / max(abs(base_value), 1e-9)
        else:
            continue  # A change from zero cannot be given in per cent.
        error = scale * (change.high - change.value)
        colour = _colour(change.size)
        axes.barh(len(labels), scale * change.value, xerr=error, color=colour, height=0.6, capsize=2)
        labels.append(_LABELS[change.measure])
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
