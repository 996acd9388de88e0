"""`odds` gives the means of the table of turns, with intervals that allow for turns on the same cards."""

import numpy as np
import pytest

import simcore
from simcore.experiments import odds as experiment
from simcore.stats.clusters import ClusterSums, clustered_mean, clustered_share
from simcore.stats.intervals import FIXED
from tests.support import timeless

PLAYERS = {"strategy": "club", "against": "greedy"}


@pytest.fixture(scope="module")
def turns():
    return simcore.compare("club", "greedy", games=600, seed=3, per_turn=True).per_turn.query(
        "strategy == 'club'"
    )


@pytest.mark.parametrize(
    ("expression", "when", "by"),
    [
        ("could_open", "own_turn == 1 and not we_opened", ["our_minimum"]),
        ("next_took", "not took and pile >= 10", ["next_threw", "frozen_for_them"]),
        ("deal_margin", "went_out", ["their_canastas"]),
        ("won", "hand - wilds > 12", ["discard"]),
    ],
)
def test_the_figures_are_those_of_the_table_of_turns(turns, expression, when, by):
    rows = simcore.odds(expression, when=when, by=by, games=600, seed=3, **PLAYERS).to_json()["rows"]
    expected = turns.query(when).groupby(by, observed=True)[expression].agg(["size", "mean"]).reset_index()
    assert [list(row["by"].values()) for row in rows] == expected[by].replace(
        {"discard": {"": "none"}}
    ).values.tolist()
    assert [row["turns"] for row in rows] == expected["size"].tolist()
    assert [row["mean"]["value"] for row in rows] == pytest.approx(expected["mean"].tolist())


@pytest.mark.parametrize("by", ["game_lead", "pile", "stock"])
def test_many_values_are_put_into_bins_that_hold_what_they_say(turns, by):
    rows = simcore.odds("won", by=by, games=600, seed=3, **PLAYERS).rows
    assert 5 <= len(rows) <= 16 and rows["turns"].sum() == len(turns)
    for label, count in zip(rows[by], rows["turns"], strict=True):
        text = label.replace(",", "").replace("below", "x <").replace("or more", "<= x")
        query = f"x == {text}" if text.isdecimal() else text.replace("to", "<= x <=")
        assert len(turns.assign(x=turns[by]).query(query)) == count


@pytest.mark.parametrize("expression", ["won", "took", "deal_margin", "froze and pile > 25"])
def test_the_intervals_cover_what_they_claim(expression):
    """Turns of one game share its result, so intervals that took them for independent would hardly ever cover."""
    truth = simcore.odds(expression, games=30_000, seed=999, **PLAYERS).rows["value"][0]
    rows = [
        simcore.odds(expression, games=40, seed=seed, jobs=1, **PLAYERS).rows.iloc[0] for seed in range(80)
    ]
    assert np.mean([row["low"] <= truth <= row["high"] for row in rows]) >= 0.89
    if expression == "took":
        assert np.mean([row["high"] - row["low"] for row in rows]) < 5 * np.std(
            [row["value"] for row in rows]
        )


def test_few_clusters_never_look_exact():
    all_alike = ClusterSums(
        observations=300, total=300, count_squared=30_000, count_times_total=30_000, total_squared=30_000
    )
    assert clustered_share(all_alike, FIXED, 3).low < 0.5
    assert clustered_mean(all_alike, 10.0, FIXED, 3).high > 11


def test_a_question_that_no_turn_meets_has_no_figure(command, tmp_path):
    words = ("odds", "won", "--when", "pile > 100", "--by", "took", "--strategy", "club", "--games", 20)
    outcome = command(*words, "--out", tmp_path)
    assert outcome.code == 0 and "No turn met the condition" in outcome.out and "%" not in outcome.out
    assert command(*words, "--json").json["rows"] == simcore.load_run(tmp_path).result.to_json()["rows"] == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "Say what to count"),
        (["tok"], "Did you mean 'took'"),
        (["took", "--when", "wilds_spent > 0"], "only a tip can use it"),
        (["discard"], "is a card"),
        (["took", "--by", "pile,hand,stock"], "one or two"),
        (["pile", "--precision", "1"], "is for a rate"),
        (["3"], "no fact"),
    ],
)
def test_a_bad_question_gets_its_cause(words, cause, command):
    outcome = command("odds", *words, "--strategy", "club")
    assert outcome.code == 2 and cause in outcome.err


@pytest.mark.parametrize(
    ("expression", "when", "by", "tip"),
    [
        ("won", "could_take and pile < 4", "took", "draw if pile < 4"),
        ("deal_margin", "could_go_out", "went_out", "play on"),
        ("next_took", "pile >= 10", "next_threw", "discard +10 if next_threw >= 1 and pile >= 10"),
        ("won", "turn == 1", "game_lead", ""),
        ("won", "could_go_out and turn > 20", "went_out", ""),
        ("took", "pile < 4", "held", ""),
    ],
)
def test_it_names_the_tip_that_would_test_a_cause(expression, when, by, tip):
    assert simcore.odds(expression, when=when, by=by, games=2, **PLAYERS).tip == tip


def test_it_stops_at_a_precision():
    result = simcore.odds("took", precision=0.2, **PLAYERS)
    (row,) = result.rows.itertuples()
    assert result.games < 20_000 and result.anytime_valid and row.high - row.low <= 0.004


def test_it_resumes_and_does_not_depend_on_threads(command, tmp_path, monkeypatch):
    words = ("odds", "hand * 0.1", "--by", "pile", "--strategy", "greedy", "--games", 20_000, "--json")
    unbroken, count_turns = command(*words, "--jobs", 1).json, experiment.count_turns
    counted = []

    def watched(question, bins, matchup, games):
        if games.start >= 16_000 and not counted.count("stop"):
            counted.append("stop")
            raise KeyboardInterrupt
        counted.append(games.start)
        return count_turns(question, bins, matchup, games)

    monkeypatch.setattr(experiment, "count_turns", watched)
    stopped = command(*words, "--out", tmp_path)
    assert stopped.code == 130 and stopped.json["partial"] and stopped.json["games"] == 16_000
    counted[:] = ["stop"]
    assert timeless(command(*words, "--out", tmp_path).json) == timeless(unbroken)
    assert sorted(counted[1:]) == [16_000, 18_000]
    assert timeless(command("report", tmp_path, "--json").json) == timeless(unbroken)


def test_the_facts_are_listed(command):
    facts = {fact["name"]: fact for fact in command("odds", "--facts", "--json").json["facts"]}
    assert facts["live"]["needs_memory"] and not facts["wins_game"]["in_odds"] and not facts["won"]["in_tips"]
    assert "next_picked" in command("odds", "--facts").out
