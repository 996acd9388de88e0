"""Hand and Foot is a full member. `test_random_rules.py` runs the other commands under it."""

import json
import re

import pytest

import simcore
from simcore.rules.loading import presets_of
from simcore.rules.options import HAND_AND_FOOT
from tests.support import ROOT, timeless

RULES = ("--rules", HAND_AND_FOOT)
TUTORIAL = (ROOT / "docs" / "getting-started" / "writing-a-strategy.md").read_text("utf-8")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("rules", "option", "game"),
    [("classic", "take_cards=5", "Hand and Foot"), (HAND_AND_FOOT, "concealed=100", "Canasta")],
)
def test_an_option_of_the_other_game_is_refused_by_name(command, rules, option, game):
    outcome = command("compare", "club", "greedy", "--rules", rules, "--set", option)
    assert outcome.code == 2 and option.split("=")[0] in outcome.err and game in outcome.err


def test_a_net_for_canasta_is_refused_with_the_reason(command):
    outcome = command("compare", ROOT / "strategies/expert/nets/classic.npz", "greedy", *RULES)
    assert outcome.code == 2 and "trained for Canasta" in outcome.err


@pytest.mark.slow
def test_plug_ins_that_follow_the_manual_play_it_unchanged(command, write):
    assert command("strategies", "new", "starter.py").code == 0
    files = dict(re.findall(r'```python title="(\w+\.py)"\n(.*?)```', TUTORIAL, re.S))
    assert files
    # The examples in plain Python are hundreds of times slower, and have tests of their own.
    examples = [
        path for path in (ROOT / "examples").glob("*.py") if path.stem not in ("imitator", "outside_program")
    ]
    plug_ins = ["starter.py", *examples, *(write(*file) for file in files.items())]
    for plug_in in plug_ins:
        for preset in presets_of(HAND_AND_FOOT):
            assert simcore.compare(str(plug_in), "greedy", rules=preset, games=200).games == 200


def test_a_saved_run_goes_on_to_the_same_result(tmp_path):
    def run(games, **more):
        return simcore.compare(
            "club", "greedy", rules=HAND_AND_FOOT, set={"take_cards": 0}, games=games, **more
        )

    run(200, out=tmp_path / "run")
    assert run(400, out=tmp_path / "run").signature == run(400, jobs=1).signature
    assert simcore.load_run(tmp_path / "run").result.setup["set"] == {"take_cards": 0}


def test_a_study_plays_it(command, write):
    study = '[defaults]\nrules = "hand-and-foot"\ngames = 40\n[[experiment]]\ncommand = "compare"\n'
    outcome = command("run", write("study.toml", study + 'first = "club"\nsecond = "greedy"'), "--json")
    alone = command("compare", "club", "greedy", *RULES, "--games", 40, "--json").json
    assert outcome.code == 0 and alone["signature"] in json.dumps(timeless(outcome.json))


def test_the_facts_follow_the_foot():
    turns = simcore.compare("club", "club", rules=HAND_AND_FOOT, games=20, per_turn=True).per_turn
    assert turns[turns["own_turn"] == 1]["foot_down"].all()
    assert turns["went_out"].any() and (turns["we_need"] <= 2).all()
    assert not turns["foot_down"].all()


@pytest.mark.slow
def test_a_game_is_reviewed_and_a_guide_is_written(command):
    (record,) = simcore.replay("random", "club", rules="hand-and-foot-pagat", set={"deals": 1, "packs": 3})
    assert simcore.review(record, seat=0).to_json()["seats"][0]["decisions"] > 0
    outcome = command("guide", *RULES, "--set", "deals=1", "--games", 40, "--out", "guide")
    assert outcome.code == 0 and "How to win at Hand and Foot" in outcome.out


@pytest.mark.slow
def test_a_net_and_a_playbook_are_made_and_play(command):
    assert command("train", *RULES, "--set", "deals=1", "--games", 40, "--save", "net.npz").code == 0
    assert command("playbook", *RULES, "--size", 3, "--games", 2000, "--save", "lines.toml").code == 0
    assert command("compare", "net.npz", "lines.toml", *RULES, "--games", 20).code == 0
