"""Speed as ratios to the C yardstick. The two take turns in short bursts, so that a noisy machine slows both."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from simcore.plugins.strategy import installed
from simcore.rules.loading import presets
from simcore.running.matchup import read_matchup
from simcore.running.runner import on_threads

BURSTS = 9
COMMAND = Path(sys.executable).with_name("canasta-sim")


def yardstick_speed(program: Path, processes: int = 1) -> float:
    """Turns a second, of so many processes together."""
    running = [subprocess.Popen([program, "40000"], stdout=subprocess.PIPE) for _ in range(processes)]
    return float(sum(json.loads(process.communicate()[0])["turns_per_second"] for process in running))


def our_speed(strategy: str, rules: str, jobs: int = 1) -> float:
    """Turns a second in about half a second of self-play."""
    matchup = read_matchup(strategy, strategy, rules, None, 0, None)
    trial, timed = on_threads(1), on_threads(jobs)
    trial.play([matchup], range(100))
    (sums,) = timed.play([matchup], range(int(jobs * 50 / trial.seconds) + 1))
    return sums.total("turns") / timed.seconds


def show(label: str, ratios: list[float]) -> None:
    print(
        f"{label:44} {statistics.median(ratios):5.2f}  ({min(ratios):.2f} to {max(ratios):.2f})", flush=True
    )


def seconds(arguments: list[str], cache: str) -> float:
    began = time.perf_counter()
    subprocess.run(
        [COMMAND, *arguments], env={**os.environ, "CANASTA_SIM_CACHE": cache}, check=True, capture_output=True
    )
    return time.perf_counter() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "yardstick")
        source = Path(__file__).with_name("yardstick.c")
        subprocess.run(["cc", "-O3", "-march=native", "-o", program, source], check=True)

        print("Turns a second on one core, over the yardstick's: median (range)")
        pairs = [(name, "classic") for name in installed()] + [
            ("greedy", rules) for rules in list(presets())[1:]
        ]
        for strategy, rules in pairs:
            ratios = [our_speed(strategy, rules) / yardstick_speed(program) for _ in range(BURSTS)]
            show(f"{strategy}, {rules}", ratios)

        print("\nGain from a second core")
        show(
            "greedy, two threads",
            [our_speed("greedy", "classic", 2) / our_speed("greedy", "classic") for _ in range(BURSTS)],
        )
        show(
            "yardstick, two processes",
            [yardstick_speed(program, 2) / yardstick_speed(program) for _ in range(BURSTS)],
        )

        print("\nSeconds for a whole command")
        job = ["compare", "meld-early", "hold-pairs", "--games", "2"]
        for label, arguments in (("first run", job), ("later run", job), ("--help", ["--help"])):
            print(f"{label:44} {seconds(arguments, folder):5.2f}", flush=True)


if __name__ == "__main__":
    main()
