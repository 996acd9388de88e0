"""The report of `sweep`."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from reports.content.provenance import ANYTIME_NOTE, capped_note, options_of, provenance, settings
from reports.rendering.document import Document, Plot, Section, TextTable, percent_estimate
from reports.rendering.plots import GREY, SERIES, plot_label
from simcore import Sweep
from simcore.rules.options import written
from simcore.text import listed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_NAMED = 12


def sweep_document(s: Sweep) -> Document:
    size, opponents = len(s.best), len(s.against)
    cells = [percent_estimate(*rate) for rate in s.rows.iloc[:, size + 1 : size + 4].to_numpy()]
    rows = []
    for first in range(0, len(cells), opponents):
        setting = s.rows.iloc[first, :size].to_dict()
        mark = ""
        if _has_a_best(s):
            mark = "best" if setting == s.best else "too close" if setting in s.tied else ""
        rows.append((*map(written, setting.values()), mark, *cells[first : first + opponents]))
    table = TextTable((*s.best, "", *(f"Against {name}" for name in s.against)), rows, size + 1)
    if size == 1:
        plots = [Plot("sweep", "The win rate at each setting", partial(_curves, s))]
    else:
        plots = [
            Plot(
                f"sweep-{n + 1}",
                f"The win rate at each setting against {name}",
                partial(_heat_map, s, n),
                4.6,
            )
            for n, name in enumerate(s.against)
        ]
    sections = [
        Section(text=_findings(s)),
        *(Section(plot=plot, in_terminal=False) for plot in plots),
        Section("Games won, with 95 % intervals", table=table),
        *provenance(s.setup, (s.setup["strategy"], *s.setup["against"]), s.command),
    ]
    title = f"Sweeping {s.strategy} under {s.setup['rules_name']}: {s.games:,} games a matchup"
    return Document(title, _verdict(s), sections)


def _setting_count(s: Sweep) -> int:
    return len(s.rows) // len(s.against)


def _has_a_best(s: Sweep) -> bool:
    """Return whether the leading setting is clearly better than at least one other."""
    return len(s.tied) < _setting_count(s) - 1


def _verdict(s: Sweep) -> str:
    wins = f"{percent_estimate(*s.best_win_rate)} against {listed(s.against)}"
    if _setting_count(s) == 1:
        return f"Only {settings(s.best)} was played, so there is nothing to compare it with. It wins {wins}."
    if not s.changes_play:
        return "These settings all played the very same games, so none is best."
    rates = set(s.rows.iloc[:, len(s.best) + 1])
    if rates in ({0.0}, {1.0}):
        return f"Every setting {'won' if 1.0 in rates else 'lost'} every game, so none is best."
    if not _has_a_best(s):
        return (
            "No setting is shown to be better than another: the differences could be luck. "
            f"{settings(s.best)} did best here, and on fresh deals it wins {wins}."
        )
    return f"The best setting is {settings(s.best)}. On fresh deals it wins {wins}."


def _findings(s: Sweep) -> list[str]:
    if not _has_a_best(s):
        texts = []
    elif len(s.tied) > _MOST_NAMED:
        texts = [f"{len(s.tied)} other settings cannot be told from the best. They are marked below."]
    elif s.tied:
        texts = [f"These cannot be told from the best: {'; '.join(map(settings, s.tied))}."]
    else:
        texts = ["Every other setting is clearly worse."]
    if s.depends_on_opponent:
        bests = "; ".join(f"against {name}, {settings(best)}" for name, best in s.best_against.items())
        texts.append(f"The best depends on the opponent: {bests}.")
    if _has_a_best(s):
        texts.append(
            "All settings played the same decks, so they can differ clearly though their intervals overlap."
        )
    return texts + [ANYTIME_NOTE] * s.anytime_valid + capped_note(s.rows["capped_games"].sum())


def _ticks(axis: Any, values: list[Any]) -> None:
    """Settings are spaced evenly, since `never` has no place on a scale. The last is always named."""
    places = range(len(values) - 1, -1, -(len(values) // 13 + 1))
    axis.set_ticks(places, [plot_label(written(values[place])) for place in places])


def _curves(s: Sweep, axes: "Axes") -> None:
    ((name, values),) = s.setup["values"].items()
    for n, opponent in enumerate(s.against):
        value, low, high = 100 * s.rows.iloc[n :: len(s.against), 2:5].to_numpy().T
        colour, marker = SERIES[n % len(SERIES)]
        axes.fill_between(range(len(values)), low, high, color=colour, alpha=0.2, linewidth=0)
        axes.plot(value, color=colour, marker=marker, label=f"against {plot_label(opponent, 22)}")
    if len(set(s.setup["start_scores"])) == 1:
        axes.axhline(100 / options_of(s.setup).sides, color=GREY, linestyle="--", linewidth=1, label="par")
    if _has_a_best(s):
        axes.axvline(values.index(s.best[name]), color="black", linestyle=":", linewidth=1, label="best")
    _ticks(axes.xaxis, values)
    axes.set(xlabel=plot_label(name), ylabel="Games won, % (95 % bands)")
    axes.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))


def _heat_map(s: Sweep, opponent: int, axes: "Axes") -> None:
    (across, columns), (up, rows) = s.setup["values"].items()
    value, low, high = 100 * s.rows.iloc[opponent :: len(s.against), 3:6].to_numpy().T
    grid = value.reshape(len(columns), len(rows)).T
    # The colours span the intervals too, so that luck does not look like a difference.
    image = axes.imshow(grid, origin="lower", aspect="auto", cmap="cividis", vmin=low.min(), vmax=high.max())
    if len(columns) <= 11 and len(rows) <= 16:
        for (row, column), rate in np.ndenumerate(grid):
            colour = "black" if rate > (low.min() + high.max()) / 2 else "white"
            axes.text(column, row, f"{rate:.1f}", ha="center", va="center", color=colour, fontsize=9)
    _ticks(axes.xaxis, columns)
    _ticks(axes.yaxis, rows)
    axes.grid(False)
    axes.set(
        xlabel=plot_label(across), ylabel=plot_label(up), title=f"Against {plot_label(s.against[opponent])}"
    )
    axes.figure.colorbar(image, label=f"Games won, % (each within ±{(high - low).max() / 2:.1f})")
