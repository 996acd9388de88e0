"""Cards and files of cases as people and other programs write them, and scores that no deal could give."""

import json

import pytest

import simcore


@pytest.mark.parametrize(
    ("rules", "typed", "melds"),
    [
        ("classic", "TTTT, QQQ Joker", ["TTTT", "QQQJo"]),
        ("classic", "TTTT, Joker QQQ", ["TTTT", "QQQJo"]),
        ("classic", "2 2 QQQ", ["QQQ22"]),
        ("american", "Q Q Q joker", ["QQQJo"]),
        ("american", "QQQ 22Jo", ["QQQ", "22Jo"]),
        ("classic", "[5H 5C 5S] [9H 9C 2S]", ["555", "992"]),
        ("american", "(XH XC J1) (2H 2C 2S)", ["TTJo", "222"]),
    ],
)
def test_melds_get_the_one_reading_that_could_lie_on_a_table(rules, typed, melds):
    assert simcore.check({"rules": rules, "hand": "4 5", "their_melds": typed})["their_melds"] == melds
    assert simcore.score({"rules": rules, "melds": typed})["melds"] == melds


@pytest.mark.parametrize(
    ("case", "readings"),
    [
        ({"hands": "QS J2"}, "a joker .* or a jack and a two"),
        ({"hands": "QS / J2"}, "a joker .* or a jack and a two"),
        ({"melds": "TTT Joker QQQ"}, "Write TTTJo QQQ, or TTT QQQJo"),
    ],
)
def test_two_readings_are_both_shown(case, readings):
    with pytest.raises(simcore.BadInput, match=readings):
        simcore.score(case)


def test_j2_among_cards_without_suits_is_a_jack_and_a_two():
    assert simcore.score({"hands": "QQ J2"})["points"] == -50


@pytest.mark.parametrize(
    ("case", "points", "warning"),
    [
        ({"melds": "KKK", "hands": "4 5", "went_out": "out"}, 120, "needs 1 canasta, and it has none"),
        ({"rules": "american", "melds": "KKKKKKK", "went_out": "out"}, 670, "needs 2 canastas, and it has 1"),
        ({"melds": "KKKKKKK", "hands": "4 / 5", "went_out": "out"}, 660, "each of its players still holds"),
        ({"hands": "4 / 5 / 6"}, -15, "a side has 2 players"),
        ({"special_hand": "44 55 66 88 99 TT JJ"}, 0, "no special hands. It counts under american"),
        ({"rules": "american", "special_hand": "4444 555 999 JJ KK"}, 0, "no such special hand"),
        ({"rules": "american", "special_hand": "44 55"}, 0, "14 cards, and this has 4"),
    ],
)
def test_a_score_that_no_deal_could_give_comes_with_a_warning(command, case, points, warning):
    words = [word for key, value in case.items() for word in (f"--{key}", value)]
    assert warning in " ".join(command("score", *words).out.split())
    outcome = command("score", *words, "--json")
    assert outcome.json["points"] == points and warning in outcome.err


def test_a_sound_score_has_no_warning():
    assert simcore.score({"melds": "KKKKK22", "hands": "4 5", "went_out": "out"})["warnings"] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps({"hand": "44", "melds": ["KKK"]}, indent=2), "pretty-printed"),
        (json.dumps([{"hand": "44"}, {"hand": "55"}], indent=2), "pretty-printed"),
        ('{"hand": "44",\n "melds": ["KKK"],\n "discard": "4"}', "pretty-printed"),
        ("hand,melds\n44,KKK\n55,QQQ", "one whole JSON object"),
        (json.dumps({f"key{number}": 0 for number in range(500_000)}), "at most 200 keys"),
    ],
    ids=["indented", "list", "wrapped", "csv", "many keys"],
)
def test_verify_refuses_a_file_of_another_shape_once(command, write, text, cause):
    outcome = command("verify", write("cases.jsonl", text))
    assert outcome.code == 2 and cause in outcome.err and len(outcome.err.splitlines()) == 1
