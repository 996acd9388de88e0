"""`tips` tests the usual advice."""

import pytest

import simcore
from simcore.experiments.tips.files import built_in_tips
from simcore.plugins.loading import load_strategy


def test_the_verdicts_of_tips_differ(command, write):
    own = """
        [[tip]]
        name = "freeze-always"
        follow = { freeze_at = 1 }
        instead = { freeze_at = "never" }
        [[tip]]
        name = "same"
        follow = { freeze_at = 9 }
        instead = { Freeze-At = 9 }
        [[tip]]
        name = "rare"
        follow = { freeze_at = 27 }
        instead = { freeze_at = "never" }
        [[tip]]
        name = "small"
        follow = { freeze_at = 12 }
        instead = { freeze_at = 11 }
    """
    words = ("--strategy", "meld-early", "--against", "greedy", "--games", 2000, "--json")
    rows = command("tips", write("own.toml", own), *words).json["rows"]
    assert [row["verdict"] for row in rows] == ["hurts", "never-applied", "negligible", "undecided"]
    assert rows[0]["fired_rate"] > rows[3]["fired_rate"] > rows[2]["fired_rate"] > rows[1]["fired_rate"] == 0
    assert rows[3]["more_games"] > 0 and rows[1]["replay"] == ""
    example = int(rows[2]["replay"].split()[-1])
    followed, ignored = (
        list(simcore.replay(rows[2][key], "greedy", f"0-{example}")) for key in ("follow", "instead")
    )
    assert [a["deals"] == b["deals"] for a, b in zip(followed, ignored, strict=True)] == [True] * example + [
        False
    ]


@pytest.mark.parametrize(("rules", "main", "every"), [("classic", 6, 19), ("american", 8, 8)])
def test_every_built_in_tip_applies_somewhere(rules, main, every):
    assert len(simcore.tips(rules=rules, games=2, strategy="club").rows) == 2 * main
    rows = simcore.tips(all=True, rules=rules, strategy="club", against="club", games=200).rows
    assert len(rows) == every and (rows["fired_rate"] > 0).all()
    assert all(tip.parameters <= load_strategy("club").plugin.parameters.keys() for tip in built_in_tips())
