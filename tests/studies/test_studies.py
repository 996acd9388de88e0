import re
import shutil

import pytest

import simcore
from tests.support import ROOT, timeless

PAIR = '[[experiment]]\ncommand = "compare"\nfirst = "greedy"\nsecond = "random"\n'


@pytest.mark.parametrize("name", [path.name for path in (ROOT / "examples" / "studies").glob("[!t]*.toml")])
def test_the_examples(command, tmp_path, name):
    study, out = shutil.copytree(ROOT / "examples", tmp_path / "x") / "studies" / name, tmp_path / "out"
    outcome = command("run", study, "--games", 1000, "--out", out, "--json")
    assert outcome.code == 0, outcome.err
    links = re.findall(r'href="([^"]*)', (out / "report.html").read_text("utf-8"))
    assert len(links) == len(outcome.json["experiments"]) and all((out / link).is_file() for link in links)
    assert simcore.load_run(out).result.to_json() == outcome.json


def test_a_shared_matchup_is_played_once_and_a_dry_run_says_so(command, write, played, tmp_path):
    write("night/rules/short.toml", "target = 2000")
    text = f"""[defaults]\nrules = "rules/short.toml"\nseed = 3\n
[[experiment]]\nname = "All"\ncommand = "tournament"\nstrategies = ["greedy", "random", "meld-early"]\ngames = 900
{PAIR}games = 700\n{PAIR}games = 1300"""
    study = write("night/study.toml", text)
    dry = command("run", study, "--dry-run", "--out", tmp_path / "out", "--json").json
    assert dry["to_play"] == 3 * 900 + 400 and dry["seconds"] > 0 and not (tmp_path / "out").exists()
    played.take()
    results = simcore.run_study(study, out=tmp_path / "out").results
    assert played.take() == dry["to_play"]
    assert list(results) == ["All", "compare-greedy-random", "compare-greedy-random-2"]
    alone = simcore.compare("greedy", "random", set={"target": 2000}, seed=3, games=700)
    assert results["compare-greedy-random"].margin == alone.margin
    assert command("run", study, "--dry-run", "--out", tmp_path / "out", "--json").json["to_play"] == 0
    write("night/study.toml", text.replace("seed = 3", "seed = 4"))
    assert "seed ('3' there, '4' here)" in command("run", study, "--out", tmp_path / "out").err


def test_one_failure_stops_no_other_experiment_and_can_be_mended(command, write, played, tmp_path):
    write("mine.py", "def discard(view, params):\n    return 99")
    study = write("study.toml", f"games = 40\n{PAIR.replace('greedy', 'mine.py')}{PAIR}")
    outcome = command("run", study, "--out", tmp_path / "out", "--json")
    assert outcome.code == 3 and [one["state"] for one in outcome.json["experiments"]] == [
        "failed",
        "finished",
    ]
    assert "illegal move" in (tmp_path / "out" / "report.html").read_text("utf-8")
    write("mine.py", "BASE = 'meld-early'")
    played.take()
    assert not simcore.run_study(study, out=tmp_path / "out").failures and played.take() == 40


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (PAIR + "gmes = 5", "Did you mean 'games'"),
        (PAIR.replace("random", "randm"), "Did you mean 'random'"),
        (PAIR.replace("random", "typo.py"), "does not compile"),
        (PAIR.replace('second = "random"', ""), "needs second"),
        (PAIR.replace("compare", "compair"), "Did you mean 'compare'"),
        (PAIR + "games = [1, 2]", "games: '[1, 2]' is not a whole number"),
        (PAIR + "games = 5.000", "could be 5000 or 5"),
        (PAIR + 'set = "target=3000"', "in braces"),
        (PAIR + 'until_decided = "perhaps"', "neither true nor false"),
        (f"{PAIR}name = 'A b'\n{PAIR}name = 'a-B'", "share the folder"),
        ('[[experiment]]\ncommand = "tournament"\nstrategies = [club, greedy]', "needs quotes"),
        ('[[experiment]]\ncommand = "tune"\nstrategy = "club"\nprecision = 1', "not a key of tune"),
        ('[[compare]]\nfirst = "club"', "[[experiment]]"),
        (PAIR + "[set]\ntarget = 900", "[experiment.set]"),
        (PAIR + "name = '?'", "no letters"),
        (
            '[[experiment]]\ncommand = "sweep"\nstrategy = "club"\nvalues = {freeze_at = 2020-01-01}',
            "whole number",
        ),
        (PAIR * 500, "limit is 500"),
    ],
    ids=lambda text: text[-25:],
)
def test_the_whole_file_is_checked_before_the_first_game(command, write, played, more, message):
    write("typo.py", "def discard(view, params):\n    return view.hnd.kinds.lowest")
    outcome = command("run", write("study.toml", PAIR + more))
    assert (outcome.code, played.take()) == (2, 0) and message in outcome.err


def test_a_folder_is_not_given_to_another_study_or_experiment(command, write, tmp_path):
    tune = '[[experiment]]\ncommand = "tune"\nstrategy = "hold-pairs"\nsave = "made.toml"\n'
    text, out = (
        f'{tune}{PAIR.replace("greedy", "made.toml")}name = "use"\n{PAIR}name = "other"',
        tmp_path / "out",
    )
    assert command("run", write("a.toml", text), "--games", 20, "--out", out, "--keep-games").code == 0
    assert len(simcore.load_run(out / "use").games()) == 20
    assert (
        command("run", tmp_path / "a.toml", "--games", 20, "--out", out, "--dry-run", "--json").json[
            "to_play"
        ]
        == 0
    )
    changed = command("run", write("a.toml", text.replace("random", "club", 1)), "--games", 20, "--out", out)
    assert changed.code == 2 and "'random' there" in changed.err
    assert "all its experiments" in command("run", write("b.toml", PAIR), "--out", out).err
    shutil.rmtree(out / "other")
    assert "2 of 3 experiments finished" in command("report", out).out


def test_a_study_as_people_save_it(write):
    clean = write(
        "clean/study.toml", f"games = 2000\n{PAIR}start_scores = '0:900'\nset = {{ target = 2000 }}"
    )
    text = "[Defaults]\r\nGames = 2,000\r\n[[Experiment]]\r\ncommand = Compare\r\nfirst = “greedy”\r\n"
    text += "second = random\r\n"
    loose = write(
        "loose/study.toml",
        (text + "start-scores = 0:900\r\n[Experiment.set]\r\nTarget = 2k").encode("utf-16"),
    )
    assert timeless(simcore.run_study(loose).to_json()) == timeless(simcore.run_study(clean).to_json())
