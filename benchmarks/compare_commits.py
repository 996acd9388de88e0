"""Measure two commits side by side, to see whether a change has made anything slower.

    python -m benchmarks.compare_commits BEFORE [AFTER] [--parts compiling waits advice precision speeds memory]

Each is installed as a user would install it, with an environment and a cache of its own. They take turns, so that
other work on the machine slows both alike. Each ratio is the median over the rounds, and is AFTER over BEFORE. The
script needs git and Linux.
"""

import argparse
import contextlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import psutil

WAIT_ROUNDS = 3
SPEED_ROUNDS = 7
FIRST_ANSWER = ("compare", "meld-early", "hold-pairs")
POSITIONS = (
    ("--hand", "KK45789QJ2", "--melds", "AAA", "--drawn"),
    ("--hand", "KK88542", "--melds", "999 QQQQ", "--pile", "6 4 J T 5 K"),
    ("--hand", "KKKQQ99864522", "--pile", "5 J", "--drawn"),
    ("--hand", "JJ65442", "--melds", "TTTTT 888", "--pile", "4 9 Q 6 5 9 K 6", "--drawn"),
)
# The gap takes the name of an attribute of `Ranks`. A misspelt one makes the typo that is timed.
PLUGIN = """\
from simcore.api import discards

BASE = "club"


def discard(view, params):
    return discards(view).{}
"""
SIT_DOWN = """\
from simcore.play.sitting import Setup, Sitting
Sitting.new(Setup("classic", {}, "", "club", partner_asks=False, seed=0, began=""))
"""
# This prints the processor's seconds times the square of the interval's width, for each tip or setting and opponent.
COST_OF_PRECISION = """\
import json, sys, time, simcore
what, strategy, games, *names = sys.argv[1:]
def cost(name, games):
    began = time.process_time()
    if what == "tips":
        rows = simcore.tips(name, strategy=strategy, games=games).rows
    else:
        rows = simcore.sweep(strategy, dict([name.split("=")]), games=games).rows
    return list((rows["high"] - rows["low"]) ** 2 * (time.process_time() - began))
cost(names[0], 2000)
print(json.dumps([one for name in names for one in cost(name, int(games))]))
"""
MAIN_TIPS = (
    "open-early hold-a-pair freeze-big-piles freeze-only-big-piles keep-naturals-pure rush-the-unopened"
)
OTHER_TIPS = "save-black-threes open-cheaply save-opening-wilds take-every-pile milk-the-pile"
LAST_TIPS = "mind-the-score ask-partner keep-a-wild dont-feed-melds discard-low dump-early count-cards bait"
# This x86 processor has AVX2, but not the VNNI instructions that speed up the net of `expert`.
WITHOUT_VNNI = {"NUMBA_CPU_NAME": "haswell"}


class Outcome(NamedTuple):
    """What one command took and printed."""

    seconds: float
    output: bytes


@dataclass(frozen=True)
class Installation:
    """One version's command, with the folder of its cache and any other environment variables."""

    command: Path
    cache: Path
    variables: dict[str, str] = field(default_factory=dict)

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        environment = {
            **os.environ,
            **self.variables,
            "CANASTA_SIM_CACHE": str(self.cache),
            "CANASTA_SIM_COMPILE_AHEAD": "0",
        }
        return subprocess.Popen(
            [self.command, *arguments], env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )

    def run(self, *arguments: str, succeeds: bool = True) -> Outcome:
        """Run a command to its end. It is an error if the command does not succeed or fail as expected."""
        began = time.perf_counter()
        process = self.start(*arguments)
        output, _ = process.communicate()
        if (process.returncode == 0) != succeeds:
            raise RuntimeError(f"{self.command} {' '.join(arguments)} ended with status {process.returncode}")
        return Outcome(time.perf_counter() - began, output)

    def peak_megabytes(self, *arguments: str) -> float:
        """Return the most memory that a command and its helper hold together. A shared page counts once."""
        process = self.start(*arguments)
        parent = psutil.Process(process.pid)
        peak = 0
        while process.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [parent, *parent.children()]
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
            time.sleep(0.02)
        if process.returncode != 0:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        return peak / 1e6

    def empty_cache(self) -> None:
        shutil.rmtree(self.cache, ignore_errors=True)

    def specialise(self, bench: Sequence[str]) -> None:
        """Begin a long run, and end it once its specialised engine is in the cache. Short runs then use that."""
        programs = set(self.cache.glob("*.code"))
        process = self.start(*bench, "--games", "100m")
        while set(self.cache.glob("*.code")) == programs and process.poll() is None:
            time.sleep(0.5)
        time.sleep(1)
        process.kill()
        process.wait()


