"""Only the engine's own code goes without bounds checks, and CANASTA_SIM_CHECK_BOUNDS=1 checks that too."""

import shutil

import pytest

from simcore.jit.bounds import is_trusted
from tests.jit.support import run_python
from tests.support import ROOT

# Index 2 is past the end of the row but inside the block, so it is safe to read unchecked.
OVERRUN = """
    from simcore.jit import Block, Row, row
    class Record(Block):
        items: Row[int] = row(2)
        neighbour: int
    def read(record: Record, index: int) -> int:
        return record.items[index]
"""
PROGRAM = """
    import sys
    import outside
    from simcore import inside
    from simcore.jit import NativeError, compiled
    outside.read.__module__ = "simcore.inside"
    for module in (inside, outside):
        try:
            print(compiled(module.read)(module.Record(neighbour=77), 2))
        except NativeError as error:
            print(error)
    print("compiled" if "numba" in sys.modules else "cached")
"""
CAUGHT = "IndexError: index out of range"


def test_the_switch_catches_an_overrun_in_the_engine(write, tmp_path):
    shutil.copytree(ROOT / "simcore", tmp_path / "simcore", ignore=shutil.ignore_patterns("__pycache__"))
    write("simcore/inside.py", OVERRUN)
    write("outside.py", OVERRUN)
    program = write("program.py", PROGRAM)

    def run(switch):
        return run_python(program, tmp_path, CANASTA_SIM_CHECK_BOUNDS=switch).splitlines()

    # The runs share a cache. The same bytecode outside the package is checked, whatever its module is called.
    assert run("0") == ["77", CAUGHT, "compiled"]
    assert run("1") == [CAUGHT, CAUGHT, "compiled"]
    assert run("0") == ["77", CAUGHT, "cached"]  # An exception is read without importing numba.


@pytest.mark.parametrize("file", ["<string>", str(ROOT / "simcore" / ".." / "cli.py")])
def test_a_file_name_that_only_seems_to_be_in_the_package_is_not_trusted(file, monkeypatch):
    monkeypatch.chdir(ROOT / "simcore")
    scope = {"__name__": "simcore.engine.turn"}
    exec(compile("def function(): pass", file, "exec"), scope)
    assert not is_trusted(scope["function"])
