"""Every built-in plays the games that it played before, and a saved run notices when one does not."""

import functools
import json

import pytest

import simcore
from simcore.plugins import loading
from simcore.plugins.loading import installed
from strategies import club
from tests.strategies import pins

PINS = json.loads(pins.PINS_FILE.read_text("utf-8"))


@pytest.mark.parametrize("player", pins.PLAYERS)
def test_the_games_are_those_that_were_pinned(player):
    assert pins.pin(player) == PINS[player], "If the change is meant, run `make pins`."


def test_every_built_in_is_pinned():
    assert set(installed()) <= set(pins.PLAYERS)


def test_other_games_can_be_pinned_only_under_a_new_version():
    before = PINS["club"]
    assert pins.needs_new_version(before, {**before, "classic": "other games"})
    assert not pins.needs_new_version(before, {**before, "classic": "other games", "versions": {"club": 99}})


def test_a_run_whose_built_in_has_a_new_version_opens_but_is_not_extended(
    tmp_path, command, write, monkeypatch
):
    players = ["club", write("tactical.py", "import strategies.tactics.timing\nBASE = 'greedy'"), "random"]
    for place, first in enumerate(players):
        simcore.compare(first, "greedy", games=20, out=tmp_path / str(place))
    monkeypatch.setattr(club, "VERSION", club.VERSION + 1)
    monkeypatch.setattr(loading, "_from_entry_point", functools.cache(loading._from_entry_point.__wrapped__))
    *refused, extended = (
        command("compare", first, "greedy", "--games", 40, "--out", tmp_path / str(place))
        for place, first in enumerate(players)
    )
    assert all(outcome.code == 2 and "has played differently" in outcome.err for outcome in refused)
    assert command("report", tmp_path / "0").code == 0
    assert "20 of the 40 games" in extended.err
