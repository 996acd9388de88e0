"""What version 0.1.0 stored still opens and goes on, and what it offered is still there."""

import json
import zipfile
from pathlib import Path

import pytest

import simcore
from simcore import api
from simcore.plugins.loading import load_strategy
from simcore.upgrades import runs
from strategies.tactics import discarding
from tests.support import timeless
from tests.upgrades.release import QUESTIONS, RUNS, answer, losses, missing_from

ARCHIVE = zipfile.ZipFile(Path(__file__).with_name("0.1.0.zip"))
ANSWERS = json.loads(ARCHIVE.read("answers.json"))
# The runs whose games are simply the first so many of each matchup, with the number of matchups.
MATCHUPS = {
    "compare": 1,
    "uneven": 2,
    "plug-in": 1,
    "sweep": 3,
    "tournament": 3,
    "variants": 4,
    "tips": 4,
    "tuned": 1,
}


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    ARCHIVE.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def unrevised_club(monkeypatch):
    """Let the `club` of the stored runs count as today's. Most have it, and the rest of their keys must hold."""
    upgraded = runs._upgraded_plugin
    monkeypatch.setattr(
        runs, "_upgraded_plugin", lambda plugin: upgraded({**plugin, "revisions": {"club.py": ""}})
    )


def test_every_public_name_argument_and_option_is_still_there():
    assert missing_from(ARCHIVE) == set()


@pytest.mark.parametrize("name", RUNS)
def test_a_saved_run_opens_whole(name, command, played):
    assert list(losses(ANSWERS[name], simcore.load_run(name).result.to_json(), exact=True)) == []
    assert command("report", name).code == 0 and Path(name, "report.html").exists()
    assert played.take() == 0


@pytest.mark.parametrize(("name", "player"), [("compare", "club"), ("expert", "expert")])
def test_games_of_a_player_that_has_changed_are_not_mixed_with_new_ones(name, player, command):
    refused = command(*RUNS[name].split(), "--out", name)
    assert refused.code == 2 and f"the player '{player}'" in refused.err
    assert command("report", name).code == 0


@pytest.mark.parametrize("name", MATCHUPS)
def test_a_saved_run_extends_without_playing_its_games_again(name, command, played, unrevised_club):
    words = RUNS[name].split() + ["--strategy", "club"] * (name == "variants")
    place = words.index("--games") + 1
    words[place] = int(words[place]) + 60
    extended = command(*words, "--out", name, "--json")
    assert extended.code == 0, extended.err
    # A plug-in's saved games are checked by playing them, and no manifest lists a sweep's games on fresh deals.
    played_again = 100 * (name in ("plug-in", "sweep"))
    assert played.take() == 60 * MATCHUPS[name] + played_again
    assert command(*words, "--out", name).code == 0 and played.take() == 0
    if name != "plug-in":  # The others mix games of the old `club` with games of the new.
        return
    fresh = command(*(word for word in words if word != "--keep-games"), "--json").json
    differing = set(losses(timeless(fresh), extended.json, exact=True))
    assert {path for path in differing if "blowout" not in path and "comeback" not in path} == set()


def test_what_an_old_run_did_not_count_is_missing_and_not_zero(command, unrevised_club):
    extended = command("variants", "classic", "bga", "--games", 160, "--out", "variants")
    assert "not measured" in extended.out and "earlier version" in extended.out
    row = simcore.load_run("variants").result.to_json()["rows"][1]
    assert row["measures"]["blowout_rate"] == {"value": None, "low": None, "high": None}
    assert row["measures"]["deal_score_spread"]["value"] > 100


def test_old_and_new_rows_of_games_are_read_together(unrevised_club):
    simcore.compare("club", "greedy", games=700, out="compare", keep_games=True)
    games = simcore.load_run("compare").games()
    assert games["game"].tolist() == list(range(700)) and not games.isna().any().any()


@pytest.mark.parametrize(("name", "games_to_play"), [("study", 1100), ("advise", 0)])
def test_the_same_command_finds_its_work_done(name, games_to_play, played, unrevised_club):
    """The study plays only what its manifests do not list: the games of its tuning, and those of a second player."""
    again = answer(f"{RUNS[name]} --out {name}")
    assert played.take() == games_to_play and list(losses(ANSWERS[name], again, exact=False)) == []


def test_a_tuning_of_fewer_parameters_is_kept(command, unrevised_club):
    refused = command(*RUNS["tune"].split(), "--out", "tune")
    assert refused.code == 2 and "differs in params" in refused.err and command("report", "tune").code == 0


def test_a_training_goes_on_and_more_tips_join_a_saved_run(played, unrevised_club):
    assert simcore.train("net.npz", start="nothing", set={"target": 500}, games=16).games == 16
    played.take()
    rows = answer(f"{RUNS['american-tips']} --out american-tips")["rows"]
    assert played.take() == 2 * 20 * (len(rows) - len(ANSWERS["american-tips"]["rows"]))


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_json_key_is_still_given(name):
    is_exact = name in ("verify", "check", "illegal", "score", "rules-diff")
    old, new = ANSWERS[name], answer(QUESTIONS[name])
    if name == "advise-record":  # The plays may come in another order, and not all have the same keys.
        old, new = ({**one, "moves": [dict.fromkeys(set().union(*one["moves"]))]} for one in (old, new))
    if "other_presets" in new:  # This preset is newer than the stored answers.
        new["other_presets"] = [preset for preset in new["other_presets"] if preset != "american-league"]
    assert list(losses(old, new, is_exact)) == []


def test_a_plug_in_whose_data_has_changed_does_not_inherit_old_games(command, monkeypatch):
    """Its text is the same, so only playing some of the saved games again can show it."""
    monkeypatch.setattr(discarding, "careful_discard", lambda view, _: api.discards(view).lowest)
    refused = command(*RUNS["plug-in"].split(), "--out", "plug-in")
    assert refused.code == 2 and "has changed" in refused.err and command("report", "plug-in").code == 0


def test_a_plug_in_keeps_its_identity_from_one_release_and_python_to_the_next():
    assert load_strategy("mine.py").plugin.identity == "bda404bd4165524524302feff33ffeb3"
