import json
import subprocess
import sys

import filelock
import pytest

_WITH_A_LIBRARY_THAT_FAILS = """
import time
from reports.server import worker

def plan(request):
    try:
        print("planning", flush=True)
        for _ in range({steps}):
            time.sleep(0.01)
    finally:
        raise RuntimeError("an error of the library's own")

worker.plan_experiment = plan
worker.main()
"""


@pytest.mark.parametrize("is_stopped", [True, False])
def test_an_error_is_shown_unless_stopping_caused_it(tmp_path, is_stopped):
    lock = filelock.FileLock(tmp_path / "lock")
    task = {"experiment": "compare", "given": {"first": "club", "second": "greedy"}, "lock": lock.lock_file}
    task["folder"] = str(tmp_path)
    code = _WITH_A_LIBRARY_THAT_FAILS.format(steps=6000 if is_stopped else 0)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with lock, subprocess.Popen([sys.executable, "-c", code], text=True, **pipes) as process:
        print(json.dumps(task), file=process.stdin, flush=True)
        assert process.stdout.readline() == "planning\n", process.stderr.read()
        if is_stopped:
            lock.release()
        errors = process.communicate(timeout=60)[1]
    assert process.returncode == (0 if is_stopped else 1)
    assert ("the library's own" in errors) != is_stopped
