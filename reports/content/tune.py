"""The report of `tune`."""

from functools import partial
from typing import TYPE_CHECKING

from reports.content.provenance import provenance
from reports.rendering.document import (
    Document,
    Plot,
    Section,
    TextTable,
    interval,
    number,
    percent,
    percent_estimate,
)
from reports.rendering.plots import BLUE, GREY, ORANGE, plot_label
from simcore import Tuning
from simcore.rules.options import written
from simcore.text import listed

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def tuning_document(t: Tuning) -> Document:
    opponents = [
        (
            "its start" if name == t.strategy else str(name),
            percent(row["start"]),
            percent_estimate(*row.iloc[1:]),
        )
        for name, row in t.opponents.iterrows()
    ]
    changes = [
        (
            str(name),
            written(start),
            written(tuned),
            number(100 * value, 1, True),
            interval(100 * low, 100 * high, 1, True),
        )
        for name, start, tuned, value, low, high in t.worth.itertuples()
    ]
    sections = [Section(table=TextTable(("Games won against", "Start", "Tuned"), opponents))]
    if changes:
        sections.append(
            Section(
                "What each change is worth",
                [
                    "In points of win rate: what the tuned strategy loses when that one parameter goes back to its "
                    "start. Each interval stands alone, so about one in twenty will miss zero by luck."
                ],
                TextTable(("Parameter", "Start", "Tuned", "Worth", "95 % interval"), changes),
                Plot(
                    "worth",
                    "What each changed parameter is worth",
                    partial(_worth, t),
                    1.2 + 0.26 * len(changes),
                ),
            )
        )
    if t.idle:
        sections.append(
            Section(text=[f"Left alone, since they never changed a move here: {listed(t.idle)}."])
        )
    if not t.search.empty:
        note = "Each generation's candidates played the same decks. They stray on purpose, so they trail the result."
        plot = Plot("search", "The candidates' win rates as the search went on", partial(_search, t))
        sections.append(Section("The search", [note], plot=plot, in_terminal=False))
    sections += provenance(t.setup, (t.setup["strategy"], *t.setup["against"]), t.command)
    return Document(
        f"Tuning {t.strategy}: {t.games:,} games of {t.setup['rules_name']}", _verdict(t), sections
    )


def _verdict(t: Tuning) -> str:
    gain = f"{number(100 * t.gain.value, 1, True)} points ({interval(100 * t.gain.low, 100 * t.gain.high, 1, True)})"
    if t.improved:
        return f"The tuned parameters are better: on fresh deals, the win rate changes by {gain}."
    return (
        f"The tuned parameters are not shown to be better than the start: "
        f"on fresh deals, the win rate changes by {gain}. "
        "Keep the start, or try more --games or fewer --params."
    )


def _search(t: Tuning, axes: "Axes") -> None:
    games, rates = t.search["games"], 100 * t.search[["mean", "tenth", "ninetieth"]]
    axes.fill_between(
        games, rates["tenth"], rates["ninetieth"], color=BLUE, alpha=0.2, lw=0, label="Middle 80 %"
    )
    axes.plot(games, rates["mean"], color=BLUE, marker=".", label="Candidates")
    axes.axhline(100 * t.opponents["start"].mean(), color=GREY, linestyle="--", label="Start")
    axes.axhline(100 * t.opponents["value"].mean(), color=ORANGE, label="Result")
    axes.set(xlabel="Games played", ylabel="Games won, all opponents, %")
    axes.xaxis.set_major_formatter(lambda value, _: number(value))
    axes.locator_params(axis="x", nbins=5)
    axes.legend(ncols=4, loc="lower center", bbox_to_anchor=(0.5, 1))


def _worth(t: Tuning, axes: "Axes") -> None:
    value, low, high = (100 * t.worth[column] for column in ("value", "low", "high"))
    labels = [
        f"{plot_label(name, 22)}: {plot_label(written(start))} → {plot_label(written(tuned))}"
        for name, start, tuned, *_ in t.worth.itertuples()
    ]
    colours = [BLUE if clear else "#bbbbbb" for clear in (low > 0) | (high < 0)]
    axes.barh(labels, value, color=colours, xerr=[value - low, high - value], capsize=2, height=0.6)
    axes.axvline(0, color="black", linewidth=1)
    axes.set(xlabel="Points of win rate (grey: not clear)", ylim=(len(labels) - 0.4, -0.6))
    axes.yaxis.grid(False)
