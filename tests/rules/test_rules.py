import pytest

from simcore import BadInput
from simcore.rules.loading import RulesWarning, load_rules, nearest_preset
from simcore.rules.options import (
    CANASTA,
    GAME_NAMES,
    HAND_AND_FOOT,
    allowed_values,
    options_of,
    without_effect,
)
from simcore.rules.sheet import rule_sheet
from tests import oracle
from tests.manual.tables import rule_options_page
from tests.support import PRESETS, ROOT, rules_of

# What must be set before a change to an option is allowed, or has any effect.
_BY_SCORE = {"opening_by": "score", "opening_minimums": [50, 90], "opening_steps": [3000]}
NEEDED_BY = {
    (CANASTA, "threes"): {"upcard": "none"},
    (HAND_AND_FOOT, "opening_by"): _BY_SCORE,
    (HAND_AND_FOOT, "opening_steps"): _BY_SCORE,
    (HAND_AND_FOOT, "take_with_wild"): {"frozen": "classic"},
    (HAND_AND_FOOT, "take_onto_canasta"): {"frozen": "classic"},
    (HAND_AND_FOOT, "target"): {"deals": 0},
    (HAND_AND_FOOT, "max_deals"): {"deals": 0},
}
CLEAN = 'base = "bga"\ntarget = 3000\nhand_size = 13\nsplash = true\nempty_pile_bans = ["7", "A"]\n'


def test_presets_are_the_referees():
    assert {name: load_rules(name).options.model_dump(mode="json") for name in PRESETS} == oracle.PRESETS


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("target", "Target").replace("hand_size", "hand-size").replace("bga", "BGA").encode(),
        CLEAN.replace("3000", '"3000"').replace("true", '"yes"').encode(),
        CLEAN.replace("3000", "3,000  # ours").replace("true", "yes").replace('"', "").encode(),
        CLEAN.replace('"bga"', "“bga”").replace('["7", "A"]', '[\n  "a",\n  7,\n]').encode(),
        ("# Règles\n" + CLEAN).encode("latin-1"),
    ],
)
def test_files_as_people_save_them(write, data):
    expected = load_rules("bga", {"target": 3000, "hand_size": 13, "splash": True, "empty_pile_bans": "7,A"})
    assert load_rules(write("house.toml", data)).options == expected.options


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("targt = 3000", "Did you mean 'target'"),
        ('frozen = "alwys"', "Did you mean 'always'"),
        ('base = "clasic"', "Did you mean 'classic'"),
        ('base = "Samba"', "does not cover Samba"),
        ("foot_size = 11", "Hand and Foot"),
        ('base = "Hand and Foot"\nconcealed = 100', "Canasta"),
        ('base = "hand-and-foot"\nmax_wilds = 0', "mixed_canastas_to_go_out"),
        ('base = "hand-and-foot"\ncanastas_to_go_out = 1', "canastas_to_go_out"),
        ("target = 3000\nTarget = 4000", "twice"),
        ("target = 5.000", "could be 5000 or 5"),
        ("target = true", "not a whole number"),
        ("splash = 2", "neither true nor false"),
        ("hand_size = 21", "from 7 to 20"),
        ("going_out = -1", "from 0"),
        ("[options]\ntarget = 1", "Remove the line"),
        ("", "sets nothing"),
        ("three_scores = [100, 800, 1,000]", "could be 1000 or 1, 000"),
        ("three_scores = [100, 800, 1,200]", "could be 1200 or 1, 200"),
        ("three_scores = 100,800,1,000", "could be 1000"),
        ("target 3000", "line 1"),
        ("players = 5", "Set sides to 5"),
        ("players = 6\nhand_size = 17", "must leave 10"),
        ('threes = "american"', "needs upcard = none"),
        ("talons = [1, 2, 3]", "at most one a side"),
        ("opening_minimums = [50]", "one more minimum"),
        ("opening_steps = [0, 0, 1]", "must rise"),
        ("natural_canastas_to_go_out = 2", "cannot be more"),
        ("three_scores = []", "at least one value"),
        ("#" * 1_000_001, "over the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_the_file_and_the_fix(write, text, words):
    with pytest.raises(BadInput) as refusal:
        load_rules(write("house.toml", text))
    assert "house.toml" in str(refusal.value) and words in str(refusal.value)


@pytest.mark.parametrize(
    "typed",
    [
        '["zip 2500 4x 3x 3x 2x 2x", "Miami-2 900 77 AA 22 JoJo 2n 2n 2n"]',
        '"zip 2500 4x 3x 3x 2x 2x,Miami-2 900 77 AA 22 JoJo 2n 2n 2n"',
        "zip 2,500 4X 3X 3X 2X 2X; Miami-2  900 77 aa 22 jojo 2n 2n 2n",
        "[“zip 2,500 4x 3x 3x 2x 2x”,\n  “Miami-2 900 77 AA 22 JoJo 2n 2n 2n”,\n]",
    ],
)
def test_special_hands_as_people_type_them(write, typed):
    rules = load_rules(write("house.toml", f"more_specials = {typed}"))
    assert rules.options.more_specials == ("zip 2500 4x 3x 3x 2x 2x", "Miami-2 900 77 AA 22 JoJo 2n 2n 2n")


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("zip 2500 4x 3x 3x 2x", "12 cards, not 14"),
        ("zip 4x 3x 3x 2x 2x", "must be the points"),
        ("zip_code 2500 7n 7n", "letters, digits and hyphens"),
        ("zip -5 7n 7n", "from 0"),
        ("zip 2500 7A 6n 6n", "'7A' is not a group"),
        ("zip 2500 0n 7n 7n", "'0n' is not a group"),
        ("zip 2500 33 6n 6n", "'33' is not a group"),
        ("zip", "needs a name, the points"),
    ],
)
def test_a_bad_special_hand_is_refused_with_the_entry_the_cause_and_an_example(entry, cause):
    with pytest.raises(BadInput) as refusal:
        load_rules("american", {"more_specials": ["fine 100 7n 7n", entry]})
    assert all(words in str(refusal.value) for words in (f"'{entry}'", cause, "like: zip-code 2500"))


