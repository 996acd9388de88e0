"""`tournament` ranks strategies."""

import pytest


@pytest.mark.parametrize(("rules", "matches"), [("classic", 6), ("classic-3", 12)])
def test_a_tournament_ranks(command, rules, matches):
    result = command(
        "tournament", "random", "greedy", "club", "greedy", "--rules", rules, "--games", 1500, "--json"
    ).json
    assert [row["strategy"].split()[0] for row in result["ratings"]] == ["club", "greedy", "greedy", "random"]
    assert all(row["elo"]["low"] < row["elo"]["value"] < row["elo"]["high"] for row in result["ratings"])
    assert len(result["matches"]) == matches and result["cycles"] == []
