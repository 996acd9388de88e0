import pickle

import numpy as np
import pytest

import simcore
from simcore.plugins.loading import load_strategy
from simcore.training import training_run
from simcore.training.self_play import SelfPlay
from tests.support import timeless

SHORT = ["train", "--from", "nothing", "--set", "target=1500", "--json"]


@pytest.mark.slow
def test_a_short_training_improves_on_its_start_and_its_file_is_a_strategy(command, tmp_path):
    file = tmp_path / "mine.npz"
    result = simcore.train(file, games=3000, start="nothing", out=tmp_path / "run")
    curve = result.curve[result.curve["opponent"] == "greedy"]
    assert result.games == 3000 and result.opponents.loc["greedy", "low"] > max(curve["high"].iloc[0], 0.6)
    assert (
        result.verdict == "second" and simcore.load_run(tmp_path / "run").result.to_json() == result.to_json()
    )
    assert simcore.compare(f"{file}:freeze_at=9+club", "greedy", games=20).setup["notes"] == []
    assert "trained for classic" in simcore.compare(file, "greedy", rules="bga", games=2).setup["notes"][0]
    simcore.tune(file, params="freeze_at", games=1000, set={"max_deals": 1}, save=tmp_path / "tuned.toml")
    assert load_strategy(tmp_path / "tuned.toml").net.digest == load_strategy(file).net.digest


def test_it_is_the_same_on_any_threads_and_when_resumed(command, tmp_path, monkeypatch):
    def trained(name, *more, games=1500):
        outcome = command(*SHORT, "--games", games, "--save", tmp_path / name, *more)
        return timeless({**outcome.json, "command": ""}), load_strategy(tmp_path / name).net.digest

    whole, advance, rounds = trained("whole.npz", "--jobs", 1), SelfPlay.advance, []

    def interrupted(*given):
        rounds.append(advance(*given))
        if len(rounds) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(training_run, "SAVE_SECONDS", 0)
    monkeypatch.setattr(SelfPlay, "advance", interrupted)
    stopped = command(*SHORT, "--games", 1500, "--save", tmp_path / "broken.npz")
    assert stopped.code == 130 and stopped.json["partial"] and not (tmp_path / "broken.npz").exists()
    assert trained("broken.npz", "--jobs", 3) == whole and len(rounds) == 7
    assert trained("broken.npz") == whole and len(rounds) == 7
    assert trained("broken.npz", games=1700)[0]["games"] == 1700 and len(rounds) == 8
    other = command(*SHORT, "--games", 1700, "--save", tmp_path / "broken.npz", "--seed", 1)
    assert other.code == 2 and "differs in seed" in other.err


def test_a_budget_of_minutes(tmp_path):
    assert simcore.train(tmp_path / "quick.npz", minutes=0.002, set={"target": 500}).games >= 256


@pytest.mark.slow
def test_retune_trains_the_expert(write):
    odd = write(
        "odd.toml", "natural_canasta = 0\nmixed_canasta = 0\ngoing_out = 2000\nblack_three_penalty = 200"
    )
    result = simcore.variants("classic", odd, strategy="expert", retune=True, games=2000)
    assert result.retuned and result.setup["notes"] == [] and len(set(result.setup["nets"].values())) == 2


def test_a_net_holds_only_data(command, tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "opened"), "w")

    shipped = load_strategy("expert").plugin.nets["classic"]
    arrays = dict(np.load(shipped, allow_pickle=False))
    later = str(arrays["about"]).replace('"format": 1', '"format": 2')
    (tmp_path / "pickle.npz").write_bytes(pickle.dumps(Trap()))
    (tmp_path / "cut.npz").write_bytes(shipped.read_bytes()[:9000])
    np.savez(tmp_path / "object.npz", **{**arrays, "table": np.array([Trap()])})
    np.savez(tmp_path / "small.npz", **{**arrays, "table": arrays["table"][:9]})
    np.savez(tmp_path / "later.npz", **{**arrays, "about": later})
    messages = {
        "pickle": "damaged",
        "cut": "damaged",
        "object": "damaged",
        "small": "arrays",
        "later": "Upgrade",
    }
    for name, message in messages.items():
        outcome = command("compare", tmp_path / f"{name}.npz", "greedy")
        assert outcome.code == 2 and message in outcome.err and not (tmp_path / "opened").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--save net.toml", "ends in .npz"),
        ("--save nowhere/net.npz", "cannot be written"),
        ("--save net.npz --minutes 0", "--minutes must"),
        ("--save net.npz --from club", "--from is"),
        ("--save precious.npz", "not written by `train`"),
    ],
)
def test_bad_input(command, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    np.savez("precious.npz", [1])
    outcome = command("train", *words.split())
    assert outcome.code == 2 and message in outcome.err