def test_set_may_complete_a_file(write):
    assert load_rules(write("five.toml", "players = 5"), {"sides": 5}).options.sides == 5


def test_an_option_without_effect_is_accepted_with_a_warning():
    with pytest.warns(RulesWarning, match="wild_canasta has no effect"):
        assert load_rules("classic", {"wild_canasta": 1}).options.wild_canasta == 1


def test_nearest_preset():
    assert (
        nearest_preset(rules_of("american", {"target": 100, "max_wilds": 3}).options, tuple(PRESETS))
        == "american"
    )
    assert nearest_preset(rules_of("classic", {"players": 2}).options, tuple(PRESETS)) == "classic-2"


def test_a_new_file_is_its_base_until_a_line_is_uncommented(command, tmp_path):
    path = tmp_path / "club.toml"
    assert command("rules", "new", path, "--from", "american", "--set", "target=100").code == 0
    assert load_rules(path).changes == {"target": 100}
    assert command("rules", "new", path).code == 2
    path.write_text(path.read_text("utf-8").replace("\n# draw = 1", "\ndraw = 2"))
    assert load_rules(path).changes == {"draw": 2, "target": 100}


def test_listing_and_diff(command):
    assert [row["name"] for row in command("rules", "--json").json["presets"]] == PRESETS
    assert list(command("rules", "diff", "bga", "czech", "--json").json["differences"]) == [
        "out_after_black_three",
        "melds_need_canasta",
        "threes_need",
    ]
    assert "125 with a score below 3,000" in " ".join(command("rules", "show", "american").out.split())


@pytest.mark.parametrize(("game", "name"), [(game, name) for game in GAME_NAMES for name in options_of(game)])
def test_the_sheet_shows_every_option_that_has_effect(game, name):
    def others(value):
        if isinstance(value, bool):
            return [not value]
        if isinstance(value, int):
            return [value + 1, value - 1, value + 2]
        if name == "more_specials":
            return [["sevens 100 7n 7n"]]
        return allowed_values(name, game).words or [[item + 1 for item in value] or [2]]

    tried = 0
    usual = {
        CANASTA: ("classic", "american-current"),
        HAND_AND_FOOT: ("hand-and-foot", "hand-and-foot-pagat"),
    }
    for preset in usual[game]:
        for value in others(getattr(rules_of(preset, NEEDED_BY.get((game, name))).options, name)):
            try:
                changed = rules_of(preset, NEEDED_BY.get((game, name), {}) | {name: value}).options
            except BadInput:
                continue
            base = rules_of(preset, NEEDED_BY.get((game, name))).options
            if changed != base and name not in without_effect(changed):
                tried += 1
                assert rule_sheet(changed) != rule_sheet(base), (
                    f"Give the option a `says`: {name}={value} leaves {preset}'s sheet as it is."
                )
    assert tried


def test_the_reference_page_is_current():
    page = ROOT / "docs" / "reference" / "rule-options.md"
    assert page.read_text("utf-8") == rule_options_page(), "run `make docs`"
