"""The report of `variants`: how the games change when the rules do.

The first rule set is the base, and each of the others gets a section that compares it with the base. Three or more
rule sets are first shown side by side, and only the HTML page goes on to those sections.
"""

from functools import partial

from reports.content.notes import more_games_hint, reading_notes
from reports.content.provenance import provenance
from reports.content.variants.figures import (
    SKILL_MEASURES,
    RuleSetFigures,
    by_rule_set,
    can_compare_skill,
    places_of,
    scale_of,
    shown,
)
from reports.content.variants.headline import headline
from reports.content.variants.plots import draw_changes, draw_lengths, draw_ranking
from reports.rendering.document import Document, Plot, Section, TextTable, interval, number, percent_estimate
from simcore import Variants
from simcore.experiments.variants.agreement import DEPENDS, direction_of
from simcore.experiments.variants.measures import NOT_MEASURED
from simcore.experiments.variants.tables import ranking
from simcore.experiments.variants.vocabulary import LABELS
from simcore.messages.text import listed

_MOST_SIDE_BY_SIDE = 6
"""More figures than this, beside the first rule set's, do not fit a page's width, and go on in another table."""
_UNFAIR = "not fair"
_ONE_NET_NOTE = (
    " What expert has learned is held in a net. It has different nets for these rules, and that alone moves its "
    "figures. So a change must also show when one net plays all the rules, or it is 'not confirmed'."
)


def report(variants: Variants) -> Document:
    setup = variants.setup
    rule_sets = by_rule_set(variants)
    base, *others = rule_sets
    time_limit = variants.pace["time_limit"] if variants.pace else None
    sections = [Section(text=[*_notes(variants), *_notes_on_skill(variants, rule_sets)])]
    if variants.pace:
        sections.append(_length_section(variants.pace, rule_sets))
    if variants.ranked_by:
        sections.append(
            _ranking_section(rule_sets, variants.ranked_by, ranking(variants.by_player, variants.ranked_by))
        )
    elif len(others) > 1:
        sections += _side_by_side(rule_sets)
    sections += [
        _rule_set_section(base, other, index, in_terminal=len(others) == 1 and not variants.ranked_by)
        for index, other in enumerate(others, 1)
    ]
    sections.append(Section("What the rows mean", glossary(variants.weaker)))
    sections += provenance(setup, [setup["strategy"], setup["weaker"]], variants.command)
    title = f"Comparing {len(rule_sets)} rule sets, with at least {min(variants.games):,} games of each"
    hint = more_games_hint(min(variants.games), variants.timing)
    return Document(title, headline(rule_sets, time_limit, variants.ranked_by, hint), sections)


def _notes(variants: Variants) -> list[str]:
    if variants.retuned:
        tuning = "It was tuned or trained anew for each rule set, wherever that made it better."
    elif all(params == variants.params[0] for params in variants.params):
        tuning = "It was not tuned anew (--retune), so players who adapt to a rule may get other results."
    else:
        tuning = "It was not tuned anew (--retune), but it has different built-in settings for these rules."
    who_plays = f"{variants.strategy} plays every seat. {tuning}"
    if variants.needs_agreement:
        who_plays = _two_players_note(variants)
    notes = [who_plays, *reading_notes(variants.anytime_valid)]
    if (variants.differences["size"] == NOT_MEASURED).any():
        notes.append(
            "Some of these games were saved by an earlier version, which did not count the rows that are "
            "marked as not measured. To measure them, give the command again with a new folder for --out."
        )
    return notes


def _two_players_note(variants: Variants) -> str:
    games = variants.by_player.groupby("player", sort=False)["games"].min()
    first, *second = games.index
    if not second:
        return f"{first} plays every seat, and was first tuned for any rules that it did not know."
    suited = "was first trained for them" if variants.retuned else "adapts to them by itself"
    return (
        f"Two unlike players each played every seat. {first} goes by rules of thumb, and was first tuned for any rules "
        f"that it did not know. {second[0]} taught itself, {suited}, and played {games.iloc[1]:,} games of each. "
        "A change is stated only if both show it."
        + (_ONE_NET_NOTE if variants.by_player["difference_with_one_net"].notna().any() else "")
    )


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


