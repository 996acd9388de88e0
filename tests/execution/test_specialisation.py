import pytest

import simcore
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.specialisation import specialised_engine
from simcore.experiments.framework import runner
from simcore.jit import cache, compiler
from tests.support import matchup, timeless


@pytest.fixture
def hide_cached_engines(monkeypatch, tmp_path):
    """Return a function that hides earlier runs' specialised engines, and this test's from later runs."""

    def hide():
        monkeypatch.setattr(cache, "folder", lambda: tmp_path)
        monkeypatch.setattr(compiler, "_addresses", dict(compiler._addresses))

    return hide


def test_a_long_run_is_specialised_and_plays_the_same_games(monkeypatch, hide_cached_engines, write):
    text = """
        from simcore.api import Array, Scratch
        class Params:
            answers = Array([0, 1, 1])
            asked = Scratch(1)
        def ask(view, params):
            params.asked[0] += 1
            return params.answers[params.asked[0] % 3] > 0
    """
    pair, rules = (f"{write('mine.py', text)}+meld-early:freeze_at=5", "meld-early"), "american-current"
    general = simcore.compare(*pair, rules=rules, games=3000)
    hide_cached_engines()
    assert specialised_engine(LoadedMatchup(matchup(*pair, rules)), may_compile=False) is None
    monkeypatch.setattr(runner, "SPECIALISE_FROM_GAMES", 1500)
    assert timeless(simcore.compare(*pair, rules=rules, games=3000, jobs=2).to_json()) == timeless(
        general.to_json()
    )
    assert specialised_engine(LoadedMatchup(matchup(*pair, rules, seed=1)), may_compile=False)
    for other in (matchup(*pair, rules, {"target": 900}), matchup(pair[0], "meld-early:freeze_at=9", rules)):
        assert specialised_engine(LoadedMatchup(other), may_compile=False) is None


def test_a_specialised_engine_still_judges_every_move(command, monkeypatch, hide_cached_engines, write):
    text = "def discard(view, params):\n    return 14 if view.stock == 3 else view.hand.kinds.lowest"
    words = ["compare", write("cheat.py", text), "greedy", "--games", 2000, "--jobs", 1]
    general = command(*words)
    hide_cached_engines()
    monkeypatch.setattr(runner, "SPECIALISE_FROM_GAMES", 1)
    specialised = command(*words)
    assert "for this matchup" in specialised.err and specialised.code == general.code == 3
    assert specialised.err.partition("Error")[2] == general.err.partition("Error")[2]
