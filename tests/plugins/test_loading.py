import os
import re
import shlex
import subprocess
import sys

import pytest

import simcore
from simcore.plugins.loading import load_strategy, load_team
from tests.support import ROOT, rules_of

HEAD = "from simcore.api import *\n"


def test_parameters_are_read_in_any_case_and_inherited():
    strategy = load_strategy("Hold_Pairs:Pairs-Kept=3,freeze_at=NEVER")
    assert strategy.label == "hold-pairs:pairs_kept=3,freeze_at=never"
    assert strategy.shown_values(rules_of()) == {"freeze_at": "never", "pairs_kept": 3, "min_pile": 4}


def test_partners_and_odd_paths(write):
    path = write("a+b:c/mine.py", 'BASE = "meld-early:freeze_at=3"')
    team = load_team(f"{path}:freeze_at=5+greedy")
    assert [member.label for member in team.seats(rules_of("classic-6"))] == [
        f"{path}:freeze_at=5",
        "greedy",
        f"{path}:freeze_at=5",
    ]
    assert load_strategy(path).values(rules_of()) == {"freeze_at": 3}


@pytest.mark.parametrize(
    "text",
    [
        'Strategy = "meld-early"\n[Params]\nFreeze-At = 3',
        'format = "1"\nstrategy = "meld-early"\ntuned = "by hand"\nparams = { freeze_at = 3 }',
        "strategy = meld-early:freeze_at=3",
    ],
)
def test_a_tuned_file_may_be_written_by_hand(write, text):
    assert load_strategy(write("mine.toml", text)).values(rules_of()) == {"freeze_at": 3}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("format = 2\nnew_key = 1", "It has format '2'"),
        ('base = "classic"\ntarget = 1', "It holds rules"),
        ('stratgy = "club"', "Did you mean 'strategy'"),
        ("format = 1", 'strategy = "club"'),
        ('strategy = "club"\nparams = 3', "under a line [params]"),
    ],
)
def test_a_broken_tuned_file_is_refused_with_its_cause(write, text, words):
    with pytest.raises(simcore.BadInput, match=r"mine\.toml") as refusal:
        load_strategy(write("mine.toml", text))
    assert words in str(refusal.value)


def test_a_file_plays_like_a_built_in():
    never = simcore.compare(f"{ROOT}/examples/freezer.py:freeze_at=never", "greedy", games=400)
    assert never.signature == simcore.compare("greedy", "greedy", games=400).signature
    assert never.signature != simcore.compare(f"{ROOT}/examples/freezer.py", "greedy", games=400).signature


def test_helpers_of_one_name_in_two_folders_stay_apart(write):
    def strategy(folder, end):
        write(f"{folder}/helper.py", f"def pick(ranks):\n    return ranks.{end}")
        return write(
            f"{folder}/mine.py",
            HEAD + "import helper\ndef discard(view, params):\n    return helper.pick(discards(view))",
        )

    with simcore.uncompiled():
        result = simcore.compare(
            strategy("one", "lowest"), strategy("two", "highest"), games=4, set={"max_deals": 1}
        )
    assert result.margin.value > 0


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def discard(view, params)\n    return 0", ["line 2", "SyntaxError"]),
        ("import nothing_like_it", ["line 2", "No module named"]),
        ("x = 1", ["makes no decision"]),
        ("def dicard(view, params):\n    return 0", ["Did you mean 'discard'"]),
        ("def discard(view):\n    return 0", ["two arguments"]),
        ("BASE = 'gredy'", ["Did you mean 'greedy'"]),
        ("BASE = 'mine.py'", ["its own base"]),
        ("BASE = 'greedy'\nclass Params:\n    x = 3", ["must be declared"]),
        ("BASE = 'greedy'\nclass Params:\n    x = Param(11, 0, 10, '')", ["line 4", "not within"]),
        (
            "def discard(view, params):\n    x = 1\n    return view.hnad.size",
            ["line 4", "did you mean 'hand'"],
        ),
        (
            "def discard(view, params):\n    return discrds(view).lowest",
            ["line 3", "did you mean 'discards'"],
        ),
        ("def discard(view, params):\n    return params.depth", ["line 3", "no 'depth'"]),
        ("def discard(view, params):\n    return view.hand + 1", ["line 3", "add(Cards, int)"]),
        (
            "def discard(view, params):\n    return discards().lowest",
            ["line 3", "missing a required argument"],
        ),
        (
            "def discard(view, params):\n    if view.took:\n        return 1",
            ["line 2", "must always return int"],
        ),
        ("def meld(view, params):\n    return view.hand", ["must always return Melds"]),
        ("def discard(view, params):\n    print(1)\n    return 0", ["line 3", "--no-compile"]),
        (
            "def discard(view, params):\n    view.rules.target = 1\n    return 0",
            ["line 3", "cannot be changed"],
        ),
        (
            "T = {1: 2}\ndef f():\n    return T[1]\ndef discard(view, params):\n    return f()",
            ["line 4", "'T'"],
        ),
    ],
)
def test_a_broken_plug_in_is_refused_with_its_line_and_cause(command, write, source, words):
    outcome = command("compare", write("mine.py", HEAD + source), "greedy")
    assert outcome.code == 2 and not outcome.out
    assert all(word in outcome.err for word in ["mine.py", *words]), outcome.err
    assert len(outcome.err.splitlines()) <= 6


