"""`guide` makes a handout that a player can read."""

import json
import re

import pytest

import simcore
from tests.reports.server.chromium import printed_pages


@pytest.mark.slow
def test_one_player_stands_behind_a_handout_with_no_jargon(command, tmp_path):
    answer = command(
        "guide", "--rules", "american-current", "--games", 2000, "--out", tmp_path, "--json"
    ).json
    verdicts = {tip["tip"]: tip["verdict"] for tip in answer["tips"]}
    assert verdicts["freeze-big-piles"] == "does-not-apply" and verdicts["hold-a-pair"] == "helps"
    player = f"plain[{'; '.join(habit['line'] for habit in answer['habits'])}]"
    assert answer["strategy"] == player
    assert all(player in (tip["follow"], tip["instead"]) for tip in answer["tips"])

    assert len(answer["quiz"]) == 6 and len({hand["kind"] for hand in answer["quiz"]}) >= 2
    for hand in answer["quiz"]:
        assert hand["lead"]["low"] >= 0.01 and re.search(r"See lines? \d", hand["reason"])
        move = simcore.move(hand["position"], strategy=player)
        key = {"pile": "take", "opening": "meld"}.get(hand["kind"])
        assert (key in move) == (key in hand["best"])
        assert hand["kind"] != "discard" or move["discard"] == hand["best"]["discard"]

    chances = {(row["score"], row["their_score"]): row["chance"] for row in answer["equity"]}
    assert chances[0, 0] == pytest.approx(0.5) and 0.6 < chances[5000, 0] < 0.8

    page = (tmp_path / "guide.html").read_text("utf-8")
    text = re.sub(r"<[^>]*>", " ", page.partition("<body>")[2].partition("To reproduce this")[0])
    assert not re.search(r"_|\b(expert|net|rollouts?|interval)\b", text)
    assert (
        text.index("Discarding")
        < text.index("What a lead is worth")
        < text.index("Quiz")
        < text.index("Answers")
    )
    assert json.dumps(command("report", tmp_path, "--json").json) == json.dumps(answer)
    assert printed_pages(tmp_path / "guide.html") == {"A4": 4, "Letter": 4}


@pytest.mark.slow
def test_a_guide_for_three_sides_gives_par(command):
    outcome = command("guide", "--rules", "classic-3:deals=2", "--games", 30)
    assert "with 3 sides, an even share is 33" in " ".join(outcome.out.split())
