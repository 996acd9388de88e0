"""Every built-in plays the games that it played before, and a saved run notices when one does not."""

import json
import os
import shutil
import subprocess
import sys
import tomllib

import pytest

import simcore
from simcore.plugins import revisions
from simcore.plugins.loading import installed
from tests.strategies import pins
from tests.support import ROOT

PINS = json.loads(pins.PINS_FILE.read_text("utf-8"))
RECORDED = tomllib.loads(revisions.REVISIONS_FILE.read_text("utf-8"))


@pytest.mark.parametrize("player", pins.PLAYERS)
def test_the_games_are_those_that_were_pinned(player):
    assert pins.signatures(player) == PINS[player], "If the change is meant, run `make pins`."


def test_every_built_in_is_pinned_and_every_file_is_recorded():
    assert set(installed()) <= set(pins.PLAYERS)
    assert pins.revised(RECORDED, set()) == RECORDED, "A file in strategies/ was edited. Run `make pins`."


def test_a_revision_goes_up_only_for_an_edit_that_changes_games():
    stale = {**RECORDED, **{file: {"revision": 4, "checksum": "old"} for file in ("club.py", "greedy.py")}}
    revised = pins.revised(stale, pins.files_of("club"))
    assert (revised["club.py"]["revision"], revised["greedy.py"]["revision"]) == (5, 4)
    assert revised["habits.py"] == RECORDED["habits.py"]


def test_a_run_whose_built_in_was_edited_opens_but_is_not_extended(tmp_path):
    for name in ("simcore", "strategies", "reports"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__", "nets"))
    shutil.copy(ROOT / "cli.py", tmp_path)
    for first in ("club", "random"):
        simcore.compare(first, "greedy", games=20, out=tmp_path / first)
    club = tmp_path / "strategies" / "club.py"
    club.write_text(club.read_text("utf-8").replace("pile / 4", "pile / 5"), "utf-8")

    def run(line):
        words = [sys.executable, "-c", "import cli; cli.main()", *line.split()]
        environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
        return subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True)

    refused = run("compare club greedy --games 40 --out club")
    assert refused.returncode == 2 and "the player 'club', whose club.py changed" in refused.stderr
    assert run("report club").returncode == 0
    assert "20 of the 40 games" in run("compare random greedy --games 40 --out random").stderr
