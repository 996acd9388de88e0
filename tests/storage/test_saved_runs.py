import contextlib
import errno
import json
import os
import random
import shutil
import time
import zipfile

import pandas as pd
import pytest

import simcore
from reports.content.results import document_of
from simcore.execution.chunks import ChunkWorker
from simcore.storage import result_store
from tests.support import DATA, interrupt, start_command, timeless
from tests.upgrades.release import losses

EXPERIMENTS = {
    "compare": "compare greedy random --start-scores 0:500",
    "sweep": "sweep hold-pairs pairs_kept=0,2 freeze_at=5,never",
    "tournament": "tournament greedy random meld-early",
    "variants": "variants classic bga --strategy greedy --weaker random",
    "tips": "tips open-early --strategy club",
    "tune": "tune hold-pairs",
}
# Saves at every chunk, so that kills fall in the middle of saving too.
EAGER = "import simcore.storage.result_store as store; store.SAVE_SECONDS = 0"


@contextlib.contextmanager
def saving(words, out, saves=1):
    """Start a process, wait until it has saved something new, and kill it at the end of the block."""

    def pages():
        return {path: path.stat().st_mtime_ns for path in out.glob("progress/0*.json")}

    before = pages()
    with start_command([*words, "--out", out, "--json"], EAGER) as process:
        for _ in range(saves):
            while pages() == before and process.poll() is None:
                time.sleep(0.01)
            before = pages()
        yield process


@pytest.mark.parametrize(
    "line", ["compare greedy random --games 60k --keep-games", "tune hold-pairs --games 60k --against greedy"]
)
@pytest.mark.slow
def test_runs_killed_at_random_and_resumed_equal_unbroken_ones(command, tmp_path, played, line):
    words, rng = line.split(), random.Random(line)
    unbroken = command(*(word for word in words if word != "--keep-games"), "--json").json
    whole = played.take()
    for _ in range(3):
        with saving([*words, "--jobs", "1"], tmp_path):
            time.sleep(rng.uniform(0, 0.15))
    assert command("report", tmp_path, "--json").code == 0
    assert timeless(command(*words, "--out", tmp_path, "--json").json) == timeless(unbroken)
    assert played.take() < whole
    if "--keep-games" in words:
        games = simcore.load_run(tmp_path).games()
        assert games["game"].tolist() == list(range(60_000))
        assert games["win"].mean() == pytest.approx(unbroken["win_rate"]["value"])


