"""Measure what saving a run and playing on a cluster cost in time, memory and disk. It needs Linux."""

import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import distributed

import simcore
from simcore.execution import cluster
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Terms
from simcore.execution.specialisation import specialised_engine
from simcore.plugins.loading import load_team
from simcore.rules.loading import preset

COMMAND = Path(sys.executable).with_name("canasta-sim")
PAIR = ("meld-early", "hold-pairs")


def seconds(games: int, **options: Any) -> float:
    """Return the time of a whole comparison, which includes opening its folder or cluster and saving it."""
    began = time.perf_counter()
    simcore.compare(*PAIR, games=games, **options)
    return time.perf_counter() - began


def peak_megabytes(games: int, out: Path) -> float:
    """Return the most memory that a saved comparison of this many games uses."""
    process = subprocess.Popen(
        [COMMAND, "compare", *PAIR, f"--games={games}", f"--out={out}"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    peak = 0
    while process.poll() is None:  # The figure that `wait` gives would include this process's own memory.
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        peak = int(found[1]) if found else peak
        time.sleep(0.05)
    return peak / 1024


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*")) / 1e6


def print_cost_of_saving(folder: Path, games_a_second: int) -> None:
    games = 4 * games_a_second
    ratios = [seconds(games, out=folder / f"run-{trial}") / seconds(games) for trial in range(7)]
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    print(f"Time with saving over time without: {statistics.median(ratios):.3f} ({spread})")
    for games in (10**6, 10**7):
        out = folder / f"{games}-games"
        memory = peak_megabytes(games, out)
        print(f"{games:,} games: {memory:.0f} MB of memory, {megabytes(out):.2f} MB of disk", flush=True)


def print_speed_on_cluster(client: Any, games_a_second: int) -> None:
    """Compare a minute's games on the cluster with half as many on threads before, and again after."""
    seconds(1000, cluster=client)  # The workers load the engine.
    on_threads = seconds(30 * games_a_second, jobs=2)
    on_workers = seconds(60 * games_a_second, cluster=client)
    on_threads += seconds(30 * games_a_second, jobs=2)
    print(f"The speed of two workers over that of two threads: {on_threads / on_workers:.2f}")


def print_cost_of_a_task(client: Any) -> None:
    """Time many tasks of one rotation each. The scheduler shares this process, so its time is included."""
    task_count = 2000
    usual_task_seconds = cluster.TASK_SECONDS
    cluster.TASK_SECONDS = 0.0
    began = time.process_time()
    seconds(2 * task_count, cluster=client)
    cost = (time.process_time() - began) / task_count
    cores = usual_task_seconds / cost
    print(
        f"A task costs the scheduler and client {1000 * cost:.1f} ms, which is enough for {cores:.0f} cores"
    )


def main() -> None:
    # With the specialised engine in the cache, every run below uses it, and none has to compile.
    specialised_engine(
        LoadedMatchup(Terms(preset("classic")).matchup(*map(load_team, PAIR))), may_compile=True
    )
    seconds(1000)
    games_a_second = int(200_000 / seconds(200_000))
    with tempfile.TemporaryDirectory() as folder:
        print_cost_of_saving(Path(folder), games_a_second)
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **addresses) as local_cluster,
        local_cluster.get_client() as client,
    ):
        print_speed_on_cluster(client, games_a_second)
        print_cost_of_a_task(client)


if __name__ == "__main__":
    main()
