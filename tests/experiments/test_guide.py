"""`guide` makes a handout that a player can read."""

import json
import re
from dataclasses import replace
from itertools import takewhile

import pandas as pd
import pytest

import simcore
from reports.content.results import document_of
from reports.rendering import html
from simcore.playbooks.actions import DECISIONS
from simcore.plugins.loading import load_strategy
from tests.reports.server.chromium import printed_pages
from tests.support import rules_of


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
    assert chances[0, 0] == pytest.approx(0.5) and 0.55 < chances[5000, 0] < 0.75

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


@pytest.mark.slow
def test_every_shipped_playbook_fits_the_first_page(tmp_path):
    guide = simcore.guide(set={"max_deals": 1}, games=20)
    for name in load_strategy("playbook").plugin.playbooks:
        lines = load_strategy("playbook").lines(rules_of(name))
        rows = [(DECISIONS[line.decision].topic, line.says(), line.text, 0.1, 0, 0.2) for line in lines]
        habits = pd.DataFrame(rows, columns=["topic", "rule", "line", "worth", "worth_low", "worth_high"])
        document = document_of(
            replace(
                guide, habits=habits, setup={**guide.setup, "rules": name, "set": {}}, quiz=guide.quiz[:0]
            )
        )
        assert document.print_size >= 11
        first_page = [
            section
            for section in takewhile(lambda one: not one.starts_page, document.sections)
            if not section.plot
        ]
        (tmp_path / f"{name}.html").write_text(
            html.render(replace(document, sections=first_page), {}), "utf-8"
        )
    assert printed_pages(*tmp_path.glob("*.html")) == {"A4": 1, "Letter": 1}