def test_ctrl_c_gives_a_partial_result_and_a_second_writer_is_refused(command, tmp_path):
    words = ["compare", "greedy", "random", "--games", "1e9"]
    # A chunk is saved before it is counted, so only a second save shows that there is a result to give.
    with saving(words, tmp_path, saves=2) as process:
        second = command(*words, "--out", tmp_path)
        assert second.code == 2 and "Another process" in second.err
        interrupt(process)
        out, err = process.communicate(timeout=60)
    assert out, err
    partial = json.loads(out)
    assert process.returncode == 130 and partial["partial"] and "same command again" in err
    saved = command("report", tmp_path, "--json").json
    assert saved["partial"] and saved["games"] >= partial["games"] > 0
    whole = command(*words[:-1], saved["games"], "--json").json
    assert (whole["win_rate"], whole["signature"]) == (saved["win_rate"], saved["signature"])


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_every_experiment_has_a_partial_result_and_goes_on(command, tmp_path, monkeypatch, played, name):
    words = [*EXPERIMENTS[name].split(), "--games", 8000 if name == "tune" else 3000]
    ResultStore = result_store.ResultStore
    unbroken = command(*words, "--json").json
    left = [played.take() // 2]

    def interrupting(save):
        def interrupted(*arguments):
            saved = save(*arguments)
            left[0] -= played.take()
            if left[0] < 0:
                raise KeyboardInterrupt
            return saved

        return interrupted

    with monkeypatch.context() as patch:
        for method in ("add", "cached"):
            patch.setattr(ResultStore, method, interrupting(getattr(ResultStore, method)))
        stopped = command(*words, "--out", tmp_path)
    assert stopped.code == 130 and stopped.out.startswith("Partial result")
    assert command("report", tmp_path).out.startswith("Partial result")
    finished = command(*words, "--out", tmp_path, "--json").json
    assert timeless(finished) == timeless(unbroken)
    played.take()
    assert command("report", tmp_path, "--json").json == finished and played.take() == 0


def test_more_games_play_only_what_is_missing_and_fewer_lose_nothing(tmp_path, played):
    def games_played(games, **options):
        saved = simcore.compare("greedy", "random", games=games, out=tmp_path, **options)
        count = played.take()
        assert saved.signature == simcore.compare("greedy", "random", games=games).signature
        played.take()
        return count

    assert [games_played(games) for games in (700, 700, 1800, 1200, 1800)] == [700, 0, 1100, 200, 0]
    assert [games_played(games, keep_games=True) for games in (900, 800, 1000)] == [900, 100, 100]
    assert simcore.load_run(tmp_path).games()["game"].tolist() == list(range(1000))


def test_the_loader_returns_what_was_saved_and_runs_no_code(tmp_path, write):
    mark, out = tmp_path / "imported", tmp_path / "run"
    write("helper.py", "NAME = 'hold-pairs'")
    mine = write("mine.py", f"import helper\nopen({str(mark)!r}, 'w').close()\nBASE = helper.NAME")
    result = simcore.sweep(mine, {"freeze_at": [5, "never"]}, games=100, rules="bga", out=out)
    mark.unlink()
    saved = simcore.load_run(out)
    pd.testing.assert_frame_equal(saved.result.rows, result.rows)
    assert saved.result.best_win_rate == result.best_win_rate and saved.finished and not mark.exists()
    assert saved.sources[mine]["helper.py"] == "NAME = 'hold-pairs'" and len(saved.rules["bga"]) > 50
    assert saved.matchups["value"].tolist() == result.rows["value"].tolist()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_different_run_is_refused_with_what_differs(command, tmp_path, write):
    write("helper.py", "NAME = 'hold-pairs'")
    mine, out = write("mine.py", "import helper\nBASE = helper.NAME"), tmp_path / "run"
    simcore.compare(mine, "greedy", games=20, out=out)
    before = contents(out)
    for words, message in [
        (["compare", f"{mine}:min_pile=9", "greedy"], "min_pile ('4' there, '9' here)"),
        (["compare", mine, "greedy", "--set", "target=900"], "target (not set there, '900' here)"),
        (["tournament", mine, "greedy"], "'compare' there"),
    ]:
        outcome = command(*words, "--out", out)
        assert outcome.code == 2 and message in outcome.err
    write("helper.py", "NAME = 'hold-pairs' # Edited.")
    assert "the source of 'helper.py'" in command("compare", mine, "greedy", "--out", out).err
    assert contents(out) == before


def test_a_run_that_its_strategy_ended_gives_way_to_the_mended_one(tmp_path, write):
    mine = write("mine.py", "def discard(view, params):\n    return 99")
    with pytest.raises(simcore.StrategyFailure):
        simcore.compare(mine, "greedy", games=20, out=tmp_path / "run")
    write("mine.py", "BASE = 'greedy'")
    assert simcore.compare(mine, "greedy", games=20, out=tmp_path / "run").games == 20


@pytest.mark.parametrize("damage", ["cut", "flip"])
def test_whatever_is_damaged_is_played_again(tmp_path, played, damage):
    def run(out):
        for games in (200, 600):
            result = simcore.compare("greedy", "random", games=games, out=out, keep_games=True)
        return result.signature

    signature = run(tmp_path / "whole")
    names = ["run.json", "result.json", "points.json", "progress/000002.json", "games/000001.parquet"]
    for name, lost in zip(names, (0, 0, 0, 400, 200), strict=True):
        out = shutil.copytree(tmp_path / "whole", tmp_path / name.replace("/", "-"))
        data = bytearray((out / name).read_bytes())
        data[len(data) // 2] ^= 1
        (out / name).write_bytes(data[: len(data) // 3] if damage == "cut" else data)
        played.take()
        if name in names[1:3]:
            with pytest.raises(simcore.BadInput, match="damaged"):
                _ = simcore.load_run(out).result
            assert run(out) == signature
        else:
            with pytest.warns(match="damaged"):
                assert run(out) == signature
        assert played.take() == lost and len(simcore.load_run(out).games()) == 600


def test_a_full_disk_loses_nothing_that_was_saved(command, tmp_path, monkeypatch, played):
    simcore.compare("greedy", "random", games=100, out=tmp_path)
    play = ChunkWorker.play

    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(ChunkWorker, "play", lambda *given: patch.setattr(os, "fsync", fail) or play(*given))
        outcome = command("compare", "greedy", "random", "--games", 300, "--out", tmp_path, "--jobs", 1)
    assert outcome.code == 2 and "No space left" in outcome.err and "Make room" in outcome.err
    played.take()
    assert simcore.compare("greedy", "random", games=300, out=tmp_path).games == 300 and played.take() == 200


def test_games_are_compressed_csv_without_pyarrow(tmp_path, monkeypatch):
    wanted = simcore.compare("greedy", "random", games=50, per_game=True).per_game
    monkeypatch.setattr(result_store.game_files, "has_parquet", lambda: False)
    simcore.compare("greedy", "random", games=50, out=tmp_path, keep_games=True)
    (file,) = (tmp_path / "games").iterdir()
    assert file.name.endswith(".csv.gz")
    pd.testing.assert_frame_equal(
        pd.read_csv(file, index_col="game")[wanted.columns], wanted, check_index_type=False
    )


def test_a_saved_run_of_format_1_opens_and_goes_on(tmp_path, played):
    zipfile.ZipFile(DATA / "run-format-1.zip").extractall(tmp_path)
    saved = simcore.load_run(tmp_path)
    assert saved.result.to_json().items() >= json.loads((tmp_path / "result.json").read_text("utf-8")).items()
    assert saved.matchups.loc[0, "value"] == saved.result.win_rate.value and len(saved.games()) == 40
    more = simcore.compare("meld-early", "greedy", games=100, out=tmp_path)
    assert (
        played.take() == 60 and more.signature == simcore.compare("meld-early", "greedy", games=100).signature
    )


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_folder_with_only_a_result_opens(tmp_path, name):
    zipfile.ZipFile(DATA / "results-only.zip").extractall(tmp_path)
    result, stored = (
        simcore.load_run(tmp_path / name).result,
        json.loads((tmp_path / name / "result.json").read_text("utf-8")),
    )
    assert list(losses(stored, result.to_json(), exact=True)) == [] and document_of(result).verdict


def test_a_later_format_and_an_empty_folder_are_refused(command, tmp_path):
    assert "no saved run" in command("report", tmp_path).err
    (tmp_path / "run.json").write_text('{"format": 3, "checksum": ""}')
    assert "Upgrade" in command("report", tmp_path).err
    assert "Add --out" in command("compare", "greedy", "greedy", "--keep-games").err