def glossary(weaker: str) -> list[str]:
    return [
        "Swing: how far a side's points in a deal typically are from the average (the standard deviation).",
        "Blow-out: a game won by half the winner's total or more.",
        "Comeback: a game whose winner was once behind by a fifth of its final total or more.",
        "Advantage of starting: the extra wins per 100 games of the side that plays first in the first deal.",
        f"Skill: how often the player beats the weaker {weaker}, in a whole game or in one "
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
    first_player, *others = rule_sets[0].by_player
    text = [assumption, *([f"These lengths are those of {first_player}'s games."] if others else [])]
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
    return Section("How long a game takes", text, TextTable(header, rows), plot)


def _ranking_section(rule_sets: list[RuleSetFigures], measure: str, order: list[int]) -> Section:
    ranked, scale = [rule_sets[place] for place in order], scale_of(measure)
    rows = []
    for number_in_order, one in enumerate(ranked, 1):
        figures = [
            f"{shown(measure, values[measure], places_of(measure, values[measure]))} "
            f"({interval(scale * values[measure].low, scale * values[measure].high)})"
            for values in one.by_player.values()
        ]
        rows.append((str(number_in_order), one.name, *figures, _in_words(measure, rule_sets[0], one)))
    header = ("", "", *ranked[0].by_player, f"Against {rule_sets[0].name}")
    plot = Plot("ranking", LABELS[measure], partial(draw_ranking, ranked, measure), 1.4 + 0.4 * len(ranked))
    return Section(f"{LABELS[measure]}, from the lowest up", table=TextTable(header, rows, 2), plot=plot)


def _side_by_side(rule_sets: list[RuleSetFigures]) -> list[Section]:
    base, *others = rule_sets
    players = list(base.by_player)
    most = _MOST_SIDE_BY_SIDE // len(players)
    first_table, *rest = (
        _side_by_side_table([base, *others[start : start + most]]) for start in range(0, len(others), most)
    )
    legend = [f"A star marks a figure that clearly differs from the one for {base.name}."]
    if len(players) > 1:
        legend = [
            f"Each figure is given for {listed(players)}. A star marks a clear difference from {base.name} that both "
            "show, and a question mark one that depends on who plays."
        ]
    return [Section("Side by side", legend, first_table), *(Section(table=table) for table in rest)]


def _side_by_side_table(rule_sets: list[RuleSetFigures]) -> TextTable:
    rows = []
    for measure in rule_sets[0].values:
        places = min(
            places_of(measure, values[measure]) for one in rule_sets for values in one.by_player.values()
        )
        cells = []
        for one in rule_sets:
            words = _in_words(measure, rule_sets[0], one)
            mark = "* " if direction_of(words) else "? " if words == DEPENDS else ""
            figures = " / ".join(shown(measure, values[measure], places) for values in one.by_player.values())
            cells.append(mark + _marked_if_unfair(figures, one, measure))
        rows.append((LABELS[measure], *cells))
    return TextTable(("", *(one.name for one in rule_sets)), rows)


def _marked_if_unfair(text: str, rule_set: RuleSetFigures, measure: str) -> str:
    return f"{text} ({_UNFAIR})" if measure in SKILL_MEASURES and not rule_set.is_skill_fair else text


def _in_words(measure: str, base: RuleSetFigures, other: RuleSetFigures) -> str:
    is_comparable = other is base or measure not in SKILL_MEASURES or can_compare_skill([base, other])
    return other.sizes[measure] if is_comparable else "cannot tell"


def _rule_set_section(base: RuleSetFigures, other: RuleSetFigures, index: int, in_terminal: bool) -> Section:
    text = ["'Not clear' means that the difference could be luck. The rows are explained at the end."]
    if len(base.by_player) > 1:
        text.insert(
            0,
            f"Each player's column goes from {base.name} to {other.name}, with ± for the luck in the change.",
        )
        header: tuple[str, ...] = (
            "",
            *base.by_player,
            *["One net"] * bool(other.changes_with_one_net),
            "In words",
        )
        rows = [_row_of_two_players(measure, base, other) for measure in other.values]
    else:
        header = ("", base.name, other.name, "Difference", "95 % interval", "In words")
        rows = [_row_of_one_player(measure, base, other) for measure in other.values]
    plot = Plot(
        f"changes-{index}", f"What changes under {other.name}", partial(draw_changes, base, other), 5.8
    )
    title = f"{other.name} compared with {base.name}"
    return Section(title, text, TextTable(header, rows), plot, in_terminal=in_terminal)


def _row_of_two_players(measure: str, base: RuleSetFigures, other: RuleSetFigures) -> tuple[str, ...]:
    cells = []
    for player, changes in other.changes_by_player.items():
        change = changes[measure]
        places = places_of(measure, change)
        before, after = (shown(measure, one.by_player[player][measure], places) for one in (base, other))
        error = number(scale_of(measure) * (change.high - change.value), places)
        cells.append(f"{before} to {after} ± {error}")
    if other.changes_with_one_net:
        cells.append(number(scale_of(measure) * other.changes_with_one_net[measure], places, sign=True))
    return LABELS[measure], *cells, _in_words(measure, base, other)


def _row_of_one_player(measure: str, base: RuleSetFigures, other: RuleSetFigures) -> tuple[str, ...]:
    (changes,) = other.changes_by_player.values()
    change, scale = changes[measure], scale_of(measure)
    places = places_of(measure, change)
    return (
        LABELS[measure],
        *(
            _marked_if_unfair(shown(measure, one.values[measure], places), one, measure)
            for one in (base, other)
        ),
        number(scale * change.value, places, sign=True),
        interval(scale * change.low, scale * change.high, sign=True),
        _in_words(measure, base, other),
    )
