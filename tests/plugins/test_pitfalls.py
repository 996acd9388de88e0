"""Mistakes in a plug-in that compiled code would hide."""

import math
import re
import textwrap

import pytest

import simcore
from simcore.experiments import check_strategy
from simcore.jit import compiler
from simcore.jit.toolchain import toolchain_digest
from simcore.messages.errors import StrategyFailure
from simcore.observers.shadowing import share_of_changed_deals
from simcore.plugins.loading import installed, load_strategy
from tests.support import ROOT, interrupt, matchup, start_command

STUCK = "def discard(view, params):\n    while view.random_below(9) < 10:\n        pass\n    return 0"


def discarding_after(write, body):
    """A plug-in whose discard runs these lines first, from line 3 on."""
    lines = textwrap.indent(f"{body}\nreturn discards(view).lowest", "    ")
    return write("mine.py", f"from simcore.api import *\ndef discard(view, params):\n{lines}")


@pytest.mark.parametrize("mode", [[], ["--no-compile"]])
@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("rest = view.hand - Cards.of(KING, 2)", 3, "not there"),
        ("rest = view.hand\nrest -= Cards.of(KING, 2)", 4, "not there"),
        ("many = Cards.of(KING, 15) + view.hand", 3, "at most 15"),
        ("many = Cards.each(NATURALS, view.hand.size + 15)", 3, "from 0 to 15"),
        ("rest = lay(KING, 2, 1) + lay(QUEEN, 3) - lay(QUEEN, 0, 1)", 3, "does not hold it"),
        ("after = view.after(lay(KING, 3))", 3, "not in the hand"),
        ("after = view.after_take(lay(KING, 7))", 3, "neither the hand nor the pile"),
        ("if view.took:\n    size = 1\nsize += 1", 5, "UnboundLocalError"),
        ("for rank in view.hand.at_least(5):\n    last = rank\nmore = last + 1", 5, "UnboundLocalError"),
    ],
)
def test_a_slip_that_would_give_garbage_stops_the_run_at_its_line(command, write, mode, body, line, cause):
    outcome = command("compare", discarding_after(write, body), "greedy", "--games", 20, *mode)
    assert outcome.code == 3 and not outcome.out
    assert f"mine.py, line {line}:" in outcome.err and cause in outcome.err


def test_sound_code_that_only_looks_risky_plays_the_same_games(command, write):
    plain = command("compare", discarding_after(write, "pass"), "greedy", "--games", 20, "--json").json
    body = (
        "for card in view.hand:\n    last = card\n"
        "rest = view.hand - Cards.of(last)\n"
        "if view.took:\n    size = 1\n"
        "if view.took:\n    size += sum([card for card in range(3)])"
    )
    guarded = command("compare", discarding_after(write, body), "greedy", "--games", 20, "--json")
    assert guarded.json["signature"] == plain["signature"] and "Warning" not in guarded.err


def test_an_edited_vectorize_helper_is_never_stale(write):
    mine = write(
        "mine.py", "from helper import most\ndef permit(view, params):\n    return most(view.hand.size) > 9"
    )
    helper = "import numba\n@numba.vectorize(['int64(int64)'])\ndef most(size):\n    return size + {}"
    signatures = set()
    for more in (-99, 99):
        write("helper.py", helper.format(more))
        assert load_strategy(mine).plugin.code_key.startswith(compiler.UNCACHED)
        signatures.add(simcore.compare(f"{mine}+random", "random", games=200).signature)
    assert len(signatures) == 2


def test_built_ins_are_cached_and_numbas_settings_are_in_the_key(monkeypatch):
    assert not any(load_strategy(name).plugin.code_key.startswith(compiler.UNCACHED) for name in installed())
    before = toolchain_digest.__wrapped__()
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "0")
    assert toolchain_digest.__wrapped__() != before


@pytest.mark.parametrize(
    "line", ["compare {} greedy", "replay greedy {}", "advise --hand KK45 --melds AAA --drawn --strategy {}"]
)
@pytest.mark.slow
def test_an_endless_loop_is_named_and_ctrl_c_ends_it(write, line):
    stuck = write("stuck.py", STUCK)
    patience = "import simcore.execution.watchdog as watchdog; watchdog.PATIENCE_SECONDS = 1"
    with start_command([word.format(stuck) for word in line.split()], patience) as process:
        warning = next(line for line in process.stderr if "endless loop" in line)
        assert "stuck.py" in warning and re.search(
            r"in game \d+, deal 1, seat \d|from this position", warning
        )
        interrupt(process)
        assert process.wait(30) == 130 and "Traceback" not in process.stderr.read()


def test_the_math_functions_that_the_manual_lists_compile_and_another_is_named(command, write):
    manual = "".join(page.read_text("utf-8") for page in (ROOT / "docs").rglob("strategy-api.md"))
    names = re.findall(r"`(\w+)`", re.search(r"From `math`, these compile:(.*?)\.\s", manual, re.S)[1])
    assert len(names) > 20
    two_arguments = ("atan2", "copysign", "gcd", "hypot", "ldexp", "pow")
    calls = [
        f"math.{name}"
        + ("(2, 1)" if name in two_arguments else "(0.5)" if callable(getattr(math, name)) else "")
        for name in names
    ]
    mine = write("mine.py", f"import math\ndef ask(view, params):\n    return {' + '.join(calls)} > 0")
    assert command("compare", mine, "greedy", "--games", 2).code == 0
    write("mine.py", "from math import comb\ndef ask(view, params):\n    return comb(4, 2) > 0")
    assert "cannot use math.comb" in command("compare", mine, "greedy", "--games", 2).err


def test_a_check_shows_progress_and_what_it_has_after_ctrl_c(command, monkeypatch):
    trials = check_strategy._trials

    def interrupted(team, options, *more):
        if options.rules.label == "classic-3":
            raise KeyboardInterrupt
        return trials(team, options, *more)

    monkeypatch.setattr(check_strategy, "_trials", interrupted)
    outcome = command("strategies", "check", "greedy", "--games", 4, "--json")
    assert outcome.code == 130 and "classic-2 (2 of " in outcome.err
    assert outcome.json["partial"] and [row["rules"] for row in outcome.json["rows"]] == [
        "classic",
        "classic-2",
    ]


def test_an_illegal_move_is_reported_even_if_it_is_only_tried_on_a_copy(write):
    path = write("thrower.py", "def discard(view, params):\n    return 14  # A red three.\n")
    real = matchup("greedy", "greedy")
    tried = matchup(path, "greedy")
    with pytest.raises(StrategyFailure, match=r"(?s)illegal move.*Rule: .*thrower\.py"):
        share_of_changed_deals(real, tried, 1)
