"""`strategies`, and strategies that other packages offer."""

import pytest

from simcore import BadInput
from simcore.plugins import loading
from tests.support import rules_of

QUICK = ("--games", 40, "--json")


def test_list_and_show(command):
    assert {"random", "greedy", "meld-early", "hold-pairs", "club"} <= {
        row["name"] for row in command("strategies", "--json").json["strategies"]
    }
    shown = command("strategies", "show", "hold-pairs:min_pile=9")
    assert "Keeps natural pairs" in shown.out and "0 to 60" in shown.out
    assert (
        command("strategies", "--json", "show", "hold-pairs:min_pile=9").json["params"]["min_pile"]["value"]
        == 9
    )


def test_a_new_plug_in_runs_as_it_is_and_passes(command, tmp_path):
    path = tmp_path / "mine.py"
    assert command("strategies", "new", path).code == 0
    checked = command("strategies", "check", path, *QUICK)
    assert (checked.code, checked.json["idle_parameters"]) == (0, [])
    path.write_text("# my work")
    assert command("strategies", "new", path).code == 2 and path.read_text("utf-8") == "# my work"


def test_check_finds_illegal_moves_and_idle_parameters(command, write):
    source = """
        from simcore.api import *
        PRESETS = {presets}
        class Params:
            unused = Param(1, 0, 9, "Never read.")
        def discard(view, params):
            return view.hand.kinds.highest
    """
    failed = command(
        "strategies", "check", write("wild.py", source.format(presets=("classic", "american"))), *QUICK
    )
    assert failed.code == 3
    classic, american = failed.json["rows"]
    assert (
        classic["failure"] is None
        and "only to go out" in american["failure"]
        and "Hand:" in american["failure"]
    )
    passed = command("strategies", "check", write("wild.py", source.format(presets=("classic",))), *QUICK)
    assert (passed.code, passed.json["idle_parameters"]) == (0, ["unused"])


def test_check_finds_unrepeatable_play(command, write):
    source = "import random\nfrom simcore.api import *\ndef discard(view, params):\n"
    source += "    return discards(view).lowest if random.random() < 0.5 else discards(view).highest"
    outcome = command("strategies", "check", write("dice.py", source), "--rules", "classic", "--games", 40)
    assert outcome.code == 1 and "view.chance" in outcome.out
    assert "Warning: dice.py draws on `random`" in outcome.err


@pytest.fixture
def package(write, tmp_path, monkeypatch):
    write("their_bots.py", '"""Theirs."""\nBASE = "meld-early:freeze_at=7"')
    write("their_bots-1.dist-info/METADATA", "Name: their-bots\nVersion: 1")
    entries = "[canasta_sim.strategies]\nfrosty = their_bots\ngreedy = their_bots\nbroken = not_there"
    write("their_bots-1.dist-info/entry_points.txt", entries)
    monkeypatch.syspath_prepend(tmp_path)
    loading.installed.cache_clear()
    yield
    loading.installed.cache_clear()


def test_an_installed_package_offers_strategies(package, command):
    assert loading.load_strategy("frosty").values(rules_of()) == {"freeze_at": 7}
    assert loading.installed()["greedy"].module == "strategies.greedy"
    listed = {row["name"]: row["about"] for row in command("strategies", "--json").json["strategies"]}
    assert listed["frosty"] == "Theirs." and "cannot be loaded" in listed["broken"]
    with pytest.raises(BadInput, match="not_there"):
        loading.load_strategy("broken")
