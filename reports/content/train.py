"""The report of `train`."""

from functools import partial
from typing import TYPE_CHECKING

from reports.content.provenance import provenance
from reports.rendering.document import Document, Plot, Section, TextTable, number, percent, percent_estimate
from reports.rendering.plots import GREY, SERIES
from simcore import Training

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_VERDICTS = {
    "first": "The new net is better than",
    "second": "The new net is worse than",
    "equal": "The new net is as good as",
    "undecided": "The new net cannot be told from",
}


def training_document(t: Training) -> Document:
    rows = [(str(name), percent_estimate(*rate)) for name, rate in t.opponents.iterrows()]
    sections = [
        Section(table=TextTable(("Against", "Games won"), rows)),
        Section(
            "The learning curve",
            ["Each point is a short trial, always on the same decks. The bands are 95 % intervals."],
            plot=Plot("curve", "The win rate as the training went on", partial(_curve, t)),
            in_terminal=False,
        ),
        *provenance(t.setup, (), t.command),
    ]
    par = "" if t.par == 0.5 else f", where par is {percent(t.par)}"
    verdict = (
        f"{_VERDICTS[t.verdict]} the one that would otherwise play, which was trained for {t.otherwise}: "
        f"on fresh deals it wins {percent_estimate(*t.win_rate)}{par}."
    )
    return Document(f"Training {t.strategy}: {t.games:,} games of {t.setup['rules_name']}", verdict, sections)


def _curve(t: Training, axes: "Axes") -> None:
    for (name, rows), (colour, marker) in zip(t.curve.groupby("opponent", sort=False), SERIES, strict=False):
        axes.fill_between(rows["games"], 100 * rows["low"], 100 * rows["high"], color=colour, alpha=0.2, lw=0)
        axes.plot(rows["games"], 100 * rows["value"], color=colour, marker=marker, label=f"against {name}")
    axes.axhline(100 * t.par, color=GREY, linestyle="--", linewidth=1, label="par")
    axes.set(xlabel="Games of self-play", ylabel="Games won, %")
    axes.xaxis.set_major_formatter(lambda value, _: number(value))
    axes.locator_params(axis="x", nbins=5)
    axes.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
