"""`lesson` deals hands on a theme, each with one best answer and a true reason."""

import json
import re

import pytest

import simcore
from simcore.advice.clues import clues
from simcore.experiments.lesson.themes import named_themes, read_theme
from simcore.notation.plays import choice_from_json
from simcore.notation.position.reading import read_position
from tests.support import rules_of


@pytest.mark.slow
@pytest.mark.parametrize(
    ("theme", "rules", "holds"),
    [
        ("opening at 120", "classic", lambda view: view.minimum == 120 and not view.opened),
        ("pile >= 6 and they_opened", "american", lambda view: view.pile.size >= 6 and view.their_melds),
        ("reaching-the-foot", "hand-and-foot", lambda view: view.foot_is_down),
    ],
)
def test_the_hands_fit_the_theme_and_advice_agrees(command, tmp_path, theme, rules, holds):
    answer = command("lesson", theme, "--rules", rules, "--hands", 3, "--out", tmp_path, "--json").json
    assert len(answer["hands"]) == 3
    for hand in answer["hands"]:
        assert holds(read_position(hand["position"]).view) and hand["lead"]["low"] >= 0.01
        assert hand["answer"] in hand["choices"] and not hand["reason"].startswith("After")
        advice = simcore.advise(hand["position"], seed=77, rollouts=3000).decisions
        assert hand["answer"] in list(advice["answer"])
    text = re.sub(r"<[^>]*>", " ", (tmp_path / "lesson.html").read_text("utf-8").partition("<body>")[2])
    assert not re.search(r"_|rollout|interval", text.partition("To reproduce this")[0])
    assert json.dumps(command("report", tmp_path, "--json").json) == json.dumps(answer)


@pytest.mark.parametrize(
    ("theme", "message"),
    [
        ("sevens and aces", "sevens and aces are not fined under these rules"),
        ("our_minimum > 500", "opening needs 15 to 120 points"),
        ("pile < 0", "no position meets"),
        ("going out soon", "The names are first-opening, opening-at-120"),
        ("pille > 3", "Did you mean 'pile'"),
        ("next_took", "does not show next_took"),
    ],
)
def test_a_theme_with_no_hands_is_refused_with_the_cause(command, theme, message):
    outcome = command("lesson", theme)
    assert outcome.code == 2 and message in " ".join(outcome.err.split())


def test_there_are_a_dozen_themes_and_each_suits_some_preset():
    options = [rules_of(name).options for name in ("classic", "american", "hand-and-foot")]
    assert len(named_themes()) >= 12
    for theme in named_themes().values():
        suited = next(one for one in options if not theme.why_not_under(one))
        assert read_theme(theme.title.upper(), suited) == theme


def test_a_clue_says_what_is_on_the_table():
    position = read_position(
        {"hand": "K 5 9 9", "their_melds": "KKKKK", "melds": "QQQ", "pile": "4 4 6", "drawn": True}
    )
    five, king = (
        choice_from_json({"discard": card}, position.rules.options, position.game.table) for card in "5K"
    )
    said = [clue.says for clue in clues(position.view, "discard", five, king)]
    assert said == [
        "They have a meld of kings, so a king would give them the pile of 4 cards.",
        "Their meld of kings has 5 cards, and 2 more are unseen.",
    ]


def test_a_clue_about_a_fine_is_borne_out_only_by_that_fine():
    keys = {"hand": "KK 9 5 4", "melds": "AAAAAA2 QQQ", "pile": "7 7 7 7 A A K", "rules": "american"}
    position = read_position(keys)
    draw, take = (
        choice_from_json(one, position.rules.options, position.game.table)
        for one in ({}, {"take": ["KK"], "discard": "4"})
    )
    effects = {clue.says: clue.effects for clue in clues(position.view, "pile", draw, take)}
    assert effects["The pile holds 4 sevens, and three in one hand are fined."] == ("fined_for_sevens",)
    assert effects["The pile holds 2 aces, and three in one hand are fined."] == ("fined_for_aces",)
