"""Lines are read and said, decide exactly where they fit, and never make a move illegal."""

import random

import pytest
from hypothesis import given, settings

import simcore
from simcore import BadInput
from simcore.discovery.simple_lines import MOST_CLAUSES, simple_line
from simcore.execution.matchup import Terms
from simcore.experiments.framework.runner import on_threads
from simcore.facts.reading import FACTS
from simcore.jit import compiler
from simcore.playbooks.actions import ACTIONS, DECISIONS, DISCARDING
from simcore.playbooks.checking import check_playbook, why_never, why_not_under
from simcore.playbooks.lines import read_line
from simcore.plugins.loading import load_strategy
from tests.facts.test_expressions import conditions
from tests.support import random_rules, rules_of


def turns_of(strategy, against="greedy", games=60, **options):
    turns = simcore.compare(strategy, against, games=games, per_turn=True, **options).per_turn
    return turns[turns["side"] == turns["game"] % 2]


@pytest.mark.parametrize(
    ("typed", "text", "says"),
    [
        (
            "Draw if PILE<5.",
            "draw if pile < 5",
            "Draw, and leave the pile, if the pile has fewer than 5 cards.",
        ),
        ("don't open when wilds_spent=2", "do not open if wilds_spent == 2", None),
        (
            "discard 7 if is_black_three",
            "discard +7 if is_black_three",
            "Score a black three +7.",
        ),
        ("discard \u22123*live", "discard -3 * live", None),
        ("Never take the pile if frozen", "draw if frozen", None),
        ("hold", "hold", "Hold your naturals back."),
    ],
)
def test_a_line_is_read_and_said(typed, text, says):
    assert read_line(typed).text == text and read_line(text) == read_line(typed)
    assert says in (None, read_line(typed).says())


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("drw if pile < 5", "Did you mean 'draw'"),
        ("draw pile < 5", "`if` must stand between"),
        ("draw if", "Nothing follows"),
        ("discard if feeds", "needs its points"),
        ("go out if held > 1", "held has no meaning for `go out`"),
        ("discard +1 if wilds_spent > 0", "no meaning"),
        ("draw if just_took", "no meaning"),
        ("draw if won", "column of the table"),
        ("draw if pile < 3 and pile > 5", "can never fit"),
        ("open if we_opened", "can never fit"),
        ("discard +5 if pile > 3", "same points"),
        ("discard +5 if is_wild and held > 1", "only naturals"),
        ("draw if pile < 9; take if pile < 4", "comes before it"),
    ],
)
def test_a_bad_line_gets_its_cause(lines, words):
    with pytest.raises(BadInput, match=words):
        load_strategy(f"club[{lines}]")


@pytest.mark.parametrize("rules", ["classic", "american-current"])
@pytest.mark.parametrize("strategy", ["club", "random", "expert"])
def test_lines_that_never_fit_leave_the_games_as_they_were(strategy, rules):
    never = "game_lead == 1"
    actions = [
        "draw",
        "play on",
        "do not open",
        "meld wilds",
        "finish",
        "hold",
        "add a wild",
        "ask",
        "do not show",
    ]
    lines = [*(f"{action} if {never}" for action in actions), f"discard +9 if is_wild and {never}"]
    alone, under_lines = (
        simcore.compare(player, "greedy", rules=rules, games=60).signature
        for player in (strategy, f"{strategy}[{'; '.join(lines)}]")
    )
    assert alone == under_lines


@settings(max_examples=40)
@given(conditions(["pile", "hand", "their_melds", "wilds"], ["frozen_for_them", "we_opened"]))
def test_a_line_decides_exactly_where_its_condition_holds(condition):
    if not why_never(read_line(f"draw if {condition}")):
        turns = turns_of(f"plain[draw if {condition}]", games=10).query("could_take and stock > 0")
        assert (turns["took"] == ~turns.eval(condition, engine="python")).all()


def test_the_first_line_that_fits_decides():
    turns = turns_of("club[take if pile >= 8; draw if pile >= 3; take]").query("could_take and stock > 0")
    assert (turns["took"] == ((turns["pile"] >= 8) | (turns["pile"] < 3))).all()


def test_each_action_does_what_it_says():
    def in_turns(lines, strategy="plain", **options):
        return turns_of(f"{strategy}[{lines}]", **options)

    assert not in_turns("do not open").query("opened and not took and not went_out").size
    eager = in_turns("open; go out", "club")
    assert (eager["opened"] == eager["could_open"]).all() and (
        eager["went_out"] == eager["could_go_out"]
    ).all()
    patient = in_turns("play on if stock > 20").query("could_go_out and stock > 25")
    assert len(patient) and not patient["went_out"].any()
    holding, laying = (in_turns(lines).query("we_opened") for lines in ("hold", "lay"))
    assert holding["hand"].mean() > laying["hand"].mean() + 2
    assert in_turns("do not finish")["our_canastas"].mean() < 0.7 * turns_of("plain")["our_canastas"].mean()
    assert in_turns("add a wild")["wilds"].mean() < 0.8 * turns_of("plain")["wilds"].mean()
    assert (
        in_turns("meld a pair with a wild")["our_melds"].mean() > turns_of("plain")["our_melds"].mean() + 0.3
    )
    kept = in_turns("keep a pair")
    assert kept["pairs"].mean() > turns_of("plain")["pairs"].mean() + 0.4
    with_wilds = in_turns("meld wilds if wilds >= 3", rules="american")
    assert (
        with_wilds["our_wild_meld"].any() and not turns_of("plain", rules="american")["our_wild_meld"].any()
    )


