"""What Windows and macOS need, as far as any system can test it."""

import os
import sys
from pathlib import Path

import click
import pytest

import cli
import simcore
from simcore.experiments.framework import running
from simcore.jit.target import code_layout
from simcore.plugins.strategy_file import read_strategy_file, write_tuned_file
from simcore.studies.study_file import read_study
from simcore.system.shell import shell_command


@pytest.mark.parametrize(
    ("triple", "layout"),
    [
        ("x86_64-pc-windows-msvc", ("x86_64-pc-windows-msvc-elf", "pic", "small")),
        ("x86_64-unknown-linux-gnu", ("x86_64-unknown-linux-gnu", "pic", "small")),
        ("arm64-apple-darwin24.0.0", ("arm64-apple-darwin24.0.0", "default", "jitdefault")),
        ("x86_64-apple-darwin22.0.0", ("x86_64-apple-darwin22.0.0", "static", "jitdefault")),
    ],
)
def test_each_system_gets_code_that_it_can_load(triple, layout):
    assert code_layout(triple) == layout


def test_a_folder_stays_ours_when_windows_deletes_its_lock(tmp_path, monkeypatch):
    def interrupted(*what_to_compile):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(running, "compiling", interrupted)
        simcore.compare("greedy", "random", games=2, out=tmp_path)
    (tmp_path / "progress" / "lock").unlink(missing_ok=True)
    assert simcore.compare("greedy", "random", games=2, out=tmp_path).games == 2


def test_jokers_are_not_expanded_into_file_names(monkeypatch, capsys):
    class Windows:
        name, environ, path = "nt", os.environ, os.path

    monkeypatch.setattr(click.core, "os", Windows)
    monkeypatch.setattr(sys, "argv", ["canasta-sim", "score", "--hands", "*"])
    assert cli.run() == 0 and "-50 points" in capsys.readouterr().out


def test_printed_commands_have_the_quotes_of_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    words = ["canasta-sim", r"C:\me\a.py", "my dir\\", "club:a=1,b=2", "--start-scores=0:9", "", "--seed"]
    assert (
        shell_command(words)
        == r'canasta-sim C:\me\a.py "my dir\\" "club:a=1,b=2" "--start-scores=0:9" "" --seed'
    )


def test_a_plug_in_on_another_drive_is_named_in_full(tmp_path, monkeypatch):
    def across_drives(path, start):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", across_drives)
        write_tuned_file(tmp_path / "best.toml", tmp_path / "mine.py", {}, "canasta-sim tune", True)
    assert Path(read_strategy_file(tmp_path / "best.toml").strategy) == tmp_path / "mine.py"


def test_two_files_on_one_drive_are_two_files(write):
    tuning = '[[experiment]]\ncommand = "tune"\nstrategy = "club"\nsave = "C:/{}.toml"\n'
    playing = '[[experiment]]\ncommand = "compare"\nfirst = "C:/b.toml:freeze_at=3"\nsecond = "club"'
    _, entries = read_study(Path(write("study.toml", tuning.format("a") + tuning.format("b") + playing)))
    assert list(entries[2].needs.values()) == [entries[1]]
