"""What version 0.2.0 stored still opens, and what it offered is still there."""

import json
import random
import zipfile
from pathlib import Path

import pytest

import simcore
from tests.reports.server.server import Seat, Server, symbols
from tests.upgrades.release import LATER_RUNS, RUNS, answer, losses, missing_from

ARCHIVE = zipfile.ZipFile(Path(__file__).with_name("0.2.0.zip"))
ANSWERS = json.loads(ARCHIVE.read("answers.json"))


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    ARCHIVE.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)


def test_every_public_name_argument_and_option_is_still_there():
    assert missing_from(ARCHIVE) == set()


@pytest.mark.parametrize("name", RUNS | LATER_RUNS)
def test_a_saved_run_opens_whole(name, command, played):
    assert list(losses(ANSWERS[name], simcore.load_run(name).result.to_json(), exact=True)) == []
    assert command("report", name).code == 0 and played.take() == 0


@pytest.mark.parametrize("name", ["timed", "review", "leaks"])
def test_every_json_key_is_still_given(name):
    old, new = ANSWERS[name], answer(LATER_RUNS[name])
    moves = ("/played", "/best", "/position")  # Other plays have other keys.
    assert [path for path in losses(old, new, exact=False) if not any(key in path for key in moves)] == []


def test_league_games_from_before_special_wins_are_not_mixed_with_new_ones(command):
    question = ("compare", "club", "greedy", "--rules", "american-league", "--games", 160, "--out", "league")
    assert "special_wins" in command(*question).err


def test_the_browsers_folder_opens_and_its_game_goes_on(tmp_path):
    with Server(tmp_path / "home") as server:
        assert server.get("rules")["chosen"]["name"] == "Ours"
        for path, old in ANSWERS["browser"].items():
            new = server.get(path)
            if "hand" in old:  # A table is now described in another shape.
                assert (sorted(Seat(server, game=path.removeprefix("games/")).hand), new["stage"]) == (
                    sorted(old["hand"]),
                    old["stage"],
                )
                melds = [
                    [sorted(symbols(meld["cards"])) for meld in side["melds"]]
                    for side in new["scene"]["sides"]
                ]
                assert list(map(sorted, melds)) == [
                    sorted(sorted(meld["cards"]) for meld in side["melds"]) for side in old["sides"]
                ]
            else:
                assert set(losses(old, new, exact=True)) <= {
                    "/folder",
                    "/stage",
                    "/share",
                    "/seconds_left",
                }, path
        for run in server.get("runs"):
            if run["state"] == "finished":
                assert "“Ours”" in server.client.get(f"runs/{run['id']}/answer").text
        unfinished = next(
            path for path, old in ANSWERS["browser"].items() if old.get("stage", "over") != "over"
        )
        seat = Seat(server, game=unfinished.removeprefix("games/"))
        seat.play_until("over", random.Random(0))
        assert server.get(f"{unfinished}/record")["set"]["special_wins"] == 0
