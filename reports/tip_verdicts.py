"""The report of `tips`."""

from functools import partial
from typing import TYPE_CHECKING

from reports.document import Document, Plot, Section, Table, interval, number, percent
from reports.plots import SERIES, short
from reports.provenance import ANYTIME_NOTE, capped_note, provenance
from simcore import Tips
from simcore.words import listed

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def tips_document(t: Tips) -> Document:
    rows = [
        (
            row.tip,
            row.against,
            f"undecided; about {row.more_games:,} more games"
            if row.more_games
            else row.verdict.replace("-", " "),
            number(100 * row.value, 1, True),
            interval(100 * row.low, 100 * row.high, 1, True),
            percent(row.fired_rate),
        )
        for row in t.rows.itertuples()
    ]
    notes = [
        "The effect is the win rate with the tip less that without it, in points, on the same decks. Applied is "
        "the share of deals in which it changed a move. Verdicts allow for the number of rows.",
        *[f"{t.strategy} has no parameters for {listed(t.skipped)}."] * bool(t.skipped),
        *[ANYTIME_NOTE] * t.anytime_valid,
        *capped_note(t.rows["capped_games"].sum()),
    ]
    plot = Plot(
        "tips", "Each tip's effect on the win rate", partial(_effects, t), 1.5 + 0.2 * min(len(rows), 150)
    )
    sections = [
        Section(
            "",
            notes,
            Table(("Tip", "Against", "Verdict", "Effect", "95 % interval", "Applied"), rows, 3),
            plot,
        )
    ]
    for tip in t.rows.drop_duplicates("tip").itertuples():
        start = f", from scores of {tip.start_scores}" if tip.start_scores.strip("0:") else ""
        meaning = f"{tip.says} Taken to mean {tip.follow}, in place of {tip.instead}{start}. {tip.note}"
        text = meaning.strip() + (" A game in which it changed a move:" if tip.replay else "")
        sections.append(Section(tip.tip, [text], code=tip.replay))
    sections += provenance(t.setup, (t.setup["strategy"], *t.setup["against"]), t.command)
    title = f"Tips for {t.strategy} under {t.setup['rules_name']}: {t.games:,} games a matchup"
    return Document(title, _verdict(t), sections)


def _verdict(t: Tips) -> str:
    first = t.rows.drop_duplicates("tip")
    parts = [
        f"{label}: {listed(names)}."
        for word, label in (("helps", "Helps"), ("hurts", "Hurts"))
        if (names := list(first["tip"][first["verdict"] == word]))
    ]
    return f"Against {first['against'].iloc[0]}. {' '.join(parts) or 'No tip clearly helps or hurts.'}"


def _effects(t: Tips, axes: "Axes") -> None:
    names = list(t.rows["tip"].drop_duplicates())
    opponents = len(t.rows) // len(names)
    for n in range(opponents):
        rows, (colour, marker) = t.rows.iloc[n::opponents], SERIES[n % len(SERIES)]
        places = [place + 0.5 * ((n + 0.5) / opponents - 0.5) for place in range(len(names))]
        errors, label = 100 * (rows["high"] - rows["value"]), f"against {short(rows['against'].iloc[0], 18)}"
        axes.errorbar(
            100 * rows["value"], places, xerr=errors, fmt=marker, color=colour, capsize=2, ms=5, label=label
        )
    axes.axvline(0, color="black", linewidth=1)
    axes.set_yticks(range(len(names)), [short(name, 24) for name in names])
    axes.set(xlabel="Effect on the win rate, points (95 % intervals)", ylim=(len(names) - 0.5, -0.5))
    axes.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
