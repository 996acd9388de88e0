"""Mistakes in a plug-in that compiled code would hide."""

import math
import re
import textwrap

import pytest

import simcore
from simcore.analysis.shadowing import share_of_changed_deals
from simcore.errors import StrategyFailure
from simcore.experiments import check_strategy
from simcore.experiments.replay import read_matchup
from simcore.jit import compiler
from simcore.jit.toolchain import toolchain_digest
from simcore.plugins import revisions
from simcore.plugins.loading import installed, load_strategy
from simcore.plugins.unassigned import unassigned_reads
from tests.support import ROOT, interrupt, start_command

STUCK = "def discard(view, params):\n    while view.random_below(9) < 10:\n        pass\n    return 0"


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("if a:\n    b = 1\nreturn b", [("b", 4)]),
        ("for b in a:\n    c = b\nreturn a, c", [("c", 4)]),
        ("while a:\n    b += 1", [("b", 3)]),
        ("if a:\n    b = 1\nelse:\n    return 0\nreturn b", []),
        ("while True:\n    b = a\n    if b:\n        break\nreturn [b + c for c in a]", []),
    ],
)
def test_reads_of_unassigned_variables_are_found(body, found):
    code = compile(f"def f(a):\n{textwrap.indent(body, '    ')}", "mine.py", "exec")
    assert list(unassigned_reads(code)) == found


def test_the_warning_names_the_line_and_no_built_in_draws_one(command, write):
    mine = write("mine.py", "def ask(view, params):\n    if view.took:\n        asks = True\n    return asks")
    assert re.search(
        r"line 4:\s+return asks\s+'asks' is not assigned", command("strategies", "show", mine).err
    )
    for file in revisions.built_in_files():
        assert list(unassigned_reads(compile((revisions.FOLDER / file).read_bytes(), file, "exec"))) == []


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
    real = read_matchup("greedy", "greedy", "classic", None, 0, None)
    tried = read_matchup(path, "greedy", "classic", None, 0, None)
    with pytest.raises(StrategyFailure, match=r"(?s)illegal move.*Rule: .*thrower\.py"):
        share_of_changed_deals(real, tried, 1)
