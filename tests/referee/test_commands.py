import copy
import json

import pytest

import simcore
from simcore.engine.faults import Reason, fault
from simcore.notation.explanations import explain
from simcore.notation.records import judge_record
from simcore.rules.options import Options
from tests.support import DATA, cards

TAKE = ("--hand", "Q 2 6 5", "--melds", "888", "--pile", "9 Q", "--take", "Q2", "--discard", "5")


def test_check_reads_words_and_prints_the_hand_back(command):
    outcome = command(
        "check",
        "--hand",
        "three kings, two aces and a joker, 5",
        "--meld",
        "K-K-K A-A-Joker",
        "--discard",
        "5",
    )
    assert outcome.code == 1
    assert "5 KKK AA Jo (7 cards)" in outcome.out and "needs 1 canasta" in " ".join(outcome.out.split())


def test_check_says_where_the_answer_would_differ(command):
    assert command("check", *TAKE, "--json").json["other_presets"] == [
        "bga",
        "czech",
        "american",
        "american-current",
        "american-league",
    ]
    outcome = command("check", *TAKE, "--rules", "bga")
    assert (
        outcome.code == 1
        and "natural pair of queens" in outcome.out
        and "legal under classic," in outcome.out
    )


@pytest.mark.parametrize("take", [["--take"], ["--take", ""]])
def test_the_top_card_alone(command, take):
    assert (
        command("check", "--hand", "44", "--melds", "JJJ", "--pile", "9 J", *take, "--discard", "9").code == 0
    )


@pytest.mark.parametrize(
    ("words", "code", "text"),
    [
        (["--discard", "5"], 2, "needs the hand"),
        (["--hand", "9xK"], 2, "9 kings"),
        (["--hand", "KKKKK", "--their-melds", "KKKK"], 2, "9 kings"),
        (["--hand", "5 6", "--melds", "K22"], 2, "could never lie"),
        (["--hand", "5 6", "--their-melds", "KK"], 2, "could never lie"),
        (["--hand", "5 6", "--melds", "KKQ"], 2, "mixes ranks"),
        (["--hand", "5 3", "--discard", "5"], 2, "3b"),
        (["--hand", "5 3", "--discard", "5", "--pile", "4", "--rules", "american"], 0, "Legal"),
        (["--hand", "4 5 3b", "--discard", "3"], 0, "discard 3b"),
        (
            ["--hand", "KK 4 5", "--pile", "9 K", "--take", "KKK", "--discard", "4"],
            1,
            "leave the top card out",
        ),
        (["--hand", "5 6", "--meld", "20xK", "--discard", "5"], 1, "more kings"),
        (["--hand", "KKQ 5 6", "--meld", "KKQ", "--discard", "5"], 1, "one rank"),
        (["--hand", "5 6", "--take", "", "--discard", "5"], 1, "pile is empty"),
        (["--hand", "5 6", "--pass", "--discard", "5"], 1, "whole turn"),
        (
            ["--hand", "KKK 4x4 8x2 4xJo 9 8", "--meld", "KKK22222222JoJoJoJo", "--discard", "9"],
            1,
            "at most 3 wilds",
        ),
    ],
)
def test_what_is_refused_and_what_is_illegal(command, words, code, text):
    outcome = command("check", *words)
    assert outcome.code == code and text in " ".join((outcome.out + outcome.err).split())


@pytest.mark.parametrize("reason", Reason)
def test_every_fault_has_words(reason):
    assert explain(fault(reason, cards("K").kinds, 1), Options(), 50).endswith(".")


def test_score_itemises(command):
    answer = command(
        "score", "--melds", "KKKKK22 999", "--hands", "4 5 / A", "--threes", "33", "--went-out", "--json"
    ).json
    items = {
        "mixed_canastas": 300,
        "going_out": 100,
        "threes": 200,
        "melded_cards": 120,
        "cards_in_hand": -30,
    }
    assert (answer["points"], answer["items"]) == (690, items)


@pytest.mark.parametrize("hands", [["AAA", "--hands", "AAA"], ["AAA / AAA"], ["AAA,AAA"]])
def test_each_player_is_fined_by_himself(command, hands):
    assert command("score", "--rules", "american", "--hands", *hands, "--json").json["points"] == -3120


def test_verify_passes_the_disputed_cases(command):
    count = len((DATA / "disputed.jsonl").read_text("utf-8").splitlines())
    assert command("verify", DATA / "disputed.jsonl")[:2] == (
        0,
        f"{count} lines: {count} right, 0 illegal or unexpected, 0 that cannot be judged.\n",
    )


def test_verify_reports_bad_lines_and_judges_the_rest(command, write, monkeypatch):
    monkeypatch.setattr("simcore.inputs.json_lines.MAX_LINE_LENGTH", 5000)
    lines = [
        '{"hand": "5 6", "discard": "5"}',
        "{not json",
        "",
        '{"hand": "5 6", "discrd": "5"}',
        '{"hand": "' + "5" * 20000 + '"}',
        '{"hand": "5 6", "discard": "9"}',
        '{"hand": "5 6", "discard": "9", "expect": {"legal": "false"}}',
        '{"melds": ["KKK"], "expect": {"points": 31}}',
        '{"hand": {"a": 1}}',
        "[" * 4000,
        '{"rules": "other.toml", "hand": "5 6"}',
    ]
    outcome = command("verify", write("cases.jsonl", "\r\n".join(lines).encode("utf-8-sig")), "--json")
    answers = [json.loads(line) for line in outcome.out.splitlines()]
    assert outcome.code == 2
    assert [a["line"] for a in answers if a["ok"]] == [1, 7]
    assert [a["line"] for a in answers if "error" in a] == [2, 4, 5, 9, 10, 11]
    assert (
        "Line 4: cannot be judged. 'discrd'" in outcome.err
        and "Line 8: expected points 31, got 30" in outcome.err
    )
    assert command("verify", write("illegal.jsonl", lines[5])).code == 1


def test_replayed_games_verify(command, write):
    records = command(
        "replay", "random", "greedy", "--game", "0-3", "--rules", "american", "--set", "max_deals=3", "--json"
    )
    assert len(records.out.splitlines()) == 4
    assert command("verify", write("games.jsonl", records.out)).code == 0


@pytest.fixture(scope="module")
def record():
    return next(simcore.replay("greedy", "meld-early"))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda r: r["deals"][1]["points"].reverse(), "Deal 2: the points are"),
        (lambda r: r.update(winner=None), "The winner is"),
        (lambda r: r["scores"].reverse(), "final scores"),
        (lambda r: r["deals"].pop(), "has not ended"),
        (lambda r: r["deals"].append(r["deals"][0]), "had already ended"),
        (lambda r: r["deals"][1].update(first=0), "moves on one seat"),
        (lambda r: r["deals"][0].update(deck=r["deals"][0]["deck"] + " K"), "9 kings"),
        (lambda r: r["deals"][0]["turns"].pop(), "deal has not ended"),
        (lambda r: r["deals"][0]["turns"].append({"seat": 0}), "had already ended"),
        (lambda r: r["deals"][0]["turns"][2].update(seat=0), "Deal 1, turn 3: It is the turn of seat 2"),
        (lambda r: r["deals"][0]["turns"][0].update(keep_three=True), "A three may be kept only"),
        (lambda r: r["deals"][0]["turns"].insert(0, {"seat": 0, "pass": True}), "cannot pass"),
    ],
)
def test_a_spoilt_record_is_illegal(record, spoil, words):
    spoilt = copy.deepcopy(record)
    spoil(spoilt)
    answer = judge_record(spoilt)
    assert not answer["legal"] and words in answer["reason"]
