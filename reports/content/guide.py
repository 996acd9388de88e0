"""The report of `guide`: a handout of four pages on how to play under one table's rules.

The pages are the playbook, the tips with what a lead is worth, a quiz, and its answers. It is for players, so it names
no strategy, parameter or option.
"""

import math
from dataclasses import replace

from reports.content.lesson import HOW_TO_READ, for_the_curious, hand_sections, numbered_answers
from reports.content.notes import whole_games
from reports.content.playbook import defaults_in_words, line_sections, worth_plot
from reports.content.provenance import rules_of, table_name
from reports.rendering.document import Document, Section, TextTable, capitalised, number
from simcore import Guide
from simcore.experiments.guide.tips import DOES_NOT_APPLY
from simcore.rules.options import GAME_NAMES

PAGE = "guide.html"
_OPPONENTS = {"club": "a good club player", "greedy": "a beginner"}
_VISIBLE_DIP = 0.015
# No more tips than these fit above the table of leads.
_MOST_THAT_HELP, _MOST_THAT_HURT = 6, 4
# A page of the quiz is measured in rows of cards. A hand's title and its words take as much room as two.
_MOST_HANDS, _CARDS_IN_A_ROW, _ROWS_OF_WORDS, _ROWS_ON_A_PAGE = 6, 13.5, 2.2, 24.5
# For each size of type, in points: the letters in a printed line of the playbook, and the lines that its page holds.
_ROOM = {12: (70, 31), 11: (77, 37), 10: (85, 44)}


def report(guide: Guide) -> Document:
    setup = guide.setup
    rules = rules_of(setup)
    second_page = [*_tip_sections(guide), *_equity_sections(guide)]
    sections = [
        *_playbook_sections(guide),
        *(replace(section, starts_page=place == 0) for place, section in enumerate(second_page)),
    ]
    if len(guide.quiz):
        hands = _for_one_page(hand_sections(guide.quiz, rules))
        sections += [
            Section("Quiz", [HOW_TO_READ], starts_page=True, in_terminal=False),
            *hands,
            Section(
                "Answers",
                items=numbered_answers(guide.quiz[: len(hands)], rules),
                starts_page=True,
                in_terminal=False,
            ),
            Section(text=["With --out DIR, DIR/guide.html also has a quiz."], on_page=False),
        ]
    sections += [
        Section("How far to trust this", [_trust(guide)]),
        _other_tips(guide),
        for_the_curious(setup, guide.command),
    ]
    return Document(
        f"How to win at {GAME_NAMES[rules.options.game]}: {table_name(setup)}",
        _verdict(guide),
        sections,
        page=PAGE,
        is_handout=True,
        print_size=_print_size(guide),
    )


def _for_one_page(hands: list[Section]) -> list[Section]:
    """Return as many of the hands as fit one page, two abreast. An earlier release saved more, and they all stay."""

    def rows_of(hand: Section) -> float:
        widths = (
            sum(len(group.cards) + 0.25 + len(group.caption) / 3 for group in row.groups)
            for row in hand.cards[:-1]
        )
        return _ROWS_OF_WORDS + sum(math.ceil(width / _CARDS_IN_A_ROW) for width in widths)

    rows = sum(max(map(rows_of, hands[place : place + 2])) for place in range(0, len(hands), 2))
    return hands[:-2] if rows > _ROWS_ON_A_PAGE and len(hands) <= _MOST_HANDS else hands


def _print_size(guide: Guide) -> int:
    """Return the largest type in which the playbook stays on one page."""
    lengths = [len(f"00. {rule}") for rule in guide.habits["rule"]]
    fitting = (
        size
        for size, (letters, lines) in _ROOM.items()
        if sum(math.ceil(one / letters) for one in lengths) <= lines
    )
    return next(fitting, min(_ROOM))


def _verdict(guide: Guide) -> str:
    follows = " that follows these lines" if _has_playbook(guide) else ""
    return (
        f"A computer{follows} beats its model of {_OPPONENTS[guide.against]} "
        f"in {round(100 * guide.win_rate.value)} games of 100{_par(guide)}."
    )


def _has_playbook(guide: Guide) -> bool:
    return bool(len(guide.habits) and guide.habits["line"].all())


def _trust(guide: Guide) -> str:
    tested = guide.tips[guide.tips["games"] > 0]
    error = 100 * (tested["effect_high"] - tested["effect"]).max() if len(tested) else 0
    one_player = (
        "Every figure and answer comes from one computer player, which follows the playbook. "
        "'Worth' is how many more games in 100 it wins with a line than without it. "
    )
    return (
        f"{one_player * _has_playbook(guide)}The tips took {tested['games'].sum():,} games under these very rules, "
        f"and a figure may be off by {whole_games(max(error, 0.5))} in 100. People may play otherwise."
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


def _tip_sections(guide: Guide) -> list[Section]:
    """Return the tips that help most, and then the advice that hurts most."""
    tips = guide.tips
    helping = [
        f"{tip.says} This wins about {whole_games(100 * tip.effect, 'more')} in 100."
        for tip in tips[tips["verdict"] == "helps"].head(_MOST_THAT_HELP).itertuples()
    ]
    hurting = [
        f"“{tip.says}” This loses about {whole_games(-100 * tip.effect, 'more')} in 100."
        for tip in tips[tips["verdict"] == "hurts"][::-1].head(_MOST_THAT_HURT).itertuples()
    ]
    comparison = f"Each figure is for a side that follows the tip, against one that ignores it{_par(guide)}."
    sections = [
        Section("The tips that matter most", [comparison], items=helping),
        Section("Common advice that loses games here", items=hurting),
    ]
    return [section for section in sections if section.items]


def _other_tips(guide: Guide) -> Section:
    """Return every tip with its figure, or with why it has none, folded away and not printed."""
    items = [
        f"“{tip.says}” {capitalised(tip.why)}."
        if tip.verdict == DOES_NOT_APPLY
        else f"“{tip.says}” From {number(100 * tip.effect_low, 1, sign=True)} "
        f"to {number(100 * tip.effect_high, 1, sign=True)} games in 100."
        for tip in guide.tips.itertuples()
    ]
    return Section(
        "Every tip that was tried", items=items, is_folded=True, is_screen_only=True, in_terminal=False
    )


def _playbook_sections(guide: Guide) -> list[Section]:
    habits = guide.habits
    if not _has_playbook(guide):  # An earlier release saved rules of thumb here.
        items = [f"{habit.rule} {habit.evidence}" for habit in habits.itertuples()]
        return [Section("Rules of thumb", items=items)] if items else []
    rows = [
        (habit.topic, f"{place}. {habit.rule}", number(100 * habit.worth, 1, sign=True))
        for place, habit in enumerate(habits.itertuples(), 1)
    ]
    game = rules_of(guide.setup).options.game
    return [
        Section(text=[defaults_in_words(game)]),
        *line_sections(rows, "Worth", game),
        Section(plot=worth_plot(habits["rule"], habits), in_terminal=False, is_screen_only=True),
    ]
