import json
import shutil

import pytest

import simcore
from simcore.experiments.framework.search_space import Axis
from simcore.experiments.tune.search import Tuner
from simcore.plugins.loading import load_strategy
from tests.support import DATA, ROOT, rules_of

BAD_START = "meld-early:freeze_at=1"


def test_it_mends_a_bad_start_within_its_budget_on_fresh_deals(command, tmp_path, monkeypatch):
    plays, real_families = [], Tuner._families

    def watched(tuner, *arguments):
        families, rotations = real_families(tuner, *arguments)
        matchups = [matchup for family in families for matchup in family.members]
        plays.append(({matchup.seed for matchup in matchups}, 2 * len(matchups) * rotations))
        return families, rotations

    monkeypatch.setattr(Tuner, "_families", watched)
    saved, out = tmp_path / "best.toml", tmp_path / "run"
    words = ("--params", "freeze_at", "--games", "60k", "--save", saved, "--out", out, "--json")
    result = command("tune", BAD_START, "--against", "greedy", "--against", "random", *words).json
    assert result["improved"] and result["win_rate"]["low"] > result["start_win_rate"]["high"]
    assert [row["opponent"] for row in result["opponents"]] == ["greedy", "random", BAD_START]
    assert 59_000 < sum(games for _, games in plays) == result["games"] <= 60_000
    seeds = [seed for shared, _ in plays for seed in shared]
    assert len(seeds) == len(set(seeds)) == len(plays) and 0 not in seeds
    assert load_strategy(saved).shown_values(rules_of()) == result["params"]
    assert {path.name for path in out.glob("*.png")} == {"search.png", "worth.png"}
    assert json.loads((out / "result.json").read_text("utf-8")) == result


def test_every_parameter_is_tuned():
    tuned = simcore.tune("club", games=3000, set={"max_deals": 1}).setup["params"]
    assert set(tuned) == set(load_strategy("club").plugin.parameters)


def test_it_says_when_it_found_nothing_better(command):
    outcome = command("tune", "meld-early", "--rules", "icelandic", "--games", "30k")
    assert (
        "not shown to be better than the start" in outcome.out
        and "never changed a move here: freeze_at" in outcome.out
    )


def test_it_is_the_same_on_any_number_of_threads():
    one, two = (
        simcore.tune("hold-pairs", against="greedy", games=8000, jobs=jobs).to_json() for jobs in (1, 2)
    )
    assert one | {"timing": 0} == two | {"timing": 0}


def test_a_saved_file_moves_with_its_plug_in(command, tmp_path):
    (tmp_path / "old" / "bots").mkdir(parents=True)
    plugin = shutil.copy(ROOT / "examples" / "freezer.py", tmp_path / "old" / "bots")
    assert command("tune", plugin, "--games", 2000, "--save", tmp_path / "old" / "t.toml").code == 0
    (tmp_path / "old").rename(tmp_path / "new")
    assert command("compare", f"{tmp_path}/new/t.toml:freeze_at=9+greedy", "greedy", "--games", 2).code == 0


def test_a_file_of_format_1_opens():
    values = load_strategy(DATA / "tuned-format-1.toml").shown_values(rules_of())
    assert values == {"freeze_at": "never", "pairs_kept": 3, "min_pile": 7}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('format = 2\nstrategy = "club"', "Upgrade"),
        ('strategy = "club"\nfreeze_at = 3', "under a line [params]"),
        ('strategy = "club"\n[params]\nfreze_at = 3', "Did you mean 'freeze_at'"),
        ("[params]\nfreeze_at = 3", "needs strategy"),
        ('strategy = "t.toml"', "its own base"),
    ],
)
def test_a_broken_tuned_file(command, write, text, words):
    outcome = command("compare", write("t.toml", text), "greedy")
    assert outcome.code == 2 and "t.toml" in outcome.err and words in outcome.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("greedy", "no parameters"),
        ("club --params freze_at", "Did you mean 'freeze_at'"),
        ("club --games 10", "--games must be"),
        (f"club --save {ROOT}/pyproject.toml", "was not written by `tune`"),
        (f"club --save {ROOT}/no/such/t.toml", "cannot be written"),
        ("club --save best.py", ".toml"),
    ],
)
def test_bad_input(command, words, message):
    outcome = command("tune", *words.split())
    assert outcome.code == 2 and message in outcome.err


@pytest.mark.parametrize("parameter", load_strategy("club").plugin.parameters.values())
def test_every_value_has_its_place_on_an_axis(parameter):
    axis = Axis(parameter)
    for value in (parameter.default, parameter.low, parameter.high, *parameter.words.values()):
        assert 0 <= axis.place(value) <= 1 and axis.value(axis.place(value)) == value
