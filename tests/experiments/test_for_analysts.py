"""Sweeps of rule options, rows for every deal, and the `win_rate` column."""

import shlex

import pytest

import simcore
from tests.support import timeless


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


@pytest.mark.parametrize("rules", ["classic-3", "american"])
def test_the_deals_are_those_of_the_records_and_add_up_to_the_games(rules):
    options = {"rules": rules, "start_scores": "500:100"}
    result = simcore.compare("club", "greedy", games=450, per_game=True, per_deal=True, **options)
    deals, games = result.per_deal, result.per_game
    by_game = deals.groupby("game")
    counted = [name for name in games if name.startswith(("first_", "second_", "turns"))]
    for name in counted:
        is_cumulative = name.endswith(("_total", "_side"))
        assert (by_game[name].last() if is_cumulative else by_game[name].sum()).tolist() == games[
            name
        ].tolist()
    for record in simcore.replay("club", "greedy", "200-205", **options):
        rows = by_game.get_group(record["game"]).itertuples()
        for row, deal in zip(rows, record["deals"], strict=True):
            assert (row.starting_seat, row.first_points) == (deal["first"], deal["points"][row.first_side])
            assert row.first_points + row.second_points == sum(deal["points"])


def test_deals_are_saved_and_may_be_deleted(command, tmp_path):
    question = ("compare", "club", "greedy", "--games", 20, "--keep-deals")
    assert "--out DIR" in command(*question).err
    assert "at most 500,000" in command(*question[:4], "1m", "--keep-deals", "--out", tmp_path).err
    assert command(*question, "--out", tmp_path).code == 0
    in_memory = simcore.compare("club", "greedy", games=20, per_deal=True).per_deal
    assert simcore.load_run(tmp_path).result.per_deal.equals(in_memory)
    (tmp_path / "per_deal.csv").unlink()
    assert simcore.load_run(tmp_path).result.per_deal is None
