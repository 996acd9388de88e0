"""A request refuses what cannot be used, and gives each interface the same arguments."""

import inspect
import re

import pytest

import cli
import simcore
from simcore.experiments.requests import EXPERIMENTS, CompareRequest
from simcore.messages.fields import fields_named


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("sweep club discard_low=0..4:0.000000001", "4,000,000,001 matchups"),
        ("sweep club out_lead=1..200 permit_below=1..100", "20,000 matchups"),
        ("tournament " + "greedy " * 150, "11,175 matchups"),
        ("sweep club freeze_at=9..2", "upward"),
        ("sweep club freeze_at=1..99", "from 1 to 40"),
        ("sweep club freze_at=1", "Did you mean 'freeze_at'"),
        ("sweep club freeze_at=", "needs values"),
        ("tournament club", "two or more"),
        ("tournament club greedy --start-scores 0:100", "level start"),
        ("variants classic", "two or more"),
        ("variants classic bga --strategy greedy --retune", "has none"),
        ("tips open-erly", "Did you mean 'open-early'"),
        ("tips open-early --strategy meld-early", "not a parameter of meld-early"),
        ("tips --strategy greedy", "has no parameters for"),
        ("compare club greedy --precision 0", "percentage points"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_input(command, words, message):
    outcome = command(*words.split())
    assert outcome.code == 2 and message in outcome.err


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_python_and_the_command_line_take_the_same_arguments(name):
    in_python = set(inspect.signature(getattr(simcore, name)).parameters) - {"per_game", "keys"}
    on_command_line = {parameter.name for parameter in cli.canasta_sim.commands[name].params}
    assert in_python <= on_command_line
    assert on_command_line - in_python - {"facts"} == {"as_json", "no_compile"} or name == "advise"


def test_python_refuses_an_option_that_the_command_does_not_take():
    with pytest.raises(TypeError, match="until_decided"):
        simcore.tune("club", until_decided=True)


def test_each_interface_names_a_field_in_its_own_words():
    with pytest.raises(simcore.BadInput, match=r"^--games must be from 1 to"):
        CompareRequest.read({"first": "club", "second": "club", "games": 0})
    with fields_named({"games": "The games"}), pytest.raises(simcore.BadInput, match=r"^The games must be"):
        CompareRequest.read({"first": "club", "second": "club", "games": 0})


def test_the_help_lists_every_command_under_its_users(command):
    listed = command("--help").out
    assert re.findall(r"^For .*:", listed, re.M)[0] == "For players and teachers:"
    assert set(re.findall(r"^  ([a-z]+)  ", listed, re.M)) == set(cli.canasta_sim.commands)
