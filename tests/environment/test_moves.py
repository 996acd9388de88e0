"""`move` answers positions, and a position holds all that a seat knows."""

import json

import pytest

import simcore
from tests.support import ROOT, random_rules_of_both_games, start_command

BEFORE_DRAW = {"hand": "KKK 99 75 44 2 A", "melds": "QQQ AAA", "pile": "6 5 J 8 T 9"}
THROUGH_MOVE = """
import json, simcore
def play(position):
    return simcore.move(json.loads(json.dumps(position)), {!r})
"""


def deals_of(first, second, games="0-1", **terms):
    return [record["deals"] for record in simcore.replay(first, second, games, **terms)]


@pytest.mark.parametrize("rules", ["classic", "american-current", "hand-and-foot-pagat"])
@pytest.mark.parametrize("strategy", ["greedy", "club", "expert"])
def test_the_example_bridge_plays_the_same_games(strategy, rules, write):
    source = (ROOT / "examples" / "outside_program.py").read_text()
    bridge = write("bridge.py", source.replace('"club"]', f'"{strategy}"]'))
    terms = {"rules": rules, "set": {"max_deals": 2}}
    assert deals_of(bridge, strategy, **terms) == deals_of(strategy, strategy, **terms)


@pytest.mark.slow
@pytest.mark.parametrize("strategy", ["club", "expert"])
def test_positions_lose_nothing_under_random_rules(strategy, write):
    through_move = write("through.py", THROUGH_MOVE.format(strategy))
    for rules in [*random_rules_of_both_games(30), "classic-6", "icelandic-3"]:
        expected = deals_of(strategy, "random", "0", rules=rules)
        assert deals_of(through_move, "random", "0", rules=rules) == expected, rules


@pytest.mark.slow
def test_every_position_of_random_play_is_answered_legally(write):
    through_move = write("through.py", THROUGH_MOVE.format("random"))
    for rules in random_rules_of_both_games(30):
        assert len(deals_of(through_move, through_move, "0", rules=rules)) == 1


def test_a_take_stops_only_where_it_would_see_unknown_cards():
    whole = simcore.move(BEFORE_DRAW, "greedy")
    assert whole["take"] == ["99"] and simcore.check(BEFORE_DRAW | whole)["legal"] and "discard" in whole
    assert simcore.move(BEFORE_DRAW | {"pile": "? ? J 8 T 9"}, "greedy") == {"take": ["99"]}
    after = {
        "hand": "KKK 75 44 2 A 6 5 J 8 T",
        "melds": "QQQ AAA 999",
        "earlier_melds": "QQQ AAA",
        "took": True,
    }
    assert simcore.move(after, "greedy") == {"meld": whole["meld"], "discard": whole["discard"]}
    assert simcore.move(BEFORE_DRAW | {"pile": "? ? ?"}, "greedy") == {"draw": True}
    out_of_reach = BEFORE_DRAW | {"rules": "hand-and-foot", "pile": "? 4 4 6 5 J 8 T 9"}
    assert "discard" in simcore.move(out_of_reach, "greedy")


def test_a_walk_stops_at_the_foot():
    position = {"hand": "KKK", "melds": "QQQ AAA", "drawn": True, "foot_down": True}
    assert simcore.move(position, "greedy", rules="hand-and-foot") == {"meld": ["KKK"]}


def test_a_no_from_the_partner_binds():
    position = {"hand": "KKK 4", "melds": "QQQQQQQ", "drawn": True}
    assert simcore.move(position, "greedy") == {"meld": ["KKK"], "discard": "4"}
    assert simcore.move(position | {"refused": True}, "greedy")["meld"] == []


@pytest.mark.parametrize("question", ["ask", "permit", "keep_three"])
def test_a_question_gets_a_yes_or_a_no(question):
    answer = simcore.move({"rules": "american", "hand": "KKK 99 3b 3r", "question": question}, "club")
    assert answer in ({"yes": True}, {"yes": False})


def test_the_same_position_gets_the_same_answer():
    positions = [BEFORE_DRAW | {"drawn": True, "stock": stock} for stock in range(40, 50)]
    answers = [simcore.move(position, "random") for position in positions]
    assert answers == [simcore.move(position, "random") for position in positions]
    assert len(set(map(str, answers))) > 3


def test_the_command_answers_each_line_at_once_and_goes_on_after_an_error():
    lines = {
        json.dumps(BEFORE_DRAW): "take",
        "{": "Not JSON",
        "[1]": "one JSON object",
        '{"hnd": "KK"}': "Did you mean 'hand'",
        '{"hand": "KK", "took": true, "pile": "5"}': "the pile is empty",
        '{"hand": "KK", "melds": "QQQ", "earlier_melds": "JJJ", "took": true}': "not in melds",
        '{"hand": "K", "drawn": true}': "set drawn to false",
        '{"hand": "KK", "question": "why"}': "ask",
        '{"hand": "KK", "rules": "clasic"}': "classic",
        '{"hand": "KK 4", "pile": "5"}': '"draw": true',
    }
    with start_command(["move", "--strategy", "greedy"]) as process:
        for line, words in lines.items():
            print(line, file=process.stdin, flush=True)
            assert words in process.stdout.readline()
        process.stdin.close()
        assert (process.wait(60), process.stdout.read()) == (0, "")


def test_a_strategy_that_fails_is_named_and_an_edit_to_it_is_noticed(write):
    mine = write("mine.py", "def discard(view, params):\n    return 14\n")
    with pytest.raises(simcore.StrategyFailure, match=r"mine\.py made an illegal move"):
        simcore.move({"hand": "4 5 6", "drawn": True}, mine)
    write("mine.py", "def discard(view, params):\n    return view.hand.kinds.highest\n")
    assert simcore.move({"hand": "4 5 6", "drawn": True}, mine) == {"meld": [], "discard": "6"}


def test_advice_refuses_a_turn_in_progress():
    with pytest.raises(simcore.BadInput, match="ask the command move"):
        simcore.advise({"hand": "4 5 6", "melds": "KKK", "took": True})
