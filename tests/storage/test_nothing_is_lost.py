"""No command replaces another's work, or saves something worse than what it had."""

import errno
import os
import shutil

import pytest

import simcore
from reports.server.launch import default_home
from simcore.experiments import train
from simcore.jit import cache
from simcore.plugins.loading import load_strategy
from tests.support import DATA, rules_of

FAILS_LATE = """
from simcore.api import discards
def discard(view, params):
    return 99 if view.random_below(200_000) == 0 else discards(view).lowest
"""


def test_a_tuning_does_not_replace_another(command, tmp_path):
    saved = tmp_path / "best.toml"
    assert command("tune", "meld-early", "--games", 2000, "--save", saved).code == 0
    before = saved.read_bytes()
    for other in (["hold-pairs"], ["meld-early", "--rules", "bga"], ["meld-early", "--seed", 1]):
        refused = command("tune", *other, "--games", 2000, "--save", saved)
        assert refused.code == 2 and "another search" in refused.err and saved.read_bytes() == before
    assert command("tune", "meld-early", "--games", 3000, "--save", saved).code == 0


def test_values_that_did_not_beat_the_start_are_not_saved(tmp_path):
    result = simcore.tune("hold-pairs", against="greedy", games=2000, save=tmp_path / "best.toml")
    start = load_strategy("hold-pairs").shown_values(rules_of())
    assert not result.improved and result.params != start
    assert load_strategy(tmp_path / "best.toml").shown_values(rules_of()) == start


def test_a_net_that_did_not_beat_its_start_is_not_saved(tmp_path, monkeypatch):
    start = shutil.copy(DATA / "first-classic.npz", tmp_path)
    given = {"start": start, "set": {"target": 500}}
    result = simcore.train(tmp_path / "new.npz", games=8, **given)
    assert not result.improved
    assert simcore.compare(tmp_path / "new.npz", start, games=100).same_play
    monkeypatch.setattr(train, "_beats", lambda *_: True)
    assert simcore.train(tmp_path / "new.npz", games=16, **given).games == 16
    assert not simcore.compare(tmp_path / "new.npz", start, games=100).same_play


def test_the_games_of_a_failed_run_stay(command, write, tmp_path):
    out = tmp_path / "run"
    question = ("compare", write("late.py", FAILS_LATE), "greedy", "--out", out, "--jobs", 1)
    assert command(*question, "--games", 1_000_000).code == 3
    saved = {path: path.read_bytes() for path in out.glob("progress/*.json")}
    refused = command("compare", "club", "greedy", "--games", 10, "--out", out)
    assert refused.code == 2 and saved and all(path.read_bytes() == data for path, data in saved.items())


@pytest.mark.parametrize("writes_before_it_is_full", range(4))
def test_a_run_that_met_a_full_disk_works_once_there_is_room(
    command, tmp_path, monkeypatch, writes_before_it_is_full
):
    question = ("compare", "greedy", "random", "--games", 20, "--out", tmp_path / "run")
    writes = []

    def sync(_):
        writes.append(None)
        if len(writes) > writes_before_it_is_full:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", sync)
        assert "No space left" in command(*question).err
    assert command(*question).code == 0


def test_on_windows_the_cache_is_not_in_the_data_folder(monkeypatch, tmp_path):
    from platformdirs import windows

    monkeypatch.setattr(windows, "get_win_folder", lambda name: str(tmp_path))
    monkeypatch.setattr("platformdirs.PlatformDirs", windows.Windows)
    monkeypatch.delenv("CANASTA_SIM_CACHE")
    monkeypatch.delenv("CANASTA_SIM_HOME", raising=False)
    monkeypatch.setattr("sys.platform", "win32")
    home, compiled = default_home(), cache.folder()
    assert home.is_relative_to(tmp_path) and compiled.is_relative_to(tmp_path)
    assert not compiled.is_relative_to(home) and not home.is_relative_to(compiled)
