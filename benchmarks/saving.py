"""What saving and a cluster cost: throughput, memory, disk, and the scheduler's time a task."""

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
from simcore.execution.specialisation import specialised_engine
from simcore.experiments.replay import read_matchup

COMMAND = Path(sys.executable).with_name("canasta-sim")
PAIR = ("meld-early", "hold-pairs")


def seconds(games: int, **options: Any) -> float:
    """The whole call, so that opening the folder or the cluster and writing the result count."""
    began = time.perf_counter()
    simcore.compare(*PAIR, games=games, **options)
    return time.perf_counter() - began


def peak_megabytes(games: int, out: Path) -> float:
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


def saving(work: Path, a_second: int) -> None:
    ratios = [seconds(4 * a_second, out=work / str(n)) / seconds(4 * a_second) for n in range(7)]
    print(
        f"Time with saving over time without: {statistics.median(ratios):.3f} ({min(ratios):.2f} to {max(ratios):.2f})"
    )
    for games in (10**6, 10**7):
        memory, disk = peak_megabytes(games, work / f"{games}"), megabytes(work / f"{games}")
        print(f"{games:,} games: {memory:.0f} MB of memory, {disk:.2f} MB of disk", flush=True)


def on_cluster(a_second: int) -> None:
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as site,
        site.get_client() as client,
    ):
        seconds(1000, cluster=client)
        before = seconds(30 * a_second, jobs=2)
        remote = seconds(60 * a_second, cluster=client)
        print(f"Two workers over two threads: {(before + seconds(30 * a_second, jobs=2)) / remote:.2f}")
        # The scheduler shares this process with the client, so this is the cost to both.
        usual, cluster.TASK_SECONDS, tasks = cluster.TASK_SECONDS, 0.0, 2000
        began = time.process_time()
        seconds(2 * tasks, cluster=client)
        cost = (time.process_time() - began) / tasks
        print(
            f"A task costs the scheduler and client {1000 * cost:.1f} ms: enough for {usual / cost:.0f} cores"
        )


if __name__ == "__main__":
    # Every run then has the same engine, and none compiles.
    specialised_engine(LoadedMatchup(read_matchup(*PAIR, "classic", None, 0, None)), may_compile=True)
    seconds(1000)
    pace = int(200_000 / seconds(200_000))
    with tempfile.TemporaryDirectory() as folder:
        saving(Path(folder), pace)
    on_cluster(pace)
