"""Strategy files in ordinary Python, with `choose` or `play`."""

import runpy
import shutil
import sys

import numpy as np
import pytest

import simcore
from tests import oracle
from tests.support import ROOT

SHORT = {"max_deals": 2}
# It depends on the whole observation, so two ways of playing agree only if they show it the same.
CHOOSER = """
import numpy as np
def choose(observation, action_mask):
    key = (observation.astype(np.int64) * np.arange(observation.shape[1])).sum(axis=1, keepdims=True)
    return np.where(action_mask, (key + 1) * np.arange(1, 57) ** 3 % 1009, -1).argmax(axis=1)
"""
PLAYER = """
import simcore
def play(position):
    return simcore.move(position, "greedy")
"""


@pytest.mark.parametrize("rules", ["classic-3", "american", "hand-and-foot"])
def test_choose_plays_the_same_games_many_at_once_as_one_at_a_time(rules, write):
    chooser = write("chooser.py", CHOOSER)
    team = chooser if rules == "classic-3" else f"{chooser}+expert"
    games = simcore.compare(team, "club", rules=rules, set=SHORT, games=6, per_game=True).per_game
    records = list(simcore.replay(team, "club", "0-5", rules=rules, set=SHORT))
    assert all(oracle.judge_record(record) == {"legal": True} for record in records)
    scores = [record["scores"][record["game"] % len(record["scores"])] for record in records]
    assert games["first_total"].tolist() == scores


def test_choose_is_asked_about_many_games_at_once(write, capsys):
    counter = write("counter.py", CHOOSER.replace("    key =", "    print(len(observation))\n    key ="))
    simcore.compare(counter, "greedy", games=240, set={"max_deals": 1})
    assert max(map(int, capsys.readouterr().out.split())) > 200


def test_they_play_in_a_tournament_and_as_compiled_strategies_do(write):
    chooser, player = write("chooser.py", CHOOSER), write("player.py", PLAYER)
    assert len(simcore.tournament(chooser, player, "club", games=4, set={"max_deals": 1}).ratings) == 3
    mine, built_in = (simcore.compare(one, "club", games=4, set=SHORT) for one in (player, "greedy"))
    assert (mine.win_rate, mine.margin) == (built_in.win_rate, built_in.margin)


@pytest.mark.slow
def test_leaks_finds_in_play_what_it_finds_in_the_strategy_behind_it(write):
    mine, built_in = (
        simcore.leaks(one, games=6, set=SHORT) for one in (write("player.py", PLAYER), "greedy")
    )
    # When the helper has laid the cards, `play` cannot be asked for a discard alone, as a compiled strategy can.
    gains = [
        result.rows.set_index("kind")["gain"][["pile", "discard"]].tolist() for result in (mine, built_in)
    ]
    assert (mine.win_rate, gains[0]) == (built_in.win_rate, gains[1])
    assert len(simcore.leaks(write("chooser.py", CHOOSER), games=20, set=SHORT).rows) == 5


@pytest.mark.parametrize("source", [CHOOSER, PLAYER])
def test_they_take_a_seat_in_an_environment_and_in_the_interpreter(source, write):
    mine, terms = write("mine.py", source), {"set": {"max_deals": 1}}
    (expected,) = simcore.replay("greedy", mine, **terms)
    env = simcore.BatchEnv(3, seats=[None, mine, None, mine], **terms)
    step = env.reset()
    while not step.done[0]:
        assert not (step.seat % 2).any()
        step = env.step(env.suggest("greedy"))
    assert env.record(0)["deals"] == expected["deals"]
    with simcore.uncompiled():
        assert list(simcore.replay("greedy", mine, **terms)) == [expected]


def test_a_file_with_a_compiled_decision_may_still_call_a_helper_choose(write):
    mine = write(
        "mine.py",
        """
        from simcore.api import discards
        def choose(allowed, view):
            return allowed.lowest
        def discard(view, params):
            return choose(discards(view), view)
        """,
    )
    assert simcore.compare(mine, "greedy", games=2).games == 2


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def choose(observation): ...", "def choose(observation, action_mask)"),
        ("play = 3", "def play(position)"),
        ("def choose(a, b): ...\ndef play(a): ...", "both choose and play"),
        ("def play(a): ...\nDATA_FILES = ['model.npz']", "model.npz', which cannot be read"),
        ("def play(a): ...\nDATA_FILES = [3]", "a list of paths"),
        (
            "from simcore.api import Param\nclass Params:\n  x = Param(1, 0, 2, 'X.')\ndef play(a): ...",
            "Params",
        ),
    ],
)
def test_a_faulty_file_is_refused(source, words, write, command):
    outcome = command("compare", write("mine.py", source), "greedy")
    assert outcome.code == 2 and words in outcome.err


def test_a_cluster_is_refused(write, command):
    outcome = command("compare", write("mine.py", PLAYER), "greedy", "--cluster", "127.0.0.1:1")
    assert outcome.code == 2 and "Leave out --cluster" in outcome.err


def choosing(result):
    return f"import numpy as np\ndef choose(observation, mask):\n    return {result}\n"


