import json
import os
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import cli

# Apart from the user's own cache, and kept, so that a second run of the tests is quick.
os.environ["CANASTA_SIM_CACHE"] = str(Path(__file__).parents[1] / "build" / "test-cache")
os.environ["CANASTA_SIM_COMPILE_AHEAD"] = "0"  # No test may leave a process behind.

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def command(capsys):
    """Runs a command line in this process."""

    def run(*words):
        code = cli.run([str(word) for word in words])
        return Outcome(code, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    """Writes a file in a fresh folder, and returns its path as text."""

    def write_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode())
        return str(path)

    return write_file


class Tally(list):
    def take(self):
        total = sum(self)
        self.clear()
        return total


@pytest.fixture
def played(monkeypatch):
    """`played.take()` counts the games that this process has played since it was last asked.

    It leaves out the trials of nets, which are played or not according to what the cache holds.
    """
    from simcore.equity import replays
    from simcore.execution.chunks import ChunkWorker
    from simcore.experiments.framework.net_trials import TRIAL_SEED

    tally, play, play_replays = Tally(), ChunkWorker.play, replays._play

    def counted(worker, chunk):
        outcome = play(worker, chunk)
        if chunk.matchup.seed != TRIAL_SEED:
            tally.append(outcome.sums.total("games"))
        return outcome

    def counted_replays(reference, teams, curve, cases, games):
        tally.append(len(games) * (1 + len(teams)))
        return play_replays(reference, teams, curve, cases, games)

    monkeypatch.setattr(ChunkWorker, "play", counted)
    monkeypatch.setattr(replays, "_play", counted_replays)
    return tally


@pytest.fixture(autouse=True, scope="session")
def only_plug_ins_go_uncached():
    """If a function of ours reached something that cannot be fingerprinted, every run would compile it anew."""
    from simcore.jit import compiler
    from simcore.jit.jobs import UNCACHED
    from simcore.plugins import plugin  # noqa: F401  (It must keep the unchecked function, for plug-ins.)

    address_of = compiler.address_of

    def checked(key, job, label, entry=0):
        assert not key.startswith(UNCACHED), f"{job.function.__name__} cannot be cached"
        return address_of(key, job, label, entry)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compiler, "address_of", checked)
        yield
