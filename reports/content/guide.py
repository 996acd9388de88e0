"""The report of `guide`: a handout on how to play under one table's rules.

It is for players, so the names of strategies, parameters and options appear only in its appendix.
"""

import json
from typing import Any

from reports.content.advise import QUESTIONS
from reports.content.meanings import meanings_section
from reports.content.notes import whole_games
from reports.content.playbook import defaults_in_words, line_sections, worth_plot
from reports.content.positions import play_picture, position_picture, read_choice
from reports.content.provenance import provenance, rules_of
from reports.rendering.document import Document, Section, TextTable, number, rate_change
from simcore import Guide
from simcore.experiments.guide.tips import DOES_NOT_APPLY
from simcore.notation.position.reading import position_from_json
from simcore.rules.loading import presets
from simcore.rules.options import GAME_NAMES, HAND_AND_FOOT
from simcore.rules.sheet import rule_sheet

PAGE = "guide.html"
_OPPONENTS = {"club": "a good club player", "greedy": "a beginner"}
_VISIBLE_DIP = 0.015
_TIP_HEADINGS = {
    "helps": "Tips that win games, the most valuable first",
    "hurts": "Common advice that loses games here",
    "small": "Tips that made no clear difference",
    DOES_NOT_APPLY: "Tips that do not apply at this table",
}


def report(guide: Guide) -> Document:
    setup = guide.setup
    tips = _tip_sections(guide)
    sections = [
        *(tips[group] for group in ("helps", "hurts") if group in tips),
        *_habit_sections(guide),
        *_equity_sections(guide),
        *(tips[group] for group in ("small", DOES_NOT_APPLY) if group in tips),
        *_sheet_sections(setup),
        *_quiz_sections(guide),
        *_appendix(guide),
    ]
    return Document(
        f"How to win at {GAME_NAMES[rules_of(setup).options.game]}: {_table_name(setup)}",
        _trust_line(guide),
        sections,
        page=PAGE,
        is_handout=True,
    )


def _sheet_sections(setup: Any) -> list[Section]:
    sections = [Section("The rules", in_terminal=False)]
    for heading, sentences in rule_sheet(rules_of(setup).options).items():
        sections.append(Section(heading, items=sentences, in_terminal=False, is_part=True))
    return sections


def _table_name(setup: Any) -> str:
    if setup["set"]:
        return "our house rules"
    if setup["rules"] not in presets():
        return "our rules"
    variant = setup["rules"].removeprefix(HAND_AND_FOOT).replace("-", " ").strip().title()
    return f"the {variant or 'usual'} rules"


def _trust_line(guide: Guide) -> str:
    tested = guide.tips[guide.tips["games"] > 0]
    error = 100 * (tested["effect_high"] - tested["effect"]).max() if len(tested) else 0
    weaker = "Our strongest computer player plays these rules badly, so a simpler one took its place. "
    wins = round(100 * guide.win_rate.value)
    return (
        f"{weaker if guide.setup.get('caution') else ''}"
        f"How far to trust this: it comes from {tested['games'].sum():,} computer games under these very rules, "
        f"and a tip's figure may be off by {whole_games(max(error, 0.5))} in 100. The computer beats "
        f"its own model of {_OPPONENTS[guide.against]} in {wins} games of 100{_par(guide)}, "
        "but people may play otherwise."
    )


def _par(guide: Guide) -> str:
    """Return the words to follow a number of wins in 100, where an even share is not half."""
    sides = rules_of(guide.setup).options.sides
    return "" if sides == 2 else f" (with {sides} sides, an even share is {round(100 / sides)})"


def _equity_sections(guide: Guide) -> list[Section]:
    equity = guide.equity
    if equity.empty:
        return []
    is_by_totals = equity["their_score"].nunique() > equity["deals_played"].nunique()
    if is_by_totals:
        grid = equity.pivot(index="score", columns="their_score", values="chance")
        header = ["You have", *(f"{total:,}" for total in grid.columns)]
        labels = [f"{total:,}" for total in grid.index]
        how_to_read = "Find your total on the left, and theirs along the top."
    else:
        with_lead = equity.assign(lead=equity["score"] - equity["their_score"])
        grid = with_lead.pivot(index="lead", columns="deals_played", values="chance")
        header = ["Your lead", *(f"Before deal {played + 1}" for played in grid.columns)]
        labels = [number(lead, sign=lead != 0) for lead in grid.index]
        how_to_read = "Their total is taken to be a usual one for that deal."
    rows = [
        [label, *(number(100 * chance) for chance in row)]
        for label, row in zip(labels, grid.values, strict=True)
    ]
    text = [
        f"This is how many games in 100 you win between deals, against players as good as you{_par(guide)}. "
        + how_to_read
    ]
    if rules_of(guide.setup).options.sides > 2:
        text[0] += " All the other sides are taken to have the same total."
    if is_by_totals and (grid.diff().min().min() < -_VISIBLE_DIP):
        text.append("A higher total can be worth less, because it needs more points to open.")
    return [Section("What a lead is worth", text, TextTable(header, rows))]


