"""The report of `variants`: how the games change when the rules do.

The first rule set is the base, and each of the others gets a section that compares it with the base. Three or more
rule sets are first shown side by side, and only the HTML page goes on to those sections.
"""

from functools import partial

from reports.content.notes import reading_notes
from reports.content.provenance import provenance
from reports.content.variants_figures import (
    LABELS,
    SKILL_MEASURES,
    RuleSetFigures,
    by_rule_set,
    can_compare_skill,
    places_of,
    scale_of,
    shown,
)
from reports.content.variants_headline import headline
from reports.content.variants_plots import draw_changes, draw_lengths
from reports.rendering.document import Document, Plot, Section, TextTable, interval, number, percent_estimate
from simcore import Variants
from simcore.experiments.variants_measures import NOT_MEASURED
from simcore.text import listed

_MOST_SIDE_BY_SIDE = 7
"""More rule sets than this do not fit the width of a page, so they go on in another table."""
_UNFAIR = "not fair"


def variants_document(variants: Variants) -> Document:
    setup = variants.setup
    rule_sets = by_rule_set(variants)
    base, *others = rule_sets
    time_limit = variants.pace["time_limit"] if variants.pace else None
    sections = [Section(text=[*_notes(variants), *_notes_on_skill(variants, rule_sets)])]
    if variants.pace:
        sections.append(_length_section(variants.pace, rule_sets))
    if len(others) > 1:
        sections += _side_by_side(rule_sets)
    sections += [
        _rule_set_section(base, other, index, in_terminal=len(others) == 1)
        for index, other in enumerate(others, 1)
    ]
    sections.append(Section("What the rows mean", _glossary(variants)))
    sections += provenance(setup, [setup["strategy"], setup["weaker"]], variants.command)
    title = f"Comparing {len(rule_sets)} rule sets, with at least {min(variants.games):,} games of each"
    return Document(title, headline(rule_sets, time_limit), sections)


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


def _notes_on_skill(variants: Variants, rule_sets: list[RuleSetFigures]) -> list[str]:
    notes = []
    if unfair := [one.name for one in rule_sets if not one.is_skill_fair]:
        notes.append(
            f"The skill figures for {listed(unfair)} are marked '{_UNFAIR}'. {variants.strategy} was not tuned for "
            "those rules, so it may win less than a player who knows them would. Add --retune to make them fair."
        )
    if len({one.sides for one in rule_sets}) > 1:
        notes.append(
            "The number of sides differs, so the skill figures cannot be compared: with no skill at all, one of "
            "two sides wins half of the games, and one of three wins a third."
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


def _length_section(pace: dict[str, float | None], rule_sets: list[RuleSetFigures]) -> Section:
    time_limit = pace["time_limit"]
    assumption = (
        f"The pace is an assumption, not a measurement: {pace['seconds_per_turn']:g} seconds for a turn, and "
        f"{pace['minutes_per_deal']:g} minutes to shuffle, deal and score each deal. Time a deal at your own table, "
        "and give your figures with --seconds-per-turn and --minutes-per-deal."
    )
    header = ["", "Average", "Half are over in", "8 games in 10 take"]
    if time_limit is not None:
        header.append(f"Over {time_limit:g} minutes")
    rows = []
    for one in rule_sets:
        row = [
            one.name,
            f"{number(one.values['minutes_per_game'].value)} min",
            f"{number(one.minutes[50])} min",
            f"{number(one.minutes[10])} to {number(one.minutes[90])} min",
        ]
        if time_limit is not None:
            row.append(percent_estimate(*one.values["over_limit_rate"]))
        rows.append(row)
    plot = Plot(
        "lengths", "The share of games finished as time passes", partial(draw_lengths, rule_sets, time_limit)
    )
    return Section("How long a game takes", [assumption], TextTable(header, rows), plot)


def _side_by_side(rule_sets: list[RuleSetFigures]) -> list[Section]:
    base, *others = rule_sets
    first_table, *rest = (
        _side_by_side_table([base, *others[start : start + _MOST_SIDE_BY_SIDE - 1]])
        for start in range(0, len(others), _MOST_SIDE_BY_SIDE - 1)
    )
    legend = f"A star marks a figure that clearly differs from the one for {base.name}."
    return [Section("Side by side", [legend], first_table), *(Section(table=table) for table in rest)]


def _side_by_side_table(rule_sets: list[RuleSetFigures]) -> TextTable:
    rows = []
    for measure in rule_sets[0].values:
        places = min(places_of(measure, one.values[measure]) for one in rule_sets)
        cells = []
        for one in rule_sets:
            is_comparable = measure not in SKILL_MEASURES or can_compare_skill([rule_sets[0], one])
            star = "* " if is_comparable and one.differs_in(measure) else ""
            cells.append(star + _figure(one, measure, places))
        rows.append((LABELS[measure], *cells))
    return TextTable(("", *(one.name for one in rule_sets)), rows)


def _figure(rule_set: RuleSetFigures, measure: str, places: int) -> str:
    text = shown(measure, rule_set.values[measure], places)
    return f"{text} ({_UNFAIR})" if measure in SKILL_MEASURES and not rule_set.is_skill_fair else text


def _rule_set_section(base: RuleSetFigures, other: RuleSetFigures, index: int, in_terminal: bool) -> Section:
    header = ("", base.name, other.name, "Difference", "95 % interval", "In words")
    rows = [_comparison_row(measure, base, other) for measure in other.values]
    text = ["'Not clear' means that the difference could be luck. The rows are explained at the end."]
    plot = Plot(
        f"changes-{index}", f"What changes under {other.name}", partial(draw_changes, base, other), 5.2
    )
    title = f"{other.name} compared with {base.name}"
    return Section(title, text, TextTable(header, rows), plot, in_terminal=in_terminal)


def _comparison_row(measure: str, base: RuleSetFigures, other: RuleSetFigures) -> tuple[str, ...]:
    change, scale = other.changes[measure], scale_of(measure)
    places = places_of(measure, change)
    is_comparable = measure not in SKILL_MEASURES or can_compare_skill([base, other])
    return (
        LABELS[measure],
        _figure(base, measure, places),
        _figure(other, measure, places),
        number(scale * change.value, places, sign=True),
        interval(scale * change.low, scale * change.high, sign=True),
        other.sizes[measure] if is_comparable else "cannot tell",
    )
