"""The report of `tune`: whether tuning made the strategy better, and what each change is worth."""

from functools import partial

from reports.content.meanings import meaning_of
from reports.content.notes import INTERVAL_NOTE, more_games_hint
from reports.content.provenance import provenance
from reports.rendering.document import (
    Axes,
    Document,
    Plot,
    Section,
    TextTable,
    number,
    percent,
    percent_estimate,
    rate_change,
)
from reports.rendering.plots import BLUE, GREY, ORANGE, PALE_GREY, draw_bars, legend_above, plot_label
from simcore import Tuning
from simcore.messages.text import listed
from simcore.rules.options import option_text

_WORTH_NOTE = (
    "'Worth' is how many wins in a hundred games the tuned strategy loses if that one change is undone. "
    "A change whose interval includes zero may be worth nothing. Of the changes that are worth nothing, "
    "about one in twenty will still seem to matter, by luck."
)
_SEARCH_NOTE = (
    "Each round of the search tried several sets of parameters on the same shuffles. They are varied on "
    "purpose, so on average they do worse than the final result. The band covers the middle 80 % of them."
)


def report(tuning: Tuning) -> Document:
    setup = tuning.setup
    sections = [Section(text=[INTERVAL_NOTE], table=_opponents_table(tuning))]
    if tuning.improved and not tuning.worth.empty:
        sections.append(_worth_section(tuning))
    if tuning.idle:
        note = f"These were left alone, since they never changed a move here: {listed(tuning.idle)}."
        sections.append(Section(text=[note]))
    if not tuning.search.empty:
        plot = Plot("search", "The win rates as the search went on", partial(_draw_search, tuning))
        sections.append(Section("The search", [_SEARCH_NOTE], plot=plot, in_terminal=False))
    sections += provenance(setup, [setup["strategy"], *setup["against"]], tuning.command)
    title = f"Tuning {tuning.strategy}: {tuning.games:,} games of {setup['rules_name']}"
    return Document(title, _verdict(tuning), sections)


def _verdict(tuning: Tuning) -> str:
    gain, gain_interval = rate_change(*tuning.gain)
    test = (
        "Tested on fresh deals, they change the share of games won "
        f"by {gain} percentage points ({gain_interval})."
    )
    if tuning.improved:
        return f"The tuned parameters are better. {test}"
    outcome = "worse" if tuning.gain.high < 0 else "not shown to be better"
    return (
        f"The tuned parameters are {outcome} than the starting ones. {test} "
        f"So keep the starting ones, which are what --save writes. {more_games_hint(tuning.games, tuning.timing)}"
    ).strip()


def _opponents_table(tuning: Tuning) -> TextTable:
    rows = []
    for opponent, rates in tuning.opponents.iterrows():
        name = f"{opponent} (untuned)" if opponent == tuning.strategy else str(opponent)
        rows.append(
            (name, percent(rates["start"]), percent_estimate(rates["value"], rates["low"], rates["high"]))
        )
    return TextTable(("Games won against", "Before tuning", "After tuning"), rows)


def _worth_section(tuning: Tuning) -> Section:
    rows = [
        (
            str(parameter),
            meaning_of(tuning.setup, parameter, after),
            option_text(before),
            option_text(after),
            *rate_change(worth, low, high),
        )
        for parameter, before, after, worth, low, high in tuning.worth.itertuples()
    ]
    table = TextTable(
        ("Parameter", "It is now", "Before", "After", "Worth", "95 % interval"), rows, numbers_from=2
    )
    height = 1.2 + 0.26 * len(rows)
    plot = Plot("worth", "What each changed parameter is worth", partial(_draw_worth, tuning), height)
    return Section("What each change is worth", [_WORTH_NOTE], table, plot)


def _draw_worth(tuning: Tuning, axes: Axes) -> None:
    worth = 100 * tuning.worth[["value", "low", "high"]]
    labels = [
        f"{plot_label(parameter, 22)}: {plot_label(option_text(before))} → {plot_label(option_text(after))}"
        for parameter, before, after, *_ in tuning.worth.itertuples()
    ]
    colours = [BLUE if is_clear else PALE_GREY for is_clear in (worth["low"] > 0) | (worth["high"] < 0)]
    draw_bars(axes, labels, worth, colours, "Extra wins per 100 games (grey: could be luck)")


def _draw_search(tuning: Tuning, axes: Axes) -> None:
    games = tuning.search["games"]
    average, low, high = (100 * tuning.search[column] for column in ("mean", "tenth", "ninetieth"))
    axes.fill_between(games, low, high, color=BLUE, alpha=0.2, lw=0, label="Middle 80 %")
    axes.plot(games, average, color=BLUE, marker=".", label="Average tried")
    axes.axhline(100 * tuning.opponents["start"].mean(), color=GREY, linestyle="--", label="Untuned")
    axes.axhline(100 * tuning.opponents["value"].mean(), color=ORANGE, label="Tuned")
    axes.set(xlabel="Games played", ylabel="Games won, all opponents, %")
    axes.xaxis.set_major_formatter(lambda value, _: number(value))
    axes.locator_params(axis="x", nbins=5)
    legend_above(axes, columns=4)
