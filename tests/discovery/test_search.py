"""The parts of the search for a playbook, and the command as a whole."""

import tomllib

import numpy as np
import pytest

import simcore
from simcore.discovery.lessons import lessons_from, usable_facts
from simcore.discovery.mining import Miner
from simcore.discovery.simple_lines import simple_line
from simcore.experiments.playbook import finding
from simcore.observers.choices import Sampling, choices_met
from simcore.playbooks.actions import DECISIONS, DISCARDING, PILE
from simcore.playbooks.lines import read_line
from simcore.plugins.loading import load_strategy
from tests.support import matchup, timeless


def test_mining_finds_a_planted_condition():
    rng = np.random.default_rng(0)
    facts = {
        name: rng.integers(0, 30, 20_000).astype(np.int16) for name in ("pile", "stock", "hand", "next_hand")
    }
    facts["frozen"] = rng.integers(0, 2, 20_000).astype(np.int16)
    planted = (facts["pile"] < 12) & (facts["hand"] >= 5) & (facts["frozen"] == 0)
    found = Miner(facts).best_conditions(np.where(planted, 1.0, -0.5) + rng.normal(size=20_000), 3)
    assert {"pile < 12", "hand >= 5", "not frozen"} in [{clause.text for clause in one} for one in found]


@pytest.mark.parametrize("rules", ["classic", "american-current"])
def test_lessons_take_the_lines_to_choose_as_the_compiled_player_does(rules):
    """Values are relative to the move that was made, so the lines that made it must be worth 0 in nearly every row."""
    match = matchup("plain", "club", rules)
    lines = load_strategy("playbook").lines(match.rules)
    sampling = Sampling(dict.fromkeys(DECISIONS, 5000))
    met = choices_met(lines, load_strategy("expert"), sampling, match, range(40))
    assert {PILE, DISCARDING} <= met.keys()
    for decision, choices in met.items():
        own = [simple_line(line) for line in lines if line.decision == decision]
        values = lessons_from(decision, choices, usable_facts(True)).values(own)
        assert np.mean(values != 0) <= (0 if decision in (PILE, DISCARDING) else 0.02), decision


@pytest.mark.slow
def test_a_search_mends_a_planted_fault(monkeypatch):
    starting_lines = finding.starting_lines
    fault = simple_line(read_line("draw if pile >= 8"))
    monkeypatch.setattr(finding, "starting_lines", lambda *given: [fault, *starting_lines(*given)[1:]])
    found = simcore.playbook(size=10, games=200_000)
    assert found.improved and found.gain.low > 0.1 and fault.text not in set(found.lines["line"])


def test_the_command_keeps_to_its_options_and_repeats_itself(command, tmp_path):
    file = tmp_path / "ours.toml"
    words = (
        "playbook",
        "--rules",
        "classic-3:target=2000",
        "--size",
        6,
        "--no-counting",
        "--games",
        6000,
        "--json",
    )
    found = command(*words, "--save", file, "--out", tmp_path / "run").json
    lines = [read_line(row["line"]) for row in found["lines"]]
    assert 0 < len(lines) <= 6 and not any(line.needs_memory or len(line.clauses) > 3 for line in lines)
    assert [row["says"] for row in found["lines"]] == [line.says() for line in lines]
    assert tomllib.loads(file.read_text())["playbook"] == [line.text for line in lines]
    assert list(found["win_rates"]) == ["greedy", "club", "expert"] and found["par"] == 1 / 3
    assert timeless(command(*words, "--jobs", 1).json) == timeless(found)
    assert timeless(command(*words, "--out", tmp_path / "run").json) == timeless(found)
    assert command("report", tmp_path / "run", "--json").json["lines"] == found["lines"]

    file.write_text(file.read_text().replace("playbook = [", 'playbook = ["hold if stock > 70",'))
    edited = file.read_text()
    assert command(*words, "--save", file).code == 2 and file.read_text() == edited


def test_a_study_plays_with_the_playbook_that_it_finds(write):
    study = """
        games = 2000
        [[experiment]]
        command = "playbook"
        size = 4
        save = "ours.toml"
        [[experiment]]
        name = "use"
        command = "odds"
        expression = "took"
        by = "frozen"
        strategy = "ours.toml[discard +1 if is_ace]+club"
    """
    result = simcore.run_study(write("study.toml", study))
    assert not result.failures and len(result.results["use"].rows) == 2
    assert result.plot().axes and "A playbook of" in result._repr_html_()
