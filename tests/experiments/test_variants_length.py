"""`variants` says how long games take, which rules fit a time limit, and when its figures for skill are fair."""

from pathlib import Path

import numpy as np
import pytest

import simcore

ROUND = ("--strategy", "club", "--time-limit", 45, "--games", 8000)


@pytest.fixture
def formats(write):
    texts = {
        "one": "deals = 1",
        "two": "deals = 2",
        "six": "deals = 6",
        "odd": "deals = 1\ncanastas_to_go_out = 2",
    }
    return {name: write(f"{name}.toml", text) for name, text in texts.items()}


def words(outcome):
    assert outcome.code == 0, outcome.err
    return " ".join(outcome.out.split())


@pytest.mark.parametrize("rules", ["american", "classic-3"])
def test_lengths_are_those_of_the_single_games(rules):
    result = simcore.variants("bga", rules, games=600, seconds_per_turn=15, minutes_per_deal=2, time_limit=70)
    row = result.to_json()["rows"][1]
    games = simcore.compare("club", "club", rules=rules, games=row["games"], per_game=True).per_game
    minutes = games["turns"] / 4 + 2 * games["deals"]
    assert row["measures"]["minutes_per_game"]["value"] == pytest.approx(minutes.mean())
    assert 0 < row["measures"]["over_limit_rate"]["value"] == pytest.approx((minutes > 70).mean())
    assert row["minutes"]["ninetieth"] == np.percentile(minutes, 90, method="inverted_cdf")


def test_time_is_measured_only_when_it_is_asked_about():
    def measures(**pace):
        return set(simcore.variants("classic", "bga", games=20, **pace).measures["measure"])

    assert measures(minutes_per_deal=0) - measures() == {"minutes_per_game"}
    assert measures(time_limit=45) - measures() == {"minutes_per_game", "over_limit_rate"}


def test_a_saved_run_answers_for_another_pace_without_playing(command, played, tmp_path):
    question = ("variants", "classic", "bga", "--games", 200, "--out", tmp_path / "run", "--json")
    slow = command(*question, "--seconds-per-turn", 30, "--minutes-per-deal", 0).json
    played.take()
    quick = command(*question, "--seconds-per-turn", 15, "--minutes-per-deal", 0).json
    assert played.take() == 0
    assert slow["rows"][0]["minutes"]["median"] == 2 * quick["rows"][0]["minutes"]["median"]
    assert simcore.load_run(tmp_path / "run").result.to_json() == quick
    assert Path(tmp_path / "run" / "lengths.png").exists()


def test_the_headline_names_what_fits_and_what_rewards_skill(command, formats):
    text = words(command("variants", formats["one"], formats["two"], formats["six"], *ROUND))
    assert (
        "one and two finish at least 9 games in 10 within 45 minutes. Of these, two rewards skill most"
        in text
    )
    assert "The pace is an assumption" in text and "Side by side" in text and "not fair" not in text
    assert "none of these rule sets finishes" in words(command("variants", "classic", formats["six"], *ROUND))


def test_skill_under_rules_that_the_bot_was_not_tuned_for_is_marked(command, formats):
    text = words(command("variants", formats["one"], formats["odd"], *ROUND))
    assert "(not fair)" in text and "add --retune" in text and "rewards skill most" not in text
    assert "better side wins" not in words(
        command("variants", formats["one"], formats["odd"], "--games", 2000, "--strategy", "club")
    )

    def is_fair(*rule_sets, strategy="club", **options):
        return simcore.variants(*rule_sets, strategy=strategy, games=20, **options).skill_is_fair

    assert is_fair("classic", "bga", formats["two"], formats["odd"]) == [True, True, True, False]
    assert is_fair("classic", formats["odd"], retune=True) == [True, True]
    assert is_fair(formats["one"], formats["two"], set={"canastas_to_go_out": 2}) == [True, True]
    assert is_fair("classic", "bga", strategy="meld-early") == [False, False]
    assert is_fair("classic", formats["odd"], strategy=None) == [True, True]


@pytest.mark.parametrize("option", ["--time-limit=0", "--seconds-per-turn=nan", "--minutes-per-deal=-1"])
def test_an_impossible_pace_is_refused(command, option):
    refused = command("variants", "classic", "bga", option)
    assert refused.code == 2 and option.partition("=")[0] in refused.err
