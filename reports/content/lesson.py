"""The report of `lesson`: hands to print, with their answers on a page of their own, or to play through on screen."""

import json
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from reports.content.advise import QUESTIONS
from reports.content.notes import whole_games
from reports.content.positions import hand_picture, read_choice
from reports.content.provenance import provenance, rules_of, table_name
from reports.rendering.document import Axes, Document, Plot, Section, capitalised
from reports.rendering.plots import BLUE, draw_bars
from simcore import Lesson
from simcore.messages.text import counted
from simcore.notation.card_names import melds_in_words
from simcore.notation.plays import Play
from simcore.notation.position.reading import position_from_json
from simcore.rules.loading import Rules

PAGE = "lesson.html"
PRINT_SIZE = 12
HOW_TO_READ = "Each hand has one clearly best answer. A card marked ×4 stands for four of its rank."


def report(lesson: Lesson) -> Document:
    setup, hands = lesson.setup, lesson.hands
    rules = rules_of(setup)
    title = f"{lesson.title}: {counted(len(hands), 'hand')} under {table_name(setup)}"
    if hands.empty:
        verdict = "No hand was found that fits this theme and has one clearly best answer. Try a wider theme."
        return Document(title, verdict, page=PAGE, is_handout=True)
    is_short = len(hands) < setup["hands"]
    shortage = f" No more hands with a clear answer were found, of the {setup['hands']} asked for." * is_short
    trust = (
        "Each answer comes from playing the hand out more than two thousand times, with the unseen cards dealt anew "
        "each time, and with a computer in every seat. People may play otherwise. "
        "The playbook is a page of rules of thumb that the computer has found, and a guide prints it."
    )
    plot = Plot(
        "leads",
        "What the best answer is worth in each hand",
        partial(_draw_leads, hands),
        1 + 0.3 * len(hands),
    )
    in_terminal = [
        Section(
            f"Hand {number}. {QUESTIONS[hand.kind]}",
            [_position_in_words(hand, rules), answer_to(hand, rules)],
            on_page=False,
        )
        for number, hand in enumerate(hands.itertuples(), 1)
    ]
    sections = [
        *hand_sections(hands, rules),
        Section(
            "Answers",
            items=numbered_answers(hands, rules),
            starts_page=True,
            is_print_only=True,
            in_terminal=False,
        ),
        *in_terminal,
        Section(text=[" ".join(filter(None, [setup.get("caution"), trust]))]),
        Section(plot=plot, in_terminal=False, is_screen_only=True),
        for_the_curious(setup, lesson.command),
    ]
    return Document(
        title, HOW_TO_READ + shortage, sections, page=PAGE, is_handout=True, print_size=PRINT_SIZE
    )


def hand_sections(hands: pd.DataFrame, rules: Rules) -> list[Section]:
    """Return each hand as a picture. One that has choices also has its answer, which shows when one is clicked."""
    sections = []
    for number, hand in enumerate(hands.itertuples(), 1):
        choices = [
            (capitalised(says), says == hand.answer) for says in json.loads(getattr(hand, "choices", "[]"))
        ]
        sections.append(
            Section(
                f"{number}. {QUESTIONS[hand.kind]}",
                [answer_to(hand, rules)] if choices else [],
                cards=hand_picture(position_from_json(json.loads(hand.position), rules)),
                choices=choices,
                is_hand=True,
                in_terminal=False,
            )
        )
    return sections


def numbered_answers(hands: pd.DataFrame, rules: Rules) -> list[str]:
    return [f"Hand {number}. {answer_to(hand, rules)}" for number, hand in enumerate(hands.itertuples(), 1)]


def answer_to(hand: Any, rules: Rules) -> str:
    """Return the answer, then what a player can see, and only then the figures."""
    position = position_from_json(json.loads(hand.position), rules)
    play, answer = read_choice(hand.best, position), capitalised(hand.answer)
    if isinstance(play, Play) and (laid := {"pile": play.take, "opening": play.meld}.get(hand.kind)):
        answer += f", laying {melds_in_words(laid)}"
    worth = f"In all, the best play wins about {whole_games(100 * hand.lead, 'more')} in 100 than {hand.otherwise}."
    return f"{answer}. {hand.reason} {worth}"


def for_the_curious(setup: Any, command: str) -> Section:
    """Return the command that repeats a handout, folded away and not printed."""
    how_to_repeat, _ = provenance(setup, [], command)
    return replace(how_to_repeat, is_folded=True, is_screen_only=True)


def _draw_leads(hands: pd.DataFrame, axes: Axes) -> None:
    labels = [f"Hand {number}" for number in range(1, len(hands) + 1)]
    leads = 100 * hands[["lead", "lead_low", "lead_high"]]
    draw_bars(axes, labels, leads, [BLUE] * len(hands), "Extra wins per 100 games with the best answer")


def _position_in_words(hand: Any, rules: Rules) -> str:
    rows = position_from_json(json.loads(hand.position), rules).in_words()
    return " ".join(f"{label}: {text}." for label, text in rows)