def _tip_sections(guide: Guide) -> dict[str, Section]:
    """Return a section for each of the groups of `_TIP_HEADINGS` that has a tip."""
    items: dict[str, list[str]] = {group: [] for group in _TIP_HEADINGS}
    for tip in guide.tips.itertuples():
        if tip.verdict == "helps":
            items["helps"].append(
                f"{tip.says} This wins about {whole_games(100 * tip.effect, 'more')} in 100."
            )
        elif tip.verdict == "hurts":
            items["hurts"].insert(
                0, f"“{tip.says}” This loses about {whole_games(-100 * tip.effect, 'more')} in 100."
            )
        elif tip.verdict == DOES_NOT_APPLY:
            items[DOES_NOT_APPLY].append(f"“{tip.says}” {tip.why[0].upper()}{tip.why[1:]}.")
        else:
            most = 100 * max(tip.effect_high, -tip.effect_low)
            items["small"].append(f"“{tip.says}” At most about {whole_games(most)} in 100 either way.")
    comparison = [
        f"Each figure is for a side that follows the tip, against players who are as good but ignore it{_par(guide)}."
    ]
    return {
        group: Section(heading, comparison if group == "helps" else (), items=items[group])
        for group, heading in _TIP_HEADINGS.items()
        if items[group]
    }


def _habit_sections(guide: Guide) -> list[Section]:
    if guide.habits.empty:
        return []
    habits = guide.habits
    if not habits["line"].all():  # An earlier release saved rules of thumb here, which are no playbook.
        items = [f"{habit.rule} {habit.evidence}" for habit in habits.itertuples()]
        return [Section("Rules of thumb", items=items)]
    rows = [
        (habit.topic, habit.rule, number(100 * habit.worth, 1, sign=True)) for habit in habits.itertuples()
    ]
    worth = (
        "'Worth' is how many more games in 100 a computer wins with that line than without it, give or take "
        f"{100 * (habits['worth_high'] - habits['worth']).max():.1f}, when it follows all the others."
    )
    game = rules_of(guide.setup).options.game
    return [
        Section("The playbook", [f"{defaults_in_words(game)} {worth}"]),
        *line_sections(rows, "Worth", game),
        Section(plot=worth_plot(habits), in_terminal=False, is_screen_only=True),
    ]


def _quiz_sections(guide: Guide) -> list[Section]:
    if guide.quiz.empty:
        return []
    rules = rules_of(guide.setup)
    questions = [
        Section(
            "Quiz",
            ["Each hand has one clear answer. The answers follow the last hand."],
            in_terminal=False,
        )
    ]
    answers = [Section("Answers", starts_page=True, in_terminal=False)]
    for place, hand in enumerate(guide.quiz.itertuples(), 1):
        position = position_from_json(json.loads(hand.position), rules)
        picture = position_picture(position)
        questions.append(
            Section(f"Hand {place}. {QUESTIONS[hand.kind]}", cards=picture, in_terminal=False, is_part=True)
        )
        answer = f"{hand.answer[0].upper()}{hand.answer[1:]}"
        worth = f"This wins about {whole_games(100 * hand.lead, 'more')} in 100 than {hand.otherwise}. {hand.reason}"
        play = [play_picture("The play", read_choice(hand.best, position))] if json.loads(hand.best) else []
        answers.append(
            Section(f"Hand {place}. {answer}.", [worth], cards=play, in_terminal=False, is_part=True)
        )
    hint = Section(text=["With --out DIR, DIR/guide.html also has the rule sheet and a quiz."], on_page=False)
    return [*questions, *answers, hint]


def _appendix(guide: Guide) -> list[Section]:
    setup = guide.setup
    rows = [
        (
            tip.tip,
            f"{tip.follow} against {tip.instead}".replace(",", ", "),
            f"{tip.games:,}",
            *rate_change(tip.effect, tip.effect_low, tip.effect_high),
        )
        for tip in guide.tips[guide.tips["games"] > 0].itertuples()
    ]
    table = TextTable(("Tip", "Played as", "Games", "Effect", "95 % interval"), rows, numbers_from=2)
    notes = [
        *filter(None, [setup.get("caution")]),
        *setup.get("notes", ()),
        f"The computer player is {guide.strategy}, and its opponent in the first line is {guide.against}.",
    ]
    how_to_repeat, _ = provenance(setup, [], guide.command)
    return [
        Section(
            "Appendix: how this was measured",
            notes,
            table,
            in_terminal=False,
            is_small=True,
            starts_page=True,
        ),
        *(section for section in meanings_section(setup, with_parameters=False)),
        how_to_repeat,
    ]
