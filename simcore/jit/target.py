"""Describe this machine to LLVM, and load object code into the running process.

Both jobs need only llvmlite, not numba. Even llvmlite is imported late, inside the functions, so that
--no-compile works on a machine where it cannot be loaded.
"""

import contextlib
import faulthandler
import functools
import os
import platform
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from simcore.messages.errors import EnvironmentFailure


def cannot_load(cause: object) -> EnvironmentFailure:
    """Return the error for a machine on which compiled code does not work."""
    machine = f"{platform.system()}, {platform.machine()}"
    return EnvironmentFailure(
        f"Compiled code cannot be loaded on this machine ({machine}): {cause}. "
        "Add --no-compile to play a few games without it, and please report this."
    )


@functools.cache
def processor() -> tuple[str, str, str]:
    """Return LLVM's target triple, processor name and processor features.

    NUMBA_CPU_NAME and NUMBA_CPU_FEATURES override the last two, as they do in numba.
    """
    try:
        import llvmlite.binding as llvm

        llvm.check_jit_execution()
    except (ImportError, OSError) as error:
        raise cannot_load(error) from None
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name = os.environ.get("NUMBA_CPU_NAME")
    features = os.environ.get("NUMBA_CPU_FEATURES", "")
    if name is None:
        name = llvm.get_host_cpu_name()
        with contextlib.suppress(RuntimeError):  # LLVM cannot list the features of every processor.
            features = features or llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), name, features


def code_layout(triple: str) -> tuple[str, str, str]:
    """Return the triple, the relocation model and the code model with which to compile for a system."""
    if not triple.startswith("x86"):
        return triple, "default", "jitdefault"
    if "apple" in triple:
        # These are numba's own settings, which are known to load there.
        return triple, "static", "jitdefault"
    if "windows" in triple:
        # LLVM's loader mishandles Windows' own object format, so ELF is used there too.
        triple += "-elf"
    return triple, "pic", "small"  # The small code model is faster than the default one.


def target_machine() -> Any:
    """Return a new LLVM target machine for this processor."""
    triple, name, features = processor()
    import llvmlite.binding as llvm

    triple, relocation, model = code_layout(triple)
    target = llvm.Target.from_triple(triple)
    return target.create_target_machine(name, features, opt=3, reloc=relocation, codemodel=model, jit=True)


def load_object(code: bytes, symbols: list[str], outside: Mapping[str, int]) -> list[int]:
    """Load an object file, and return the addresses of its functions of these names.

    `outside` gives the addresses of the functions that it calls in other object files.
    """
    engine = _execution_engine()
    import llvmlite.binding as llvm

    for name, address in outside.items():
        llvm.add_symbol(name, address)
    try:
        with _showing_crashes():
            engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            engine.finalize_object()
            addresses = [int(engine.get_function_address(symbol)) for symbol in symbols]
    except (OSError, RuntimeError) as error:
        raise cannot_load(error) from None
    if not all(addresses):
        raise cannot_load("the loader did not find its entry point")
    return addresses


@functools.cache
def _execution_engine() -> Any:
    """Return the LLVM engine that holds all loaded code, for as long as the process lives."""
    machine = target_machine()
    import llvmlite.binding as llvm

    # llvmlite's own memory manager keeps an object's code and data together, as the small code model needs.
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine, use_lmm=True)


@contextlib.contextmanager
def _showing_crashes() -> Iterator[None]:
    """Show where the process was if LLVM ends it within this block, as it does when it cannot load an object."""
    with contextlib.ExitStack() as stack:
        if sys.__stderr__ and not faulthandler.is_enabled():
            faulthandler.enable(sys.__stderr__, all_threads=False)
            stack.callback(faulthandler.disable)
        yield
