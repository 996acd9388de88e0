import numpy as np
import pytest

import simcore


@pytest.mark.slow
def test_intervals_of_real_games_cover_as_often_as_they_claim():
    truth = simcore.compare("meld-early:freeze_at=4", "greedy", games=200_000, seed=1000)
    runs = [
        simcore.compare("meld-early:freeze_at=4", "greedy", games=400, seed=seed, jobs=1)
        for seed in range(300)
    ]
    for name in ("win_rate", "margin"):
        covered = np.mean(
            [getattr(run, name).low <= getattr(truth, name).value <= getattr(run, name).high for run in runs]
        )
        assert 0.92 <= covered <= 0.985, name


def test_the_tables_agree_with_the_games():
    c = simcore.compare("meld-early", "greedy", rules="classic-3", games=1000, per_game=True)
    assert c.games == len(c.per_game) == c.margins["games"].sum() == c.convergence["games"].iloc[-1] == 1002
    assert c.win_rate.value == pytest.approx(c.per_game["win"].mean())
    assert c.margin.value == pytest.approx(c.per_game["margin"].mean()) == c.points["difference"].sum()
    assert c.points["first"].sum() == pytest.approx(c.per_game["first_total"].mean())
    assert tuple(c.convergence.iloc[-1, 1:]) == c.win_rate
    assert c.par == pytest.approx(1 / 3)


def test_equal_players_are_equal_but_not_exactly():
    c = simcore.compare("greedy", "greedy", games=2000)
    assert (c.verdict, c.win_rate.value, c.margin.value) == ("equal", 0.5, 0)
    assert c.win_rate.low < 0.5 < c.win_rate.high and c.margin.low < 0 < c.margin.high
    assert simcore.compare("greedy", "greedy", games=20).verdict == "undecided"


def test_a_head_start_moves_par_and_not_the_verdict():
    c = simcore.compare("greedy", "greedy", games=2000, start_scores="4000:0")
    assert c.par == c.win_rate.value > 0.9
    assert c.verdict == "equal"
    behind = simcore.compare("greedy", "random", games=2000, start_scores=(0, 4900))
    assert behind.win_rate.high < 0.5 and behind.verdict == "first"


def test_capped_and_drawn_games_are_counted():
    c = simcore.compare("greedy", "greedy", games=4000, set={"max_deals": 1}, per_game=True)
    assert c.capped_games == c.games == 4000
    assert c.drawn_games == (c.per_game["win"] == 0.5).sum() == (c.per_game["margin"] == 0).sum() > 0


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
