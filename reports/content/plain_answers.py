"""Answers for the browser, in words that a player could repeat at the club.

They name the user's rules, and no strategy, parameter or command. The full report has those.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from reports.content import odds as odds_report
from reports.content.meanings import meaning_of
from reports.content.notes import whole_games
from reports.content.results import document_of
from reports.content.variants import glossary
from reports.content.variants.figures import by_rule_set, shown
from reports.content.variants.headline import headline
from reports.rendering.document import Document, Section, TextTable, capitalised, number
from simcore import Comparison, Guide, Lesson, Odds, Sweep, Tips, Variants
from simcore.experiments.variants.vocabulary import ALL_MEASURES, LABELS

PLAYERS = {
    "greedy": "a beginner",
    "meld-early": "a player who melds early",
    "hold-pairs": "a player who holds pairs back",
    "club": "a good club player",
    "playbook": "a player who follows the playbook",
    "expert": "an expert",
    "random": "a player who plays at random",
}
_PEOPLE = "All players were computers, and people may play otherwise."
Names = Mapping[str, str]


def plain_answer(result: Any, rules_name: str, names: Names) -> Document:
    """Return the answer. `names` gives the words for any player or rule set that is not built in."""
    if isinstance(result, Guide | Lesson):
        return document_of(replace(result, setup={**result.setup, "table_name": _rules(rules_name)}))
    verdict, sections = _ANSWERS[type(result)](result, _rules(rules_name), {**PLAYERS, **names})
    return Document(f"The answer under {_rules(rules_name)}", verdict, sections)


def _rules(name: str) -> str:
    return f"the “{name}” rules"


def _in_100(rate: float) -> str:
    return number(100 * rate, 0 if 0.015 < rate < 0.985 else 1)


def _trust(games: int, error: float) -> Section:
    off = whole_games(max(100 * error, 0.5))
    return Section(
        text=[f"This comes from {games:,} games in all, and luck could move it by {off} in 100. {_PEOPLE}"]
    )


def _comparison(result: Comparison, rules: str, names: Names) -> tuple[str, list[Section]]:
    first, second = names[result.first], names[result.second]
    if result.same_play:
        return f"Under {rules}, {first} and {second} play the very same games.", []
    rate, low, high = result.win_rate
    wins = f"{first} wins {_in_100(rate)} games in 100 against {second}"
    par = "" if result.par == 0.5 else f" An even share would be {_in_100(result.par)}."
    verdict = {
        "first": f"So {first} is better.",
        "second": f"So {second} is better.",
        "equal": "So they are as good as each other.",
    }.get(result.verdict, "That could be luck, so neither is shown to be better.")
    return f"Under {rules}, {wins}.{par} {verdict}", [_trust(result.games, (high - low) / 2)]


def _tips(result: Tips, rules: str, names: Names) -> tuple[str, list[Section]]:
    def effect(row: Any) -> str:
        who = f"{names[row.strategy]} who follows it"
        against = "" if row.against == row.strategy else f" against {names[row.against]}"
        if row.verdict == "never-applied":
            return f"it changes nothing: {who} plays just as before"
        if row.verdict == "helps":
            return f"it pays: {who} wins about {whole_games(100 * row.value, 'more')} in 100{against}"
        if row.verdict == "hurts":
            return (
                f"it does not pay: {who} loses about {whole_games(-100 * row.value, 'more')} in 100{against}"
            )
        most = whole_games(100 * max(row.high, -row.low))
        return f"it hardly matters: {who} wins or loses at most {most} in 100 by it{against}"

    main, *others = result.rows.itertuples()
    changes = f"It changed at least one move in {_in_100(main.fired_rate)} deals of 100."
    sections = [
        Section(text=[changes], items=[f"Besides, {effect(row)}." for row in others]),
        _trust(2 * result.games, (main.high - main.low) / 2),
    ]
    return f"“{main.says}” Under {rules} {effect(main)}.", sections


def _odds(result: Odds, rules: str, names: Names) -> tuple[str, list[Section]]:
    subject = odds_report.of_the_discard(odds_report.subject_of(result))
    start = f"Under {rules}, {subject[0].lower()}{subject[1:]}"
    if result.rows.empty:
        return f"Under {rules}, that never came up in {result.games:,} games. Loosen a condition.", []
    source = (
        f"This counts {result.rows['turns'].sum():,} turns of {names[result.strategy]}, in {result.games:,} games. "
        f"{_PEOPLE} {odds_report.NOT_CAUSES if result.tip else ''}"
    )
    rows = result.rows.to_dict(orient="records")
    if not result.by:
        figure, its_range = odds_report.figures_of(result, rows[0])
        return f"{start} is {figure}.", [
            Section(text=[f"The true figure very likely lies from {its_range}.", source])
        ]
    (by,) = result.by
    split = odds_report.of_the_discard(odds_report.split_in_words(by))
    clear = odds_report.clear_rows(result).sort_values("value").to_dict(orient="records")
    low, high = (odds_report.figures_of(result, row)[0] for row in (clear[0], clear[-1]))
    if len(clear) < len(rows):
        source = f"Cases that were too rare to measure are left out. {source}"
    cells = [
        (odds_report.label_of_value(row[by]), *odds_report.figures_of(result, row))
        for row in rows
        if row in clear
    ]
    table = TextTable((capitalised(split), "How often", "Very likely within"), cells)
    return f"{start} runs from {low} to {high}, depending on {split}.", [
        Section(table=table),
        Section(text=[source]),
    ]


def _sweep(result: Sweep, rules: str, names: Names) -> tuple[str, list[Section]]:
    ((parameter, best),) = result.best.items()
    rows = result.rows.to_dict(orient="records")
    cells = [
        (meaning_of(result.setup, parameter, row[parameter]).capitalize(), _in_100(row["value"]))
        for row in rows
    ]
    verdict = (
        f"Under {rules}, {names[result.strategy]} does best by {meaning_of(result.setup, parameter, best)}."
    )
    if len(result.tied) == len(rows) - 1:
        verdict = f"Under {rules}, none of these habits is shown to be better than another."
    elif result.tied:
        verdict += " Some other choices are nearly as good."
    error = max(row["high"] - row["value"] for row in rows)
    return verdict, [
        Section(table=TextTable(("The habit", "Games won in 100"), cells)),
        _trust(len(rows) * result.games, error),
    ]


def _variants(result: Variants, rules: str, names: Names) -> tuple[str, list[Section]]:
    titles = (_rules(names.get(result.rules[0], result.rules[0].title())), rules)
    base, ours = (
        replace(
            one, name=title, by_player={names[player]: values for player, values in one.by_player.items()}
        )
        for one, title in zip(by_rule_set(result), titles, strict=True)
    )
    cells = [
        (
            LABELS[measure],
            *(shown(measure, one.values[measure], ALL_MEASURES[measure].places) for one in (base, ours)),
            ours.sizes[measure],
        )
        for measure in ours.values
        if ours.differs_in(measure)
    ]
    table = TextTable(
        ("", *map(capitalised, titles), "With our rules it is"),
        cells,
        numbers_from=4,
    )
    note = f"The table has what clearly changes, as {next(iter(ours.by_player))} found it. {_PEOPLE}"
    sections = [Section(table=table if cells else None), Section(text=[note if cells else _PEOPLE])]
    if cells:
        sections.append(Section("What the rows mean", glossary("player"), is_folded=True))
    return headline([base, ours], None, None, hint=""), sections


_ANSWERS: dict[type, Callable[[Any, str, Names], tuple[str, list[Section]]]] = {
    Comparison: _comparison,
    Tips: _tips,
    Odds: _odds,
    Sweep: _sweep,
    Variants: _variants,
}