def install(commit: str, folder: Path) -> Installation:
    """Install a commit in a new folder."""
    folder.mkdir()
    archive = folder / "source.zip"
    subprocess.run(["git", "archive", "-o", archive, commit], check=True, cwd=Path(__file__).parents[1])
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([folder / "venv/bin/pip", "install", "--quiet", archive], check=True)
    return Installation(folder / "venv/bin/canasta-sim", folder / "cache")


def print_row(name: str, pairs: Sequence[Sequence[float]], unit: str) -> None:
    """Print the medians of some rounds, each of which is the earlier commit's figure and then the later one's."""
    theirs, ours = map(statistics.median, zip(*pairs, strict=True))
    ratios = sorted(our_figure / their_figure for their_figure, our_figure in pairs)
    ratio = f"{statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    print(f"| {name} | {theirs:.3g} {unit} | {ours:.3g} {unit} | {ratio} |", flush=True)


def waits_of(installation: Installation, plugin: Path) -> dict[str, float]:
    """Return the seconds of each step of a new user's first hour."""
    installation.empty_cache()
    seconds = {"The first answer": installation.run(*FIRST_ANSWER).seconds}
    seconds["The first advice"] = installation.run("advise", *POSITIONS[0]).seconds
    american = ("advise", "--rules", "american-current", *POSITIONS[0])
    seconds["Then the first American advice"] = installation.run(*american).seconds
    seconds["The start of a `compare`"] = min(
        installation.run(*FIRST_ANSWER, "--games", "2").seconds for _ in range(3)
    )
    try_plugin = ("compare", str(plugin), "club", "--games", "200")
    plugin.write_text(PLUGIN.format("lowest"), "utf-8")
    installation.run(*try_plugin)
    plugin.write_text(PLUGIN.format("higest"), "utf-8")
    seconds["The message for a typo"] = installation.run(*try_plugin, succeeds=False).seconds
    plugin.write_text(PLUGIN.format("highest"), "utf-8")
    seconds["A result after an edit"] = installation.run(*try_plugin).seconds
    return seconds


def print_waits(installations: Sequence[Installation]) -> None:
    plugin = installations[0].cache.with_name("mine.py")
    rounds = [[waits_of(installation, plugin) for installation in installations] for _ in range(WAIT_ROUNDS)]
    for name in rounds[0][0]:
        print_row(name, [(theirs[name], ours[name]) for theirs, ours in rounds], "s")


def print_compiling(installations: Sequence[Installation]) -> None:
    """Time a first advice, a review and sitting down at the table, less the same with their machine code cached."""
    record = installations[0].cache.with_name("game.jsonl")
    replay = ("replay", "club", "club", "--start-scores", "4500:4500", "--json")
    record.write_bytes(installations[0].run(*replay).output)

    def first_session(installation: Installation) -> float:
        python = replace(installation, command=installation.command.with_name("python"))
        steps = [
            installation.run("advise", *POSITIONS[0]),
            installation.run("review", str(record), "--seat", "0"),
        ]
        return sum(step.seconds for step in [*steps, python.run("-P", "-c", SIT_DOWN)])

    def compiling(installation: Installation) -> float:
        installation.empty_cache()
        cold = first_session(installation)
        for path in installation.cache.rglob("*"):
            if path.is_file() and path.suffix != ".code":
                path.unlink()
        return cold - first_session(installation)

    rounds = [list(map(compiling, installations)) for _ in range(WAIT_ROUNDS)]
    print_row("Compiling for an advice, a review and the table", rounds, "s")


