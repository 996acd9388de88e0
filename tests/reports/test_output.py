"""Output that goes wrong loses nothing, and looks the same everywhere."""

import codecs
import errno
import os
import subprocess
import sys

import matplotlib
import pytest

import simcore
from reports.rendering.document import Document, Plot, Section, speed
from reports.rendering.html import write_page
from reports.rendering.plots import as_png, plot_label
from simcore.system import files
from tests.support import PROGRAM


@pytest.mark.parametrize("closed", [["stdout"], ["stdout", "stderr"]])
def test_a_closed_pipe_loses_no_file(tmp_path, closed):
    words = [*PROGRAM, "compare", "greedy", "random", "--games", "20", "--out", tmp_path]
    process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    for stream in closed:
        getattr(process, stream).close()
    assert process.wait() == 2 and (tmp_path / "report.html").exists()
    if "stderr" not in closed:
        assert process.stderr.read().splitlines()[-1].startswith("Error: The answer cannot be printed")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="This system has no device that is always full.")
@pytest.mark.parametrize("words", ["rules show", "rules --json", "--help"])
def test_a_full_device_is_a_plain_error(words):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*PROGRAM, *words.split()], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and "No space left" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("words", ["rules new mine.toml", "strategies new mine.py"])
def test_a_new_file_is_whole_or_absent(command, tmp_path, monkeypatch, words):
    def fail(_):
        raise OSError(errno.EFBIG, "File too large")

    monkeypatch.chdir(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        assert command(*words.split()).code == 2 and list(tmp_path.iterdir()) == []
    assert command(*words.split()).code == 0


@pytest.mark.parametrize("refusals", [2, 99])
def test_a_file_that_another_program_holds_is_tried_again(command, tmp_path, monkeypatch, refusals):
    replace, tries = os.replace, []

    def held(source, target):
        if target.name == "points.csv":
            tries.append(target)
            if len(tries) <= refusals:
                raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", held)
    monkeypatch.setattr(files, "RETRY_SECONDS", (0, 0, 0))
    outcome = command("compare", "greedy", "random", "--games", 20, "--out", tmp_path)
    assert (outcome.code, "Close it and give the same command" in outcome.err) == ((0, False), (2, True))[
        refusals > 2
    ]
    assert not list(tmp_path.glob(".*"))


def test_a_control_code_in_a_long_text_stays_text(tmp_path):
    page = write_page(
        tmp_path, Document("Title", "", [Section(text=["\x1b[2J<b>" + "x" * 20_000])])
    ).read_text("utf-8")
    assert "\x1b" not in page and "\\x1b[2J&lt;b&gt;" in page


def test_a_name_that_the_font_lacks_gets_a_readable_stand_in():
    assert plot_label("冻结-café.py") == "DongJie-café.py"


def test_plots_ignore_the_users_settings():
    plot = Plot("line", "", lambda axes: axes.plot([0, 1]))
    usual = as_png(plot)
    with matplotlib.rc_context({"axes.facecolor": "black", "savefig.bbox": "tight", "text.usetex": True}):
        assert as_png(plot) == usual


def test_excel_can_tell_that_a_table_is_utf8(tmp_path):
    simcore.tournament("greedy", "random", games=2, out=tmp_path)
    assert (tmp_path / "ratings.csv").read_bytes().startswith(codecs.BOM_UTF8 + b"strategy,")


def test_a_loader_that_aborts_says_where():
    program = """if True:
        import os, cli, llvmlite.binding as llvm
        llvm.ExecutionEngine.finalize_object = lambda engine: os.abort()
        cli.main()
    """
    done = subprocess.run(
        [sys.executable, "-c", program, "score", "--melds", "KKK"], capture_output=True, text=True
    )
    assert done.returncode and "in load_object" in done.stderr


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("compare club:freeze_at=10 greedy", "Freezing piles of 10 cards or more"),
        ("sweep club freeze_at=10,never", "never freezing the pile"),
        ("tournament club:wilds_kept=1 greedy", "Keeping 1 wild in hand"),
        (
            "tips freeze-big-piles --strategy club",
            "freezing piles of 10 cards or more, in place of never freezing",
        ),
        ("compare club greedy --set target=3000", "a side reaches 3,000"),
        ("variants classic bga --each-change", "A player with one card may not take the pile"),
    ],
)
def test_a_report_says_what_a_setting_means(command, line, meaning):
    assert meaning in " ".join(command(*line.split(), "--games", 20).out.split())


def test_a_page_that_is_not_ours_is_not_replaced(command, tmp_path):
    for _ in range(2):
        assert command("rules", "show", "american", "--out", tmp_path).code == 0
    assert "Threes are never discarded" in (tmp_path / "report.html").read_text("utf-8")
    (tmp_path / "report.html").write_text("mine")
    assert (
        command("rules", "show", "--out", tmp_path).code == 2
        and (tmp_path / "report.html").read_text() == "mine"
    )


@pytest.mark.parametrize(("per_second", "shown"), [(0.234, "0.23"), (1445.2, "1,445")])
def test_a_slow_speed_is_not_rounded_to_nothing(per_second, shown):
    assert speed(per_second) == shown
