"""Measure our speed as a ratio to the C yardstick's.

The two programs take turns in short bursts, so that other work on the machine slows both alike.
"""

import json
import operator
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.matchups import self_play
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.execution.specialisation import specialised_engine
from simcore.experiments.framework.runner import on_threads

BURSTS = 15
FAMILIES = ("classic", "icelandic", "bga", "american", "hand-and-foot")
# `master` takes seconds for a game, so `strong_players` times it.
MEASURED = dict.fromkeys(("greedy", "club", "expert"), FAMILIES) | dict.fromkeys(
    ("meld-early", "hold-pairs", "random"), FAMILIES[:1]
)
COMMAND = Path(sys.executable).with_name("canasta-sim")


def yardstick_speed(program: Path, processes: int = 1, games: int = 10_000) -> float:
    """Return the turns a second that this many copies of the yardstick play together."""
    running = [subprocess.Popen([program, str(games)], stdout=subprocess.PIPE) for _ in range(processes)]
    return float(sum(json.loads(process.communicate()[0])["turns_per_second"] for process in running))


def our_speed(matchup: Matchup, jobs: int = 1, seconds: float = 0.1) -> float:
    """Return the turns a second in a run of about this many seconds."""
    runner = on_threads(jobs)

    def play(rotations: int) -> tuple[int, float]:
        began = runner.seconds
        (sums,) = runner.play([matchup], range(rotations))
        return sums.total("turns"), runner.seconds - began

    # Ever longer trial runs find the right length, and let the chunks grow to their full size.
    rotations = 8
    while runner.seconds < seconds / 4:
        rotations *= 2
        _, trial_seconds = play(rotations)
    turns, elapsed = play(int(rotations * seconds / trial_seconds))
    return turns / elapsed


def ratios(program: Path, matchup: Matchup) -> tuple[float, float]:
    """Return our speed over the yardstick's: for the fastest burst of each, and as a median over all bursts."""
    ours = []
    theirs = []
    for _ in range(BURSTS):
        ours.append(our_speed(matchup))
        theirs.append(yardstick_speed(program))
    return max(ours) / max(theirs), statistics.median(map(operator.truediv, ours, theirs))


def run_command(*arguments: str) -> tuple[float, bytes]:
    """Run canasta-sim, and return the seconds that it took and its output."""
    began = time.perf_counter()
    output = subprocess.run([COMMAND, *arguments], check=True, capture_output=True).stdout
    return time.perf_counter() - began, output


def print_start_up_times() -> None:
    job = ("compare", "meld-early", "hold-pairs", "--games", "2")
    print(f"First run: {run_command(*job)[0]:.1f} s")
    print(f"Later run: {statistics.median(run_command(*job)[0] for _ in range(5)):.2f} s")
    print(f"--help: {run_command('--help')[0]:.2f} s")


def print_table(program: Path) -> None:
    """Print each strategy's turns a second on one core over the yardstick's, with both engines."""
    print("| Strategy | Rules | General, best | median | Specialised, best | median |")
    for strategy, families in MEASURED.items():
        for rules in families:
            matchup = self_play(strategy, rules, 0)
            general = ratios(program, matchup)
            specialised_engine(LoadedMatchup(matchup), may_compile=True)
            specialised = ratios(program, matchup)
            cells = " | ".join(f"{ratio:.3g}" for ratio in (*general, *specialised))
            print(f"| `{strategy}` | `{rules}` | {cells} |", flush=True)


def print_long_run(program: Path) -> None:
    before = yardstick_speed(program, games=1_000_000)
    _, output = run_command("bench", "--games", "2m", "--jobs", "1", "--json")
    theirs = (before + yardstick_speed(program, games=1_000_000)) / 2
    ratio = json.loads(output)["turns_per_second"] / theirs
    print(f"greedy in one run of 2,000,000 games: {ratio:.3f} of {theirs:,.0f} turns a second")


def print_gain_from_second_core(program: Path) -> None:
    greedy = self_play("greedy", "classic", 0)
    ours = []
    theirs = []
    for _ in range(9):
        ours.append(our_speed(greedy, jobs=2, seconds=1) / our_speed(greedy, jobs=1, seconds=1))
        theirs.append(yardstick_speed(program, 2, 100_000) / yardstick_speed(program, 1, 100_000))
    print(
        f"Gain from a second core: ours {statistics.median(ours):.2f}, theirs {statistics.median(theirs):.2f}"
    )


def main(program: Path) -> None:
    print_start_up_times()
    print_table(program)
    print_long_run(program)
    print_gain_from_second_core(program)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CANASTA_SIM_CACHE"] = folder
        source = Path(__file__).with_name("yardstick.c")
        subprocess.run(["cc", "-O3", "-march=native", "-o", Path(folder, "yardstick"), source], check=True)
        main(Path(folder, "yardstick"))