@pytest.mark.parametrize("strategy", ["plain", "club", "expert"])
def test_discard_points_add_up_and_bind_any_strategy(strategy):
    turns = turns_of(f"{strategy}[discard +2 if is_ace; discard +3 if is_seven; discard -2 if is_seven]")
    plain_turns = turns.query("not took and not we_opened and not opened")
    assert (plain_turns.query("aces > 0")["discard"] == "A").all()
    assert set(plain_turns.query("aces == 0 and sevens > 0")["discard"]) <= {"7", "A"}


def random_line(rng):
    action = rng.choice([*ACTIONS, "discard", "discard"])
    decision, _ = ACTIONS[action]
    facts = [fact for fact in FACTS.values() if fact.about in DECISIONS[decision].about]
    clauses = [
        f"{rng.choice(['', 'not '])}{fact.name}"
        if fact.is_flag
        else f"{fact.name} {rng.choice('<>')} {rng.randint(1, 6)}"
        for fact in rng.sample(facts, rng.randint(1, 2))
    ]
    points = f" {rng.randint(-9, 9):+}" if decision == DISCARDING else ""
    return read_line(f"{action}{points} if {rng.choice([' and ', ' or ']).join(clauses)}")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(6))
def test_no_lines_make_a_move_illegal_under_any_rules(seed):
    rng = random.Random(seed)
    for _ in range(25):
        base = load_strategy(rng.choice(["plain", "club", "random", "greedy"]))
        first, second = (
            base.with_lines([random_line(rng) for _ in range(rng.randint(1, 30))]) for _ in range(2)
        )
        (sums,) = on_threads(1).play([Terms(random_rules(rng), seed).matchup(first, second)], range(15))
        assert sums.total("rotations") == 15


def test_an_edit_compiles_nothing():
    simcore.compare("club[draw if pile < 4]", "greedy", games=4)
    simcore.odds("took", strategy="club", games=4)
    loaded = set(compiler._addresses)
    simcore.compare("club[hold if live + stock > 30; discard -2 * in_pile]", "greedy", games=4)
    simcore.odds("hand * wilds", when="feeds", by="discard", strategy="club", games=4)
    assert set(compiler._addresses) == loaded


FILE = """
    strategy = "club"
    playbook = ["draw if pile < small and held < 2", "discard -10 if feeds"]

    [params]
    small = { value = 5, low = 1, high = 12 }
    freeze_at = 9
"""


def test_a_file_is_a_strategy_whose_numbers_can_be_swept_and_tuned(write, tmp_path):
    file = write("mine.toml", FILE)
    by_hand = "club[draw if pile < 7 and held < 2; discard -10 if feeds]:freeze_at=9"
    assert simcore.compare(f"{file}:small=7", by_hand, games=40).same_play
    assert simcore.sweep(file, {"small": [1, 12]}, against="greedy", games=200).rows["value"].nunique() == 2
    tuning = simcore.tune(file, params="small", games=1000, save=tmp_path / "tuned.toml")
    saved = (tmp_path / "tuned.toml").read_text()
    for edited in (saved + "# Mine.\n", saved.replace("freeze_at = 9", "freeze_at = 8")):
        with pytest.raises(BadInput, match="edited since"):
            simcore.tune(file, params="small", games=1000, save=write("edited.toml", edited))
    assert (
        1 <= tuning.params["small"] <= 12
        and len(load_strategy(tmp_path / "tuned.toml").lines(rules_of())) == 2
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (FILE.replace("small and", "smal and"), "Did you mean 'small'"),
        (FILE + "    unused = 3\n", "no line uses it"),
        (FILE + "    pile = 3\n", "is a fact"),
        ("playbook = 3", "list of lines"),
        ("playbook = [" + '"discard +1 if feeds",' * 101 + "]", "limit is 100"),
    ],
)
def test_a_bad_file_gets_its_cause(text, words, write):
    with pytest.raises(BadInput, match=words):
        load_strategy(write("mine.toml", text))


def test_a_line_that_these_rules_rule_out_is_pointed_out():
    result = simcore.compare("club[meld wilds]", "greedy", games=4)
    assert "there is no meld of wilds" in result.setup["notes"][0]
    assert "notes" not in simcore.compare("club[meld wilds]", "greedy", rules="american", games=4).setup


def test_a_tip_in_words_is_measured_against_the_strategy_without_it():
    (row,) = simcore.tips("Draw if pile<30", strategy="club", against="greedy", games=400).rows.itertuples()
    with_it, without = (
        simcore.compare(one, "greedy", games=400) for one in ("club[draw if pile < 30]", "club")
    )
    assert row.effect == pytest.approx(with_it.win_rate.value - without.win_rate.value)
    assert (row.tip, row.verdict) == ("draw if pile < 30", "hurts") and row.fired_rate > 0.5
    assert row.says == "Draw, and leave the pile, if the pile has fewer than 30 cards."


@pytest.mark.parametrize("size", [10, 20])
@pytest.mark.parametrize("preset", ["classic", "classic-2", "bga", "icelandic", "american-current"])
def test_each_shipped_playbook_is_short_and_sound_and_beats_club(preset, size):
    texts = load_strategy("playbook").plugin.playbooks[preset][size]
    lines = [read_line(text) for text in texts]
    check_playbook(lines)
    assert 0 < len(lines) <= size and load_strategy(f"playbook:size={size}").lines(rules_of(preset)) == lines
    for line in lines:
        assert len(line.clauses) <= MOST_CLAUSES and simple_line(line).text == line.text
        assert not why_not_under(line, rules_of(preset).options)
    assert simcore.compare(f"playbook:size={size}", "club", rules=preset, games=2000).verdict == "first"
