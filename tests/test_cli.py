import os
import subprocess
import sys

import click
import pytest

import cli
import simcore
from simcore.inputs.parsing import whole_number
from tests.support import PROGRAM, ROOT

PLAY_KEYS = {
    *("deals_per_game", "turns_per_deal", "pile_takes_per_deal", "go_out_rate", "concealed_rate"),
    *("canastas_per_deal", "natural_canastas_per_deal", "points_per_side_per_deal", "capped_games"),
}


def test_the_json_of_compare(command):
    result = command("compare", "greedy", "random", "--games", 101, "--json").json
    assert (result["games"], result["verdict"]) == (102, "first")
    assert set(result["win_rate"]) == set(result["margin"]) == {"value", "low", "high"}
    assert set(result["play"]) == PLAY_KEYS and set(result["timing"]) == {"play_seconds", "games_per_second"}


@pytest.mark.parametrize("text", ["200000", "200_000", "200,000", "2e5", "200k", "0.2M"])
def test_counts(text):
    assert whole_number(text) == 200_000


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("gredy greedy", "Did you mean 'greedy'"),
        ("greedy hold-pairs:pair_kept=1", "Did you mean 'pairs_kept'"),
        ("greedy hold-pairs:pairs_kept=12", "from 0 to 11"),
        ("greedy hold-pairs:freeze_at=nevr", "Did you mean 'never'"),
        ("greedy hold-pairs:pairs_kept", "like freeze_at=10"),
        ("greedy:x=1 greedy", "has no parameters"),
        ("greedy+greedy+greedy greedy", "has 2 seats"),
        ("greedy+ greedy", "not a strategy"),
        ("missing.py greedy", "no file 'missing.py'"),
        ("greedy greedy --rules amercan", "Did you mean 'american'"),
        ("greedy greedy --rules samba", "does not cover Samba"),
        ("greedy greedy --rules missing.toml", "no file 'missing.toml'"),
        ("greedy greedy --set traget=1", "Did you mean 'target'"),
        ("club:target=900 greedy", "is a rule, not a parameter"),
        ("examples/rules/far-out.toml greedy", "holds rules, not a strategy"),
        ("greedy greedy --rules examples/studies/freezing.toml", "holds a study"),
        ("greedy greedy --rules tests/data/tuned-format-1.toml", "holds a strategy"),
        ("greedy greedy --set target", "like target=3000"),
        ("greedy greedy --games 0", "--games must be from 1"),
        ("greedy greedy --games 1e13", "--games must be from 1"),
        ("greedy greedy --games 1.5", "not a whole number"),
        ("greedy greedy --jobs 0", "--jobs must be"),
        ("greedy greedy --seed x", "--seed"),
        ("greedy greedy --start-scores 100", "like 0:3000"),
        ("greedy greedy --start-scores 500,300:0", "one score of 500300, or two scores of 500 and 300"),
        ("greedy greedy --set three_scores=100,300,500,1,200", "1200 or 1, 200"),
        ("greedy greedy --rules classic:hand_sze=15", "Did you mean 'hand_size'"),
        ("greedy greedy --gmes 5", "--games"),
        ("greedy greedy --games 1e12 --out README.md/run", "cannot be written"),
        ("greedy greedy --games 1e12 --out README.md", "is a file"),
    ],
)
def test_bad_input_is_refused_before_any_play(command, monkeypatch, words, message):
    monkeypatch.chdir(ROOT)
    outcome = command("compare", *words.split(), "--json")
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_slips_that_are_easy_to_make(command, tmp_path):
    assert "give --game" in command("replay", "greedy", "greedy", "--games", 7).err
    assert "rename it" in command("strategies", "new", tmp_path / "random.py").err
    assert len(simcore.tournament(["greedy", "random"], games=2).ratings) == 2
    with pytest.raises(simcore.BadInput, match="should be settings in braces"):
        simcore.compare("greedy", "greedy", set="target=3000")
    with pytest.raises(simcore.BadInput, match="should be settings in braces"):
        simcore.sweep("club", "freeze_at=2,4")


def single_value_options(group, words=()):
    for name, one in group.commands.items():
        if isinstance(one, click.Group):
            yield from single_value_options(one, (*words, name))
        for option in one.params:
            if isinstance(option, click.Option) and not option.multiple and not option.is_flag:
                yield (*words, name), option.opts[0]


def test_no_option_drops_a_value_in_silence(command):
    options = list(single_value_options(cli.canasta_sim))
    assert (("variants",), "--strategy") in options
    for words, option in options:
        outcome = command(*words, f"{option}=1", f"{option}=2")
        assert outcome.code == 2 and "is given 2 times" in outcome.err, (words, option)


def test_a_misspelt_command(command):
    outcome = command("compar")
    assert outcome.code == 2 and "Did you mean 'compare'" in outcome.err


def test_help_imports_nothing_heavy():
    program = (
        "import sys, cli; cli.run(['--help']); sys.exit(len({'numpy', 'pandas', 'rich'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0


def test_an_answer_with_no_page_does_not_load_the_plotting_library():
    program = (
        "import sys, cli; code = cli.run(['compare', 'greedy', 'greedy', '--games', '2']);"
        "sys.exit(code or 'matplotlib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0


def test_print_works_uncompiled_and_stays_out_of_the_json(write):
    talker = write("talker.py", "def ask(view, params):\n    print('holding', view.hand)\n    return False")
    words = [*PROGRAM, "compare", talker, "greedy", "--games", "2", "--json"]
    for flags, env in ((["--no-compile"], {}), ([], {"NUMBA_DISABLE_JIT": "1"})):
        done = subprocess.run(words + flags, env=os.environ | env, capture_output=True, text=True, check=True)
        assert done.stdout.startswith("{") and "holding" in done.stderr
