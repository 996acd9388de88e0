"""The report of `variants`."""

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from reports.content.provenance import ANYTIME_NOTE, provenance
from reports.rendering.document import Document, Plot, Section, TextTable, interval, number, places_for
from reports.rendering.plots import BLUE, ORANGE
from simcore import Variants
from simcore.experiments.variants_measures import MEASURES, NOT_MEASURED, RATES
from simcore.text import listed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LABELS = {
    "deals_per_game": "Deals a game",
    "turns_per_deal": "Turns a deal",
    "points_per_side_per_deal": "A side's points a deal",
    "deal_score_spread": "Spread of those points",
    "winning_margin": "Winning margin",
    "canastas_per_deal": "Canastas a deal",
    "natural_canastas_per_deal": "Natural canastas a deal",
    "pile_takes_per_deal": "Piles taken a deal",
    "cards_per_pile": "Cards in a taken pile",
    "go_out_rate": "Going out, %",
    "concealed_rate": "Concealed, %",
    "stock_out_rate": "Stock-outs, %",
    "blowout_rate": "Blow-outs, %",
    "comeback_rate": "Comebacks, %",
    "first_seat_edge": "First seat's edge, %",
    "skill_per_game": "Skill a game, %",
    "skill_per_deal": "Skill a deal, %",
    "capped_games": "Capped games",
}


def variants_document(v: Variants) -> Document:
    base, sections, headlines = v.measures.iloc[: len(MEASURES)], [], []
    for index, name in enumerate(v.rules[1:], 1):
        part = slice(index * len(MEASURES), (index + 1) * len(MEASURES))
        own, changes = v.measures.iloc[part], v.differences.iloc[part]
        rows = [
            _row(*triple) for triple in zip(base["value"], own["value"], changes.itertuples(), strict=True)
        ]
        headlines.append(_headline(changes))
        plot = Plot(f"changes-{index}", f"What changes under {name}", partial(_changes, base, changes), 5.2)
        table = TextTable(("", "First", "These", "Difference", "95 % interval", "Size"), rows)
        sections.append(Section(name, [f"Against {v.rules[0]}. {headlines[-1]}"], table, plot))
    if v.retuned:
        adapted = "It was tuned or trained anew for each rule set, wherever that found anything better."
    elif all(params == v.params[0] for params in v.params):
        adapted = "It was not tuned anew (--retune), so players who adapt to a rule may fare otherwise."
    else:
        adapted = "It was not tuned anew (--retune), but its own defaults differ among these rules."
    notes = [
        f"{v.strategy} plays every seat. {adapted}",
        f"Skill is how often {v.strategy} beats {v.weaker}. A blow-out is won by half the winner's total "
        "or more, and a comeback from a fifth of that total behind. The spread is a standard deviation.",
        *[ANYTIME_NOTE] * v.anytime_valid,
    ]
    if (v.differences["size"] == NOT_MEASURED).any():
        notes.append(
            "Some of these games were saved by an earlier version, which did not count the rows that are marked "
            "as not measured. To measure them, give the command again with a new folder for --out."
        )
    sections = [
        Section(text=notes),
        *sections,
        *provenance(v.setup, (v.setup["strategy"], v.setup["weaker"]), v.command),
    ]
    verdict = f"{v.rules[-1]} against {v.rules[0]}. {headlines[-1]}"
    return Document(f"{len(v.rules)} rule sets, {min(v.games):,} games or more each", verdict, sections)


def _row(base: float, own: float, change: "pd.Series") -> tuple[str, ...]:
    scale = 100 if change.measure in RATES else 1
    value, low, high = scale * change.value, scale * change.low, scale * change.high
    places = min(places_for(low, high, 0), 3)
    numbers = number(scale * base, places), number(scale * own, places), number(value, places, True)
    return _LABELS[change.measure], *numbers, interval(low, high, 0, True), change.size


def _headline(changes: pd.DataFrame) -> str:
    """Names the slight changes only if there are no others."""
    for sizes in (("much higher", "much lower", "higher", "lower"), ("slightly higher", "slightly lower")):
        parts = [
            f"{size.capitalize()}: {listed(_LABELS[name].lower().replace(', %', '') for name in names)}."
            for size in sizes
            if (names := list(changes["measure"][changes["size"] == size]))
        ]
        if parts:
            return " ".join(parts)
    if (changes["size"] == "not clear").any():
        return "These games show no clear difference. More games (--games) may show one."
    return "No difference that matters."


def _changes(base: pd.DataFrame, changes: pd.DataFrame, axes: "Axes") -> None:
    shown = [
        (change, 100 if change.measure in RATES else 100 / max(abs(first), 1e-9))
        for first, change in zip(base["value"], changes.itertuples(), strict=True)
        if change.measure != "capped_games"
        and change.size != NOT_MEASURED
        and (first or change.measure in RATES)
    ]
    for place, (change, scale) in enumerate(shown):
        colour = BLUE if "higher" in change.size else ORANGE if "lower" in change.size else "#bbbbbb"
        error = scale * (change.high - change.value)
        axes.barh(place, scale * change.value, xerr=error, color=colour, height=0.6, capsize=2)
    axes.set_yticks(range(len(shown)), [_LABELS[change.measure] for change, _ in shown])
    axes.axvline(0, color="black", linewidth=1)
    axes.yaxis.grid(False)
    axes.set(xlabel="Change, % (in points for a row marked %)\nGrey: negligible or not clear")
    axes.set_ylim(len(shown) - 0.4, -0.6)
