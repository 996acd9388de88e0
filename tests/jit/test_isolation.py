"""The compiler leaves a user's own numba code alone, and uses numba's private names in only one file."""

import ast
import platform
import re

from tests.jit.support import run_python
from tests.support import ROOT

PROGRAM = """
    import re
    import numba

    def helper(number: int):
        return number + 1

    def instructions():
        @numba.njit("(int64[::1], int64)", no_cpython_wrapper=True, no_cfunc_wrapper=True)
        def users_own(items, limit):
            best = mixed = 0
            for index in range(len(items)):  # LLVM unrolls this loop by default.
                mixed = (mixed * 31) ^ items[index]
            while best < limit and mixed > 3:  # It splits this condition into two branches.
                best = items[best & 7] if mixed & 1 else best + 3
                mixed //= 3
            return best + mixed

        assembly = users_own.inspect_asm(users_own.signatures[0])
        return re.findall(r"^\\t([a-z]\\w*)", assembly, re.M)

    def ours(number: int) -> int:
        return helper(number)

    before = instructions()

    from simcore.jit import compiled
    from simcore.jit.compiler import make_caller
    from simcore.jit.jobs import Job

    compiled(ours)(1)
    print("after a general build:", instructions() == before)
    make_caller("specialised", Job(ours, (int,), replacements={helper: helper}), "a test")
    print("after a specialised build:", instructions() == before)
    try:
        numba.njit(ours)(1)
    except numba.TypingError:
        print("numba still refuses a plain helper")
"""
# These belong to Python or to this project.
NOT_NUMBAS = {"_head", "_tail", "_fields", "_words", "_exit"}


def test_a_users_own_numba_code_is_compiled_as_before(write, tmp_path):
    # The processor is fixed because LLVM's default for unrolling depends on it.
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    processor = {"NUMBA_CPU_NAME": "nehalem", "NUMBA_CPU_FEATURES": ""} if is_x86 else {}
    assert run_python(write("program.py", PROGRAM), tmp_path, **processor).splitlines() == [
        "after a general build: True",
        "after a specialised build: True",
        "numba still refuses a plain helper",
    ]


def private_names(path):
    """Return the attributes and imports with a leading underscore that a file uses but does not define."""
    tree = ast.parse(path.read_text("utf-8"))
    defined = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    found = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            name = node.attr
            if isinstance(node.ctx, ast.Store):
                defined.add(name)
        elif isinstance(node, ast.alias):
            name = node.name
        elif isinstance(node, ast.Constant) and str(node.value).isidentifier():  # It may be for `getattr`.
            name = str(node.value)
        else:
            continue
        if re.match("_[a-z]", name):
            found.add(name)
    return found - defined


def test_only_one_file_uses_numbas_private_names():
    files = (ROOT / "simcore" / "jit").rglob("*.py")
    assert [path.name for path in files if private_names(path) - NOT_NUMBAS] == ["numba_internals.py"]