def test_every_fault_of_a_plug_in_is_reported_at_once(command, write):
    source = """
        from simcore.api import *
        BASE = "club"
        def ask(view, params):
            return view.stok > 3 or view.hnad.size > 2
        def discard(view, params):
            ranks = discrds(view)
            return ranks.lowest + params.depth
    """
    outcome = command("compare", write("mine.py", source), "greedy")
    assert outcome.code == 2 and "It has 4 faults." in outcome.err
    assert all(word in outcome.err for word in ["'stock'", "'hand'", "'discards'", "no 'depth'"])


def test_the_user_hears_what_is_compiled_and_for_about_how_long(command, write, tmp_path, monkeypatch):
    command("compare", "greedy", "greedy", "--games", 2)  # This loads the engine before the cache is swapped.
    monkeypatch.setenv("CANASTA_SIM_CACHE", str(tmp_path / "empty"))
    path = write("mine.py", "def ask(view, params):\n    return view.stock > 61")
    first, second = (command("compare", path, "greedy", "--games", 2) for _ in range(2))
    assert re.search(r"Compiling .*mine.* \(about (a second|\d+ seconds)", first.err)
    assert "Compiling" not in second.err


FAILING = """
    from simcore.api import *
    from strategies import greedy
    class Params:
        how = Param(0, 0, 4, "The way to fail.")
    TABLE = (1, 2)
    def meld(view, params):
        if params.how == 0 and view.turn == 3:
            return lay(KING, 9)
        if params.how == 1 and view.pile.size == 6:
            raise ValueError("too deep")
        if params.how == 2 and TABLE[view.turn] == 9:
            return NOTHING
        return greedy.meld(view, params)
    def discard(view, params):
        return 77 if params.how == 3 else greedy.discard(view, params)
    def take(view, params):
        return lay(view.top, 1) if params.how == 4 else greedy.take(view, params)
"""


@pytest.mark.parametrize(
    ("how", "words"),
    [
        (0, ["illegal move", "more kings than the player holds"]),
        (1, ["exception in meld", "line 10", "ValueError: too deep"]),
        (2, ["line 11", "IndexError"]),
        (3, ["does not hold that card", "discard 77"]),
        (4, ["Move:   take the pile", "at least three cards", "K on top"]),
    ],
)
def test_a_failing_strategy_stops_the_run_and_says_how_to_see_it_again(command, write, how, words):
    strategy = f"{write('my bot.py', FAILING)}:how={how}"
    outcome = command("compare", "greedy", strategy, "--seed", 5, "--json")
    assert outcome.code == 3 and not outcome.out
    assert all(word in outcome.err for word in [strategy, "Hand:", "Pile:", *words]), outcome.err
    again = command(*shlex.split(outcome.err.splitlines()[-1])[1:])
    assert again.code == 3 and "Deal 1." in again.out
    assert again.err.partition("Error:")[2] == outcome.err.partition("Error:")[2]


def test_arrays_and_scratch_memory_that_carries_nothing_between_games(write):
    path = write(
        "learner.py",
        """
        import numpy as np
        from numba import njit
        from simcore.api import *
        class Params:
            worth = Array(np.arange(30, dtype=np.float32).reshape(15, 2))
            thrown = Scratch(15, np.int16)
        @njit
        def cheapest(costs):
            return int(np.argmin(costs))
        def discard(view, params):
            costs = np.full(15, 1e9)
            for card in discards(view):
                costs[card] = params.worth[card, 1] + 3 * params.thrown[card]
            params.thrown[cheapest(costs)] += 1
            return cheapest(costs)
        """,
    )
    counted = simcore.compare(path, "greedy", games=40, jobs=2, per_game=True).per_game
    with simcore.uncompiled():
        (alone,) = simcore.replay(path, "greedy", 38)
    assert alone["scores"] == list(counted.loc[38, ["first_total", "second_total"]])


def test_everyday_python_compiles_and_plays_as_it_does_uncompiled(write):
    source = """
        from simcore.api import *
        def discard(view, params):
            allowed = sorted(discards(view))
            held = [card for card in view.hand if card in list(discards(view))]
            assert len(view.hand) >= len(held) >= len(allowed)
            return allowed[0] if len(view.pile) % 2 else held[len(held) // 2]
    """
    games = (write("plain.py", source), "greedy")
    fast = list(simcore.replay(*games, set={"max_deals": 2}))
    with simcore.uncompiled():
        assert list(simcore.replay(*games, set={"max_deals": 2})) == fast


def test_a_program_may_have_its_own_package_called_strategies(write, tmp_path):
    write("strategies/__init__.py", "raise SystemExit('the wrong package was imported')")
    program = """if True:
        from simcore.jit import compiled
        from simcore.plugins.importing import import_file
        from pathlib import Path
        print(compiled(import_file(Path("mine.py"))[0].answer)(0))
    """
    source = "from strategies.expert.features.bands import even_band\ndef answer(x: int) -> int:\n"
    write("mine.py", HEAD + source + "    return even_band(0.0, 1.0, 2)")
    env = os.environ | {"CANASTA_SIM_CACHE": str(tmp_path / "cache")}
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert done.stdout == "2\n", done.stderr
