"""`leaks` names a planted leak."""

import shlex

import pytest

import simcore
from tests.support import DATA

PLANTED = {
    "pile": "expert:take_pair_from=never,take_wild_from=never",
    "opening": "expert:open_wait=always,open_wait_up_to=always",
    "discard": "expert:freeze_at=always",
}


@pytest.mark.parametrize(("kind", "player"), PLANTED.items())
@pytest.mark.slow
def test_a_planted_leak_comes_first_with_an_example_that_replays(kind, player, command):
    found = simcore.leaks(player, games=1000).to_json()
    assert found["rows"][0]["kind"] == kind and found["rows"][0]["gain"]["low"] > 0
    example = found["examples"][0]
    assert example["kind"] == kind and example["loss"]["low"] > 0
    record = command(*shlex.split(example["replay"])[1:], "--json").json
    turn = record["deals"][example["deal"] - 1]["turns"][example["turn"] - 1]
    assert turn["seat"] == example["seat"] and example["played"].items() <= turn.items()


def test_a_player_is_not_its_own_teacher(tmp_path):
    found = simcore.leaks("expert", rules="american", games=40, out=tmp_path)
    assert found.teacher is None and found.rows.empty and found.examples.empty
    assert simcore.load_run(tmp_path).result.to_json() == found.to_json()


FAR_RULES = DATA / "far-rules-3.toml"


def words(outcome):
    assert outcome.code == 0, outcome.err
    return " ".join(outcome.out.split())


def test_the_better_player_teaches_or_leaks_says_that_there_is_none(command):
    assert simcore.leaks("club", rules=FAR_RULES, games=30).teacher == "greedy"
    question = ("leaks", "greedy", "--rules", FAR_RULES, "--games", 30)
    assert command(*question, "--json").json["teacher"] is None
    assert "There is no teacher" in words(command(*question))
