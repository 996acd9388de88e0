"""Speed as ratios to the C yardstick. The two take turns in short bursts, so that a noisy machine slows both."""

import functools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.execution.specialisation import specialised_engine
from simcore.experiments.framework.runner import on_threads
from simcore.experiments.replay import read_matchup
from simcore.plugins.loading import installed

BURSTS = 15
FAMILIES = ("classic", "icelandic", "bga", "american")
COMMAND = Path(sys.executable).with_name("canasta-sim")


def yardstick_speed(program: Path, processes: int = 1, games: int = 10_000) -> float:
    """Turns a second, of so many processes together."""
    running = [subprocess.Popen([program, str(games)], stdout=subprocess.PIPE) for _ in range(processes)]
    return float(sum(json.loads(process.communicate()[0])["turns_per_second"] for process in running))


def our_speed(matchup: Matchup, jobs: int = 1, seconds: float = 0.1) -> float:
    """Turns a second in about so long a run of self-play."""
    runner = on_threads(jobs)
    rotations = 8
    while runner.seconds < seconds / 4:  # This also lets the chunks grow to their full size.
        rotations, before = 2 * rotations, runner.seconds
        runner.play([matchup], range(rotations))
    rotations, before = int(rotations * seconds / (runner.seconds - before)), runner.seconds
    (sums,) = runner.play([matchup], range(rotations))
    return sums.total("turns") / (runner.seconds - before)


def ratios(ours: Callable[[], float], theirs: Callable[[], float]) -> tuple[float, float]:
    """Of the fastest bursts of each, when nothing else had the core; and the median over all pairs of bursts."""
    pairs = [(ours(), theirs()) for _ in range(BURSTS)]
    return max(a for a, _ in pairs) / max(b for _, b in pairs), statistics.median(a / b for a, b in pairs)


def command(*arguments: str) -> tuple[float, bytes]:
    """Its seconds and its output."""
    began = time.perf_counter()
    output = subprocess.run([COMMAND, *arguments], check=True, capture_output=True).stdout
    return time.perf_counter() - began, output


def both_engines(program: Path, strategy: str, rules: str) -> str:
    matchup = read_matchup(strategy, strategy, rules, None, 0, None)
    measure = functools.partial(ratios, lambda: our_speed(matchup), lambda: yardstick_speed(program))
    general = measure()
    specialised_engine(LoadedMatchup(matchup), may_compile=True)
    return " | ".join(f"{ratio:.3g}" for ratio in (*measure(), *general))


def main(program: Path) -> None:
    job = ("compare", "meld-early", "hold-pairs", "--games", "2")
    print(f"First run: {command(*job)[0]:.1f} s")
    print(f"Later run: {statistics.median(command(*job)[0] for _ in range(5)):.2f} s")
    print(f"--help: {command('--help')[0]:.2f} s")

    print(
        "\nTurns a second on one core over the yardstick's: tailored, best and median; general, best and median"
    )
    for strategy in installed():
        for rules in FAMILIES if strategy in ("greedy", "club", "expert") else FAMILIES[:1]:
            print(f"| `{strategy}` | `{rules}` | {both_engines(program, strategy, rules)} |", flush=True)

    before = yardstick_speed(program, games=1_000_000)
    ours = json.loads(command("bench", "--games", "2m", "--jobs", "1", "--json")[1])["turns_per_second"]
    theirs = (before + yardstick_speed(program, games=1_000_000)) / 2
    print(f"\ngreedy in one run of 2,000,000 games: {ours / theirs:.3f} of {theirs:,.0f} turns a second")

    greedy = read_matchup("greedy", "greedy", "classic", None, 0, None)
    gains = [
        (
            our_speed(greedy, 2, 1.0) / our_speed(greedy, 1, 1.0),
            yardstick_speed(program, 2, 100_000) / yardstick_speed(program, 1, 100_000),
        )
        for _ in range(9)
    ]
    print(
        "Gain from a second core: ours {:.2f}, the yardstick's {:.2f}".format(
            *map(statistics.median, zip(*gains, strict=True))
        )
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CANASTA_SIM_CACHE"] = folder
        source = Path(__file__).with_name("yardstick.c")
        subprocess.run(["cc", "-O3", "-march=native", "-o", Path(folder, "yardstick"), source], check=True)
        main(Path(folder, "yardstick"))
