"""The report of `train`: whether the newly trained net is better than the old one, and how it learned."""

from functools import partial

from reports.content.notes import INTERVAL_NOTE, par_clause
from reports.content.provenance import provenance
from reports.rendering.document import Axes, Document, Plot, Section, TextTable, number, percent_estimate
from reports.rendering.plots import legend_above, mark_even_match, series_style
from simcore import Training

_COMPARISONS = {
    "first": "is better than",
    "second": "is worse than",
    "equal": "is as good as",
    "undecided": "is not clearly better or worse than",
}
_NET_NOTE = "A net (a neural network) holds what the strategy has learned by playing against itself."
_CURVE_NOTE = (
    "Each point is a short test during the training, always on the same shuffles. "
    "The shaded bands are 95 % intervals."
)


def report(training: Training) -> Document:
    rows = [
        (str(opponent), percent_estimate(rate["value"], rate["low"], rate["high"]))
        for opponent, rate in training.opponents.iterrows()
    ]
    curve = Plot("curve", "The win rate as the training went on", partial(_draw_curve, training))
    sections = [
        Section(
            text=[_NET_NOTE, INTERVAL_NOTE], table=TextTable(("Against", "Games won by the new net"), rows)
        ),
        Section("How it learned", [_CURVE_NOTE], plot=curve, in_terminal=False),
        *provenance(training.setup, [], training.command),
    ]
    verdict = (
        f"The new net {_COMPARISONS[training.verdict]} the existing one, which was trained for "
        f"{training.otherwise}. Against it, on fresh deals, the new net wins "
        f"{percent_estimate(*training.win_rate)}{par_clause(training.par)}."
    )
    if not training.improved:
        verdict += " It has not beaten the net that it started from, so that one is what --save holds."
    title = f"Training {training.strategy}: {training.games:,} games of {training.setup['rules_name']}"
    return Document(title, verdict, sections)


def _draw_curve(training: Training, axes: Axes) -> None:
    for index, (opponent, rows) in enumerate(training.curve.groupby("opponent", sort=False)):
        colour, marker = series_style(index)
        axes.fill_between(rows["games"], 100 * rows["low"], 100 * rows["high"], color=colour, alpha=0.2, lw=0)
        axes.plot(
            rows["games"], 100 * rows["value"], color=colour, marker=marker, label=f"Against {opponent}"
        )
    mark_even_match(axes, training.par)
    axes.set(xlabel="Training games played against itself", ylabel="Games won, %")
    axes.xaxis.set_major_formatter(lambda value, _: number(value))
    axes.locator_params(axis="x", nbins=5)
    legend_above(axes, columns=3)
