"""After a command that had to compile, the next ones find their code ready."""

import os
import subprocess
import sys
import time

import psutil
import pytest

from tests.support import ROOT


def run(cache, ahead, *words):
    environment = {**os.environ, "CANASTA_SIM_CACHE": str(cache), "CANASTA_SIM_COMPILE_AHEAD": ahead}
    command = [sys.executable, "-c", "import cli; cli.main()", *words]
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=True)


def left_behind(cache):
    processes = psutil.process_iter(["environ", "status"])
    return [
        one
        for one in processes
        if (one.info["environ"] or {}).get("CANASTA_SIM_CACHE") == str(cache)
        and one.info["status"] != "zombie"
    ]


def test_the_switch_leaves_no_process_and_no_cache(tmp_path):
    run(tmp_path / "cache", "0", "--help")
    assert not left_behind(tmp_path / "cache") and not (tmp_path / "cache").exists()


@pytest.mark.slow
def test_advice_needs_no_compiling_after_a_pause(tmp_path):
    run(tmp_path, "1", "--help")
    (process,) = left_behind(tmp_path)
    try:
        # Its first eight programs are those of Classic advice, and more.
        while len(list(tmp_path.glob("*.code"))) < 8 and process.is_running():
            time.sleep(0.2)
    finally:
        for one in left_behind(tmp_path):
            one.kill()
    advice = run(
        tmp_path, "1", "advise", "--hand", "KK45789QJ2", "--melds", "AAA", "--drawn", "--rollouts", "20"
    )
    assert "Compiling" not in advice.stderr and not left_behind(tmp_path)
