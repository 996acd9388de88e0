"""`sweep` finds the best setting of parameters and of rule options."""

import shlex

import pytest

import simcore
from tests.support import timeless


def test_a_sweep_names_the_best_and_measures_it_again(command):
    words = ("meld-early", "freeze_at=never,1..3:2,60", "--against", "greedy", "--games", "4k", "--json")
    result = command("sweep", *words).json
    rates = {row["params"]["freeze_at"]: row["win_rate"] for row in result["rows"]}
    assert list(rates) == [1, 3, 60, "never"]
    assert rates[3] == simcore.compare("meld-early:freeze_at=3", "greedy", games=4000).win_rate._asdict()
    assert [result["best"]["params"], *result["tied"]] == [{"freeze_at": 60}, {"freeze_at": "never"}]
    assert result["best"]["win_rate"] != rates[60] and not result["depends_on_opponent"]


def test_a_sweep_says_when_the_best_depends_on_the_opponent_or_nothing_changes(command):
    values = {"hold_pair_from": "always,never"}
    assert not simcore.sweep("club", values, against=["club"], games=200).depends_on_opponent
    holding = simcore.sweep(
        "club", {"opening_wilds_from": [100, 129]}, against=["club", "greedy"], games=30_000
    )
    assert holding.depends_on_opponent
    assert (
        "very same games"
        in command("sweep", "meld-early", "freeze_at=2,9", "--rules", "icelandic", "--games", 20).out
    )


def test_each_cell_of_a_sweep_of_rules_is_that_comparison(command):
    sweep = simcore.sweep(
        "club", {"target": "3000,1000", "freeze_at": [4, "never"]}, against="greedy", games=200
    )
    assert sweep.rows["target"].tolist() == [1000, 1000, 3000, 3000]
    for row in sweep.rows.itertuples():
        alone = simcore.compare(
            f"club:freeze_at={row.freeze_at}", "greedy", set={"target": row.target}, games=200
        )
        assert row.win_rate == row.value == alone.win_rate.value
    best_rows = sweep.rows.loc[sweep.rows.groupby("target")["win_rate"].idxmax(), ["target", "freeze_at"]]
    assert [found["best"] for found in sweep.best_by_rules] == best_rows.to_dict(orient="records")
    again = command(*shlex.split(sweep.command)[1:], "--json").json
    assert timeless(again) == timeless(sweep.to_json())


@pytest.mark.parametrize(
    "axes", ["freeze_at=2,never deals=1..2", "frozen=always,never black_three_freezes=no"]
)
def test_a_sweep_of_rules_is_saved_with_its_heat_map(command, tmp_path, axes):
    question = ("sweep", "club", *axes.split(), "--against", "greedy", "--games", 2000, "--out", tmp_path)
    answer = command(*question, "--json").json
    assert (tmp_path / "sweep-1.png").exists() and simcore.load_run(tmp_path).result.to_json() == answer


@pytest.mark.parametrize(
    ("axis", "cause"),
    [
        ("target=1000,2000", "Add an opponent"),
        ("sides=2,3", "numbers of sides"),
        ("opening_minimums=15,50", "is a list"),
        ("packs=1..9 freeze_at=4", "packs"),
        ("target=1..999999999 freeze_at=4", "the limit is 10,000"),
    ],
)
def test_a_sweep_of_rules_that_can_tell_nothing_is_refused(command, axis, cause):
    refused = command("sweep", "club", *axis.split())
    assert refused.code == 2 and cause in refused.err


def test_the_report_says_when_the_games_have_a_head_start(command):
    words = ("sweep", "club", "freeze_at=2,4", "--games", 20, "--start-scores", "4000:0")
    assert "The games start at 4000 : 0" in command(*words).out