def print_advice(installations: Sequence[Installation]) -> None:
    """Time `advise` on each of the positions, with nothing left to compile."""
    for rules in ("classic", "american-current"):
        commands = [("advise", "--rules", rules, *position) for position in POSITIONS]
        for installation in installations:
            installation.run(*commands[0])
        pairs = [
            [installation.run(*command).seconds for installation in installations] for command in commands
        ]
        print_row(f"Advice under `{rules}`", pairs, "s")


def print_precision(installations: Sequence[Installation]) -> None:
    """Print the time for an interval of the same width, over the built-in tips and over the settings of sweeps."""
    questions = {
        "The built-in tips, `club`": f"tips club 20000 {MAIN_TIPS} {OTHER_TIPS} {LAST_TIPS}",
        "The main tips, `expert`": f"tips expert 6000 {MAIN_TIPS}",
        "Three sweeps of `club`": "sweep club 20000 freeze_at=2..20:2 take_pair_from=1..6 black_three_from=2..12:2",
    }
    for name, words in questions.items():
        pythons = [replace(one, command=one.command.with_name("python")) for one in installations]
        costs = [json.loads(one.run("-P", "-c", COST_OF_PRECISION, *words.split()).output) for one in pythons]
        print_row(name, [pair for pair in zip(*costs, strict=True) if all(pair)], "")


def print_speed(name: str, installations: Sequence[Installation], bench: Sequence[str], games: int) -> None:
    def speed(installation: Installation) -> float:
        outcome = installation.run(*bench, "--games", str(games), "--json")
        return float(json.loads(outcome.output)["turns_per_second"]) / 1e6

    print_row(name, [list(map(speed, installations)) for _ in range(SPEED_ROUNDS)], "million turns a second")


def compiled_bench(installations: Sequence[Installation], strategy: str, rules: str) -> list[str]:
    """Compile a strategy and the general engine, and return the arguments that time them on one core."""
    bench = ["bench", strategy, "--rules", rules, "--jobs", "1"]
    for installation in installations:
        installation.run(*bench, "--games", "2")
    return bench


def print_speeds(installations: Sequence[Installation]) -> None:
    for strategy in ("greedy", "club"):
        print_speed(
            f"`{strategy}`, 200,000 games",
            installations,
            compiled_bench(installations, strategy, "classic"),
            200_000,
        )
    print_speed("`expert`", installations, compiled_bench(installations, "expert", "classic"), 3_000)
    print_speed(
        "`expert`, American",
        installations,
        compiled_bench(installations, "expert", "american-current"),
        2_000,
    )
    older = [replace(installation, variables=WITHOUT_VNNI) for installation in installations]
    print_speed("`expert` without VNNI", older, compiled_bench(older, "expert", "classic"), 3_000)
    for rules in ("classic", "american"):
        for strategy, games in (("greedy", 100_000), ("club", 40_000)):
            bench = compiled_bench(installations, strategy, rules)
            for installation in installations:
                installation.specialise(bench)
            print_speed(f"`{strategy}`, long run, `{rules}`", installations, bench, games)


def print_memory(installations: Sequence[Installation]) -> None:
    for installation in installations:
        installation.empty_cache()
    for name, games in (("compiling", "100k"), ("100,000 games", "100k"), ("1,000,000 games", "1m")):
        peaks = [
            installation.peak_megabytes(*FIRST_ANSWER, "--games", games) for installation in installations
        ]
        print_row(f"Peak memory, {name}", [peaks], "MB")


def main() -> None:
    parts = {
        "compiling": print_compiling,
        "waits": print_waits,
        "advice": print_advice,
        "precision": print_precision,
        "speeds": print_speeds,
        "memory": print_memory,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("before")
    parser.add_argument("after", nargs="?", default="HEAD")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        installations = [
            install(arguments.before, Path(name, "before")),
            install(arguments.after, Path(name, "after")),
        ]
        print(f"| What | {arguments.before} | {arguments.after} | Ratio (least to most) |\n|---|---|---|---|")
        for part in arguments.parts:
            parts[part](installations)


if __name__ == "__main__":
    main()
