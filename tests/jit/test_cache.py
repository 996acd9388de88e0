"""The cache gives back machine code, and never stale code.

Each run is a new process, as a user's would be. The function is small, so compiling is quick.
"""

import os
import shutil
import subprocess
import sys

import pytest

from simcore.engine.batch import play_batch
from simcore.engine.rulebook import melding
from simcore.jit import cache
from simcore.jit.compiler import code_unchanged, key_of
from simcore.jit.fingerprint import fingerprint
from simcore.plugins.loading import load_strategy
from simcore.plugins.plugin import decider
from tests.jit.support import run_python
from tests.support import ROOT

PROGRAM = """
    import sys
    from pathlib import Path
    from simcore.jit import compiled
    from simcore.plugins.importing import import_file
    answer = compiled(import_file(Path(sys.argv[1]))[0].answer)(1)
    print(answer, "compiled" if "numba" in sys.modules else "cached")
"""


@pytest.fixture
def start(write, tmp_path):
    """Return a function that starts a run, and returns a function that waits for what the run prints."""
    program = write("program.py", PROGRAM)
    write("helper.py", "STEP = 1\ndef more(x):\n    return x + STEP")
    plugin = write(
        "mine.py",
        "from simcore.api import Cards\nimport helper\n"
        "def answer(x: int) -> int:\n    return helper.more(Cards.of(x).points)",
    )

    def start_run(**env):
        env = {**os.environ, "CANASTA_SIM_CACHE": str(tmp_path / "cache"), **env}
        process = subprocess.Popen(
            [sys.executable, program, plugin], env=env, stdout=subprocess.PIPE, text=True
        )
        return lambda: process.communicate()[0].strip()

    return start_run


def edit_unnoticed(path, old, new):
    """Edit a file but keep its size and modification time, which would fool a .pyc file."""
    stat = path.stat()
    path.write_text(path.read_text("utf-8").replace(old, new))
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def test_the_cache_survives_a_race_and_damage_and_notices_edits(start, tmp_path):
    both = [start(), start()]
    assert {finish().split()[0] for finish in both} == {"6"}
    assert start()() == "6 cached"
    for stored in (tmp_path / "cache").iterdir():
        stored.write_bytes(stored.read_bytes()[:-40] + bytes(40))
    assert start()() == "6 compiled"
    edit_unnoticed(tmp_path / "helper.py", "STEP = 1", "STEP = 2")
    assert start()() == "7 compiled"
    edit_unnoticed(tmp_path / "mine.py", "of(x)", "of(9)")
    assert start()() == "12 compiled"


def test_an_edit_translates_only_the_functions_that_reach_it(start, tmp_path):
    def translated():
        return set((tmp_path / "cache").glob("*.function"))

    assert start()() == "6 compiled"
    at_first = translated()
    edit_unnoticed(tmp_path / "mine.py", "return helper", "return-helper")
    assert start()() == "-6 compiled"
    assert len(at_first) > 2 and len(translated() - at_first) == 1


def test_a_stored_function_whose_callee_is_gone_is_translated_again(start, tmp_path):
    assert start()() == "6 compiled"
    min((tmp_path / "cache").glob("*.function"), key=os.path.getmtime).unlink()  # Callees are stored first.
    (program,) = (tmp_path / "cache").glob("*.code")
    program.unlink()
    assert start()() == "6 compiled"


def test_an_edit_to_the_engine_is_compiled(start, tmp_path):
    shutil.copytree(ROOT / "simcore", tmp_path / "simcore", ignore=shutil.ignore_patterns("__pycache__"))
    assert start()() == "6 compiled"
    packed = tmp_path / "simcore" / "cards" / "packed.py"
    packed.write_text(packed.read_text("utf-8").replace("return POINT_UNIT * units", "return 105 * units"))
    assert start()() == "106 compiled"


def test_code_that_calls_the_c_library_and_has_no_data_of_its_own_is_loaded(write, tmp_path):
    """LLVM's loader aborts on such code, unless the compiler pads it."""
    program = """
        import ctypes
        from simcore.jit import compiled, intrinsics
        def clear(address: int, count: int) -> None:
            intrinsics.clear_bytes(address, count)
        memory = ctypes.create_string_buffer(8)
        compiled(clear)(ctypes.addressof(memory), 8)
        print("loaded")
    """
    assert run_python(write("program.py", program), tmp_path) == "loaded"


def test_a_cache_that_cannot_be_written_only_costs_time(start, write):
    assert start(CANASTA_SIM_CACHE=write("file", "") + "/cache")() == "6 compiled"


def test_the_engine_and_the_strategies_are_keyed_by_the_rule_book(monkeypatch):
    def keys():
        return fingerprint(play_batch), fingerprint(decider(**load_strategy("greedy").plugin.hooks))

    before = keys()
    assert keys() == before
    monkeypatch.setattr(melding, "CANASTA_SIZE", 8)
    assert all(old != new for old, new in zip(before, keys(), strict=True))


def test_the_cache_is_bounded(monkeypatch, tmp_path):
    monkeypatch.setenv("CANASTA_SIM_CACHE", str(tmp_path))
    store = cache.Store("code", max_files=3)
    monkeypatch.setattr(cache, "PROGRAMS", store)
    for number in range(6):
        store.write(f"key{number}", b"code")
        os.utime(tmp_path / f"key{number}.code", (number, number))
    cache.delete_least_used()
    assert [store.read(f"key{number}") for number in range(6)] == [None] * 3 + [b"code"] * 3


def test_code_is_not_reused_for_parameters_in_another_order_or_of_another_type(write):
    def key(name, *declarations):
        lines = "".join(f"    {declaration}\n" for declaration in declarations)
        source = f"from simcore.api import Param\nclass Params:\n{lines}"
        source += "def ask(view, params):\n    return params.a > 1\n"
        return load_strategy(write(f"{name}/mine.py", source)).plugin.code_key

    a, b, a_as_float = 'a = Param(1, 0, 9, "A.")', 'b = Param(5, 0, 9, "B.")', 'a = Param(1.0, 0, 9, "A.")'
    assert key("first", a, b) == key("again", a, b)
    assert len({key("first", a, b), key("swapped", b, a), key("float", a_as_float, b)}) == 3


def test_keys_are_the_same_when_their_hashing_is_shared_and_follow_an_edit_afterward(monkeypatch):
    def key():
        return key_of(play_batch, ())

    alone = key()
    with code_unchanged():
        assert key() == key() == alone
    monkeypatch.setattr(melding, "CANASTA_SIZE", 8)
    assert key() != alone
