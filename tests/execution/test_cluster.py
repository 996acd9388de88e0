"""A real scheduler and worker processes, on the loopback address."""

import asyncio
import contextlib
import json
import shutil
import socket
import subprocess
import sys
import time

import distributed
import pytest

import simcore
from simcore.execution import cluster
from simcore.plugins.loading import load_strategy
from simcore.storage import result_store
from tests.support import timeless

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
DASK = [sys.executable, "-m", "dask"]


class LocalCluster:
    """A scheduler and two workers, each in a process of its own, and a client for them."""

    def __init__(self, folder, stack):
        self.folder, self.stack, file = folder, stack, folder / "scheduler.json"
        local = ["--host", "127.0.0.1", "--port", "0", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        self.scheduler = self.start("scheduler", *local, "--scheduler-file", file)
        while not file.exists() or not file.read_text("utf-8").endswith("}"):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(file.read_text("utf-8"))["address"]
        self.client = stack.enter_context(distributed.Client(self.address, set_as_default=False))
        self.workers = [self.worker(), self.worker()]
        self.client.wait_for_workers(2, 60)

    def start(self, *words):
        process = subprocess.Popen([*DASK, *words], cwd=self.folder, **QUIET)
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process

    def worker(self):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return self.start("worker", self.address, *local, "--nthreads", "1", "--no-nanny")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    simcore.compare("hold-pairs", "greedy", games=2)  # The workers then find the code in the cache.
    with contextlib.ExitStack() as stack:
        yield LocalCluster(tmp_path_factory.mktemp("cluster"), stack)


@pytest.mark.parametrize(
    "line",
    [
        "compare hold-pairs greedy --games 5000",
        "sweep hold-pairs pairs_kept=0..3 --precision 3",
        "odds won --by game_lead --strategy hold-pairs[hold] --games 5000",
        pytest.param("compare club greedy --rules hand-and-foot --games 200", marks=pytest.mark.slow),
        pytest.param("playbook --size 3 --games 2000", marks=pytest.mark.slow),
    ],
)
def test_a_cluster_gives_exactly_the_local_result(site, command, played, line):
    remote = command(*line.split(), "--cluster", site.address, "--json")
    assert remote.code == 0 and played.take() == 0, remote.err
    assert timeless(remote.json) == timeless(command(*line.split(), "--json").json)


def test_plug_ins_and_helpers_travel_and_are_never_stale(site, write, tmp_path):
    text = "import helper\ndef ask(view, params):\n    return helper.asks(view)\n"
    mine, signatures = write("mine.py", text + "def permit(view, params):\n    return False"), set()
    for size in (0, 9):
        write("helper.py", f"LEAST = {size}\ndef asks(view):\n    return view.hand.size > LEAST")
        local = simcore.compare(mine, "greedy", games=300)
        assert simcore.compare(mine, "greedy", games=300, cluster=site.client).signature == local.signature
        signatures.add(local.signature)
    assert len(signatures) == 2


def test_a_trained_file_travels(site, tmp_path):
    file = shutil.copy(load_strategy("expert").plugin.nets["bga"], tmp_path / "mine.npz")
    local = simcore.compare(file, "expert", games=60)
    assert simcore.compare(file, "expert", games=60, cluster=site.client).signature == local.signature


def test_a_failure_reads_as_it_does_locally(site, command, write):
    words = ["compare", write("mine.py", "def discard(view, params):\n    return 99"), "greedy"]
    local, remote = command(*words), command(*words, "--cluster", site.address)
    assert remote.code == 3 and remote.err.partition("Error")[2] == local.err.partition("Error")[2]


def test_a_worker_whose_engine_differs_is_refused(site, command):
    def pretend(behaviour):
        from simcore.execution.serialisation import engine_versions

        before = engine_versions()["engine behaviour"]
        engine_versions()["engine behaviour"] = behaviour
        return before

    odd = min(site.client.nthreads())
    before = site.client.run(pretend, "0", workers=[odd])[odd]
    outcome = command("compare", "greedy", "greedy", "--cluster", site.address)
    site.client.run(pretend, before, workers=[odd])
    assert outcome.code == 2 and odd in outcome.err and "engine behaviour 0" in outcome.err


def test_a_worker_on_another_python_is_refused_before_any_code_is_sent(site, monkeypatch):
    versions = site.client.get_versions()
    versions["workers"][min(versions["workers"])]["host"]["python"] = "3.9.1.final.0"
    monkeypatch.setattr(site.client, "get_versions", lambda: versions)
    monkeypatch.setattr(site.client, "run", None)
    with pytest.raises(simcore.BadInput, match=r"it runs Python 3\.9, and this machine"):
        simcore.compare("greedy", "greedy", cluster=site.client)


def test_a_result_that_is_slow_to_fetch_arrives(site, monkeypatch):
    gather, fetches = site.client._gather, []

    async def slowly(*given, **options):
        fetches.append(None)
        assert len(fetches) < 10, "The transfer is cancelled again and again."
        await asyncio.sleep(0.2)
        return await gather(*given, **options)

    monkeypatch.setattr(cluster, "_RECOUNT_SECONDS", 0.05)
    monkeypatch.setattr(site.client, "_gather", slowly)
    assert simcore.compare("hold-pairs", "greedy", games=2, cluster=site.client).games == 2 and fetches


def test_tls_without_certificates_names_the_cause(site, command):
    outcome = command("compare", "greedy", "greedy", "--cluster", site.address.replace("tcp", "tls"))
    assert outcome.code == 2 and "needs TLS certificates" in outcome.err


def test_workers_may_die_and_join(site, monkeypatch, tmp_path):
    add, seen = result_store.ResultStore.add, []

    def eventful(*given):
        add(*given)
        seen.append(None)
        if len(seen) in (8, 16):
            site.workers.pop().kill()
        if len(seen) == 16:
            site.worker()

    monkeypatch.setattr(result_store.ResultStore, "add", eventful)
    monkeypatch.setattr(cluster, "TASK_SECONDS", 0.02)
    remote = simcore.compare("hold-pairs", "greedy", games=60_000, cluster=site.client, out=tmp_path)
    assert (
        not site.workers
        and remote.signature == simcore.compare("hold-pairs", "greedy", games=60_000).signature
    )


def test_an_unreachable_scheduler(command, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        outcome = command(
            "compare", "greedy", "greedy", "--cluster", f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        )
    assert outcome.code == 2 and "No Dask scheduler answers" in outcome.err


def test_without_the_extra(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert (
        'uv tool install --reinstall ".[cluster]"'
        in command("compare", "greedy", "greedy", "--cluster", "nowhere").err
    )


def test_training_leaks_and_a_search_are_the_same_on_a_cluster(site, tmp_path):
    def results(name, **where):
        net = tmp_path / f"{name}.npz"
        simcore.train(net, games=600, set={"target": 500}, **where)
        searched = simcore.compare("master:effort=2", "club", games=2, set={"max_deals": 1}, **where)
        leaks = simcore.leaks("club", games=40, **where)
        return load_strategy(net).net.digest, searched.signature, leaks.to_json()["rows"]

    assert results("there", cluster=site.client, jobs=3) == results("here", jobs=1)
