"""`guide` makes a handout that a player can read."""

import json
import re

import pytest

from simcore.plugins.loading import load_strategy
from simcore.rules.options import Options


@pytest.mark.slow
def test_a_guide_is_a_handout_with_no_jargon_before_its_appendix(command, tmp_path):
    answer = command("guide", "--rules", "american", "--games", 300, "--out", tmp_path, "--json").json
    verdicts = {tip["tip"]: tip["verdict"] for tip in answer["tips"]}
    assert verdicts["freeze-big-piles"] == "does-not-apply" and verdicts["count-cards"] == "helps"
    assert len(answer["quiz"]) == 10 and all(hand["lead"]["low"] >= 0.01 for hand in answer["quiz"])
    assert len({hand["kind"] for hand in answer["quiz"]}) >= 3

    chances = {(row["score"], row["their_score"]): row["chance"] for row in answer["equity"]}
    assert chances[0, 0] == pytest.approx(0.5) and 0.6 < chances[5000, 0] < 0.75

    page = (tmp_path / "guide.html").read_text("utf-8")
    text = re.sub(r"<[^>]*>", " ", page.partition("<body>")[2].partition("Appendix")[0])
    names = [*load_strategy("club").plugin.parameters, *Options.model_fields]
    assert not [name for name in names if "_" in name and name in text]
    assert not re.search(r"\b(expert|net|rollouts?|interval)\b", text)
    assert text.index("The rules") < text.index("Hand 10.") < text.rindex("Answers")
    assert json.dumps(command("report", tmp_path, "--json").json) == json.dumps(answer)


@pytest.mark.slow
def test_a_guide_for_three_sides_gives_par(command):
    outcome = command("guide", "--rules", "classic-3:deals=2", "--games", 30)
    assert "with 3 sides, an even share is 33" in " ".join(outcome.out.split())