def playing(before_draw, after_draw="{}"):
    return f"def play(position):\n    return {after_draw} if position['drawn'] else {before_draw}\n"


@pytest.mark.parametrize("words_of_command", [["compare", "--games", "20"], ["replay"]])
@pytest.mark.parametrize(
    ("source", "words"),
    [
        (choosing("np.full(len(mask), 54)"), "action 54 (yes), which the mask forbids"),
        (choosing("mask"), ", 56). Give one whole number for each of"),
        (choosing("mask.argmax(axis=1) * 1.0"), "an array of float64"),
        (choosing("None"), "not an array"),
        (choosing("1 / 0"), "ZeroDivisionError"),
        (choosing("exit(4)"), "SystemExit"),
        (playing("1 / 0", "1 / 0"), "line 2"),
        (playing("None", "None"), "Expected an answer as an object"),
        (playing("{'draw': True}", "{'draw': True}"), "already drawn"),
        (playing("{'draw': True}", "{'yes': True}"), "no question"),
        (playing("{'draw': True}", "{'discrad': 'K'}"), "Did you mean 'discard'"),
        (playing("{'draw': True}", "{'discard': '3r'}"), "made an illegal move"),
        (playing("{'draw': True}", "{'meld': ['KQJ']}"), "bad answer"),
        (playing("{'draw': True}", "{'special': True}"), "special hand"),
    ],
)
def test_a_failure_names_the_game_and_the_cause(source, words, words_of_command, write, command):
    name, *options = words_of_command
    outcome = command(name, write("mine.py", source), "greedy", *options)
    assert outcome.code == 3 and words in outcome.err
    assert "mine.py" in outcome.err and ", deal 1, seat " in outcome.err and "Traceback" not in outcome.err


def test_the_game_in_which_choose_raises_is_found_among_the_many(write):
    # The first column is the number of fours in the hand.
    picky = write(
        "picky.py", CHOOSER.replace("    key =", "    assert (observation[:, 0] < 5).all()\n    key =")
    )
    with pytest.raises(simcore.StrategyFailure) as in_many:
        simcore.compare(picky, "greedy", games=240)
    game = int(str(in_many.value).rpartition("--game ")[2])
    with pytest.raises(simcore.StrategyFailure) as alone:
        list(simcore.replay(picky, "greedy", game))
    assert game > 0 and str(alone.value) == str(in_many.value)


def test_games_that_were_saved_outlast_a_failure(write, tmp_path, monkeypatch, played):
    failing = "    calls.append(len(observation))\n    assert sum(calls) < int(os.environ['ROWS'])\n    key ="
    mine = write("mine.py", "import os\ncalls = []\n" + CHOOSER.replace("    key =", failing))
    terms = {"games": 960, "set": {"max_deals": 1}}
    monkeypatch.setenv("ROWS", "25000")
    with pytest.raises(simcore.StrategyFailure):
        simcore.compare(mine, "greedy", out=tmp_path / "run", **terms)
    before = played.take()
    monkeypatch.setenv("ROWS", "1000000000")
    resumed = simcore.compare(mine, "greedy", out=tmp_path / "run", **terms)
    assert 0 < before == 960 - played.take()
    assert resumed.margin == simcore.compare(mine, "greedy", **terms).margin


@pytest.mark.parametrize(
    "reads",
    ["DATA_FILES = ['model.npy']", "import os, numpy\nnumpy.load(os.path.dirname(__file__) + '/model.npy')"],
)
def test_a_saved_run_notices_when_a_data_file_changes(reads, write, tmp_path, played):
    mine, terms = write("mine.py", f"{reads}\n{CHOOSER}"), {"games": 2, "set": SHORT, "out": tmp_path / "run"}
    np.save(tmp_path / "model.npy", [1])
    for expected in (2, 0):
        simcore.compare(mine, "greedy", **terms)
        assert played.take() == expected
    np.save(tmp_path / "model.npy", [2])
    with pytest.raises(simcore.BadInput, match="--out"):
        simcore.compare(mine, "greedy", **terms)


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("import sys; input(); sys.exit(7)", "ended without an answer. Its exit code was 7"),
        ("import time; input(); time.sleep(60)", "did not answer within 1 seconds"),
        ("input(); print('hello')", "answered 'hello', which is not JSON"),
        ("input(); print('[]')", "Expected an answer as an object"),
        ('input(); print(\'{"error": "no idea"}\')', "answered with an error: no idea"),
    ],
)
def test_an_outside_program_that_fails_is_reported(program, words, write, command):
    source = (ROOT / "examples" / "outside_program.py").read_text()
    source += f"\nCOMMAND = {[sys.executable, '-c', program]!r}\nSECONDS_TO_START = {1 if 'sleep' in program else 60}\n"
    outcome = command("compare", write("bridge.py", source), "greedy")
    assert outcome.code == 3 and words in outcome.err and "game 0, deal 1, seat 0" in outcome.err


@pytest.mark.slow
def test_the_imitator_learns_something(tmp_path):
    script = shutil.copy(ROOT / "examples" / "imitator.py", tmp_path)
    runpy.run_path(script)["learn"](steps=400)
    assert simcore.compare(script, "random", games=240).win_rate.low > 0.6
