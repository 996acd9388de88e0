"""Install the wheel on other platforms, run `workload.py` on each, and demand the same signatures as here.

Run it with `make portability`, or `make portability PLATFORMS="windows arm64"` for some. It needs x86-64 Linux
with micromamba, and Debian's wine, wine64 and qemu-user-static. It keeps its environments in build/portability.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "build" / "portability"
UV = WORK / "tools" / "bin" / "uv"
# The newest Python for which the pinned numba has wheels.
NEWEST_PYTHON = "3.15"
NEEDED_PROGRAMS = {"windows": ["wine", "wineboot"], "arm64": ["qemu-aarch64-static"]}


def run(*words, env=None, cwd=None):
    """Run a program. Its output passes through pipes, since Wine's Python cannot write to a Linux file handle."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    process = subprocess.Popen(
        list(map(str, words)),
        env={**inherited, "UV_NATIVE_TLS": "1", **(env or {})},
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    for line in process.stdout:
        print(line, end="", flush=True)
    if process.wait():
        raise subprocess.CalledProcessError(process.returncode, words[0])


def conda(name, system, *packages):
    """Return the folder of a conda-forge environment, which is made once."""
    folder = WORK / name
    if not folder.exists():
        run(
            "micromamba",
            "create",
            "-q",
            "-y",
            "-p",
            folder,
            "--platform",
            system,
            "-c",
            "conda-forge",
            *packages,
        )
    return folder


def install(wheel, *options):
    run(
        UV,
        "pip",
        "install",
        "-q",
        "--only-binary",
        ":all:",
        "--reinstall-package",
        "canasta-sim",
        *options,
        wheel,
    )


def native(wheel, name="native", python=sys.executable, options=()):
    if not (WORK / name).exists():
        run(UV, "venv", "-q", "--python", python, WORK / name)
    install(wheel, "--python", WORK / name, *options)
    return [WORK / name / "bin" / "python"], {}


def old_x86(wheel):
    return native(wheel)[0], {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": ""}


def newest_python(wheel):
    python = conda(f"python-{NEWEST_PYTHON}", "linux-64", f"python={NEWEST_PYTHON}") / "bin" / "python"
    return native(wheel, f"venv-{NEWEST_PYTHON}", python)


def lowest_dependencies(wheel):
    return native(wheel, "lowest", options=["--resolution", "lowest-direct", "-r", ROOT / "pyproject.toml"])


def windows(wheel):
    home = conda("windows", "win-64", "python=3.12")
    # Wine 8 lacks a function that _wmi needs, and cannot load a newer pydantic-core.
    (home / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)
    system = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.12"]
    install(wheel, *system, "--target", home / "Lib" / "site-packages", "pydantic==2.7.0")
    env = {
        "WINEPREFIX": str(WORK / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree=;mshtml=;winedbg.exe=d;ucrtbase=n,b",
        "WINEPATH": f"Z:{home};Z:{home}/Library/bin",
    }
    if not (WORK / "wine").exists():
        run("wineboot", "-i", env=env)
        run("wine", "winecfg", "-v", "win10", env=env)
    return ["wine", home / "python.exe"], env


def arm64(wheel):
    home = conda("arm64", "linux-aarch64", "python=3.11", "libstdcxx", "sysroot_linux-aarch64=2.28")
    system = ["--python-platform", "aarch64-manylinux_2_28", "--python-version", "3.11"]
    install(wheel, *system, "--target", home / "lib" / "python3.11" / "site-packages")
    emulator = [
        "qemu-aarch64-static",
        "-cpu",
        "neoverse-n1",
        "-L",
        home / "aarch64-conda-linux-gnu" / "sysroot",
    ]
    # LLVM would read the host's /proc/cpuinfo, which describes an x86 processor.
    env = {"NUMBA_CPU_NAME": "neoverse-n1", "NUMBA_CPU_FEATURES": "", "IS_EMULATED": "1"}
    return [*emulator, "-E", f"LD_LIBRARY_PATH={home / 'lib'}", home / "bin" / "python3.11"], env


# Each function installs the wheel, and returns the command that starts Python and the variables that it needs.
PLATFORMS = {
    "windows": windows,
    "old-x86": old_x86,
    "newest-python": newest_python,
    "lowest-dependencies": lowest_dependencies,
    "arm64": arm64,
}


def results_on(name, prepare, wheel, workload):
    print(f"== {name}", flush=True)
    python, env = prepare(wheel)
    folder = WORK / "runs" / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    shutil.copy(ROOT / "examples" / "freezer.py", folder)
    (folder / "workload.py").write_bytes(workload)
    run(
        *python,
        "workload.py",
        env={**env, "CANASTA_SIM_CACHE": "cache", "CANASTA_SIM_COMPILE_AHEAD": "0"},
        cwd=folder,
    )
    return json.loads((folder / "found.json").read_text("utf-8"))


def build_wheel():
    if not UV.exists():
        run(sys.executable, "-m", "venv", WORK / "tools")
        run(WORK / "tools" / "bin" / "pip", "install", "-q", "uv")
    # A source archive comes first, so that nothing stale from an earlier build reaches the wheel.
    shutil.rmtree(WORK / "dist", ignore_errors=True)
    run(UV, "build", "-q", "--out-dir", WORK / "dist", ROOT)
    return next((WORK / "dist").glob("*.whl"))


def main(names):
    if unknown := set(names) - PLATFORMS.keys():
        raise SystemExit(f"{min(unknown)} is not a platform. Choose from: {' '.join(PLATFORMS)}")
    needed = ["micromamba", *(program for name in names for program in NEEDED_PROGRAMS.get(name, ()))]
    if missing := [program for program in needed if not shutil.which(program)]:
        raise SystemExit(
            f"Install these first: {' '.join(missing)}. Debian has wine, wine64 and qemu-user-static."
        )
    wheel, workload = build_wheel(), Path(__file__).with_name("workload.py").read_bytes()
    expected, outcomes = results_on("native", native, wheel, workload)["signatures"], {}
    for name in names:
        began = time.monotonic()
        try:
            found = results_on(name, PLATFORMS[name], wheel, workload)
        except subprocess.CalledProcessError as error:
            outcomes[name] = f"FAILED: {error}"
            continue
        differing = [job for job, signature in found["signatures"].items() if signature != expected[job]]
        verdict = f"FAILED: it differs in {', '.join(differing)}" if differing else "the same signatures"
        outcomes[name] = f"{verdict} ({found['platform']}, {time.monotonic() - began:.0f} s)"
        print(outcomes[name], flush=True)
    print("", *(f"{name}: {outcome}" for name, outcome in outcomes.items()), sep="\n")
    return any(outcome.startswith("FAILED") for outcome in outcomes.values())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or list(PLATFORMS)))
