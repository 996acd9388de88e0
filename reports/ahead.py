"""Leave a process behind that compiles what the next command will need."""

import contextlib
import functools
import os
import subprocess
import sys

_NICENESS = 10


def after_command(arguments: list[str]) -> None:
    """Start compiling ahead if a command has found something missing, or a new user has only asked for help."""
    compiler = sys.modules.get("simcore.jit.compiler")
    if compiler and compiler.missed_widths():
        start(has_foot=any(compiler.missed_widths()))
    elif not arguments or arguments[-1] in ("-h", "--help"):
        from simcore.jit import cache

        if not cache.PROGRAMS.stored_keys():
            start(has_foot=False)


def start(has_foot: bool) -> None:
    """Start the process, at a low priority, unless CANASTA_SIM_COMPILE_AHEAD is 0. It outlives this one."""
    from simcore.jit import cache, jit_enabled
    from simcore.jit.helper import start_helper

    if os.environ.get("CANASTA_SIM_COMPILE_AHEAD") == "0" or not jit_enabled():
        return
    work = functools.partial(_compile, has_foot)
    with contextlib.suppress(OSError):
        cache.folder().mkdir(parents=True, exist_ok=True)
        # On Windows, nobody could remove the folder in which it works, so that must not be the user's.
        if sys.platform == "win32":
            flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
            start_helper(work, cwd=cache.folder().parent, creationflags=flags)
        else:
            start_helper(work, cwd=cache.folder().parent, process_group=0)


def _compile(has_foot: bool) -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    if not os.access(os.environ["CANASTA_SIM_CACHE"], os.W_OK):
        return
    from simcore.experiments.ahead import compile_all_ahead
    from simcore.rules.loading import preset

    compile_all_ahead([preset("hand-and-foot")] if has_foot else [])
