"""Every command gives an answer under rule sets that are legal but that nobody would think of."""

import random

import pytest
import tomli_w

from simcore.rules.options import GAME_NAMES
from tests.support import random_rules

QUICK = [
    "rules show RULES",
    "rules diff classic RULES",
    "compare club greedy --games 12 --rules RULES --out compare",
    "strategies show club --rules RULES",
    "score --hands 45A --rules RULES",
    "check --hand KK45 --discard 4 --rules RULES",
]
SLOWER = [
    "replay club greedy --rules RULES --out replay",
    "sweep club freeze_at=4,never --against greedy --games 12 --rules RULES",
    "tournament club greedy random --games 12 --rules RULES",
    "variants classic RULES --games 12 --strategy club --each-change",
    "variants classic RULES --games 12 --time-limit 45",
    "tips count-cards --strategy club --against greedy --games 12 --rules RULES",
    "tune hold-pairs --games 1500 --rules RULES",
    "leaks greedy --games 12 --rules RULES",
    "advise --hand KK4589JQ --drawn --strategy club --rollouts 4 --rules RULES",
]


def run_all(command, lines, text):
    with open("rules.toml", "w", encoding="utf-8") as file:
        file.write(text)
    for line in lines:
        outcome = command(*line.replace("RULES", "rules.toml").split())
        assert outcome.code == 0, (line, text, outcome.err)


def rule_file(seed, game):
    rules = random_rules(random.Random(seed), game)
    return tomli_w.dumps({"base": rules.preset, **rules.changes})


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_opening_minimums_by_deal(command):
    run_all(command, QUICK + SLOWER, 'opening_by = "deal"\nopening_minimums = [50, 90, 120]\nmax_deals = 4')


@pytest.mark.parametrize("game", GAME_NAMES)
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_every_command(command, seed, game):
    run_all(command, SLOWER, rule_file(seed, game))


@pytest.mark.parametrize("game", GAME_NAMES)
@pytest.mark.parametrize("seed", range(40))
def test_the_commands_that_describe_the_rules(command, seed, game):
    run_all(
        command,
        [line.removesuffix(" --out compare") for line in QUICK] if seed > 2 else QUICK,
        rule_file(seed, game),
    )
