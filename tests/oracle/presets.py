"""The options and their presets (section 10)."""

from copy import deepcopy

CLASSIC = {
    # The table and the deal
    "players": 4,
    "sides": 2,
    "packs": 2,
    "jokers_per_pack": 2,
    "hand_size": 11,
    "draw": 1,
    "threes": "classic",
    "upcard": "black-three-stays",
    "talons": [],
    "talons_from": "deal",
    "turn_card": 9,
    "talon_opener_may_empty": False,
    "last_three_stays": False,
    # Melds
    "max_wilds": 3,
    "wilds_may_outnumber": True,
    "wild_ratio": "any",
    "wilds_on_canastas": True,
    "closed_canastas": False,
    "wild_melds": False,
    "wild_meld_first": False,
    "pure_sevens_and_aces": False,
    "naturals_before_wild": 2,
    "canasta_closes_rank": False,
    "black_threes": "going-out",
    # Opening
    "opening_minimums": [15, 50, 90, 120],
    "opening_steps": [0, 1500, 3000],
    "opening_by": "score",
    "opening_needs": "nothing",
    "opening_mixed_canasta": True,
    "splash": False,
    "opening_with_pile": "top-counts",
    # Taking the pile, and discarding
    "frozen": "classic",
    "black_three_freezes": False,
    "take_with_wild": True,
    "take_onto_canasta": True,
    "take_with_one_card": "unless-single",
    "forced_take": True,
    "discard_wilds": True,
    "empty_pile_bans": [],
    # Going out
    "canastas_to_go_out": 1,
    "natural_canastas_to_go_out": 0,
    "final_discard": False,
    "out_after_black_three": True,
    "unfinished_bars_out": [],
    "concealed_needs_own_canasta": True,
    # Special hands
    "straight": 0,
    "pairs": 0,
    "wild_pairs": 0,
    "wild_pairs_with_jokers": False,
    "garbage": 0,
    "garbage_shape": "4-4-3-3",
    "more_specials": [],
    "special_wins": 0,
    "special_after_partner_opens": False,
    # Scoring a deal
    "natural_canasta": 500,
    "mixed_canasta": 300,
    "pure_canasta": 2500,
    "wild_canasta": 2000,
    "four_jokers_extra": 0,
    "all_twos_extra": 0,
    "going_out": 100,
    "concealed": 200,
    "three_scores": [100, 200, 300, 800, 1000, 1200],
    "threes_need": "meld",
    "held_threes": "as-tabled",
    "melds_need_canasta": False,
    "black_three_penalty": 5,
    "unfinished_pure": 2500,
    "held_pure": 1500,
    "unfinished_wild": 0,
    # The game
    "deals": 0,
    "target": 5000,
    "tie": "play-on",
    "max_deals": 100,
}

HAND_AND_FOOT = {
    "game": "hand-and-foot",
    # The table and the deal
    "players": 4,
    "sides": 2,
    "packs": 5,
    "hand_size": 11,
    "foot_size": 11,
    "draw": 2,
    "threes": "penalty",
    "upcard": "black-three-stays",
    "bury_upcards": True,
    "lowest_ten": 8,
    # Melds
    "max_wilds": 3,
    "wild_ratio": "majority",
    "closed_canastas": False,
    "repeat_ranks": True,
    "wilds_on_canastas": True,
    "wild_melds": False,
    # Opening
    "opening_by": "deal",
    "opening_minimums": [50, 90, 120, 150],
    "opening_steps": [],
    "opening_with_pile": "top-counts",
    # Taking the pile
    "take_cards": 7,
    "smallest_pile": 1,
    "frozen": "always",
    "take_with_wild": True,
    "take_onto_canasta": True,
    "take_wild_top": True,
    # Going out
    "canastas_to_go_out": 2,
    "natural_canastas_to_go_out": 1,
    "mixed_canastas_to_go_out": 1,
    "wild_canastas_to_go_out": 0,
    "final_discard": True,
    "partner_in_foot": False,
    "must_ask": True,
    # Scoring a deal
    "natural_canasta": 500,
    "mixed_canasta": 300,
    "wild_canasta": 1500,
    "sevens_canasta": 0,
    "going_out": 100,
    "red_three_bonus": 100,
    "threes_need": "nothing",
    "red_three_penalty": 500,
    "black_three_penalty": 5,
    # The game
    "deals": 4,
    "target": 10000,
    "tie": "draw",
    "max_deals": 100,
}

PRESETS = {"classic": CLASSIC, "hand-and-foot": HAND_AND_FOOT}


def is_hand_and_foot(rules):
    return rules.get("game") == "hand-and-foot"


def options(preset="classic", changes=None):
    """A fresh dict of every option: the preset's values, with `changes` on top."""
    changes = changes or {}
    unknown = sorted(set(changes) - set(PRESETS[preset]))
    if unknown:
        raise ValueError(f"unknown options: {', '.join(unknown)}. Add each default to its game in this file.")
    return deepcopy(PRESETS[preset] | changes)


def options_of(case):
    """The options that a case or a record names."""
    return options(case.get("rules", "classic"), case.get("set"))


def _define(name, base, **changes):
    PRESETS[name] = options(base, changes)


_define("classic-2", "classic", players=2, hand_size=15, draw=2, canastas_to_go_out=2)
_define("classic-3", "classic", players=3, sides=3, hand_size=13)
_define(
    "classic-6",
    "classic",
    players=6,
    packs=3,
    hand_size=13,
    canastas_to_go_out=2,
    target=10000,
    opening_minimums=[15, 50, 90, 120, 150],
    opening_steps=[0, 1500, 3000, 7500],
    three_scores=[100, 200, 300, 400, 1000, 1200],
)
_define(
    "icelandic",
    "classic",
    upcard="any",
    wilds_may_outnumber=False,
    opening_minimums=[0],
    opening_steps=[],
    frozen="never",
    take_with_one_card="always",
    forced_take=False,
    concealed=0,
    threes_need="nothing",
)
_define("icelandic-2", "icelandic", players=2, hand_size=15)
_define("icelandic-3", "icelandic", players=3, sides=3, hand_size=13)
_define("icelandic-6", "icelandic", players=6, sides=3, packs=3, hand_size=13)
_define("icelandic-6-teams", "icelandic-6", sides=2)
_define(
    "bga",
    "classic",
    upcard="natural",
    wilds_may_outnumber=False,
    take_with_wild=False,
    take_with_one_card="never",
    black_threes="last-act",
    concealed_needs_own_canasta=False,
)
_define("czech", "bga", threes_need="canasta", melds_need_canasta=True, out_after_black_three=False)
_define(
    "american",
    "classic",
    hand_size=13,
    threes="american",
    upcard="none",
    talons=[4, 3],
    max_wilds=2,
    closed_canastas=True,
    wild_melds=True,
    wild_meld_first=True,
    pure_sevens_and_aces=True,
    black_threes="never",
    opening_minimums=[125, 155, 180],
    opening_steps=[3000, 5000],
    opening_needs="three-naturals",
    splash=True,
    opening_with_pile="neither-counts",
    frozen="always",
    forced_take=False,
    discard_wilds=False,
    empty_pile_bans=["7", "A"],
    canastas_to_go_out=2,
    final_discard=True,
    concealed=0,
    straight=3000,
    pairs=2500,
    wild_pairs=2000,
    garbage=2000,
    four_jokers_extra=500,
    all_twos_extra=1000,
    three_scores=[100, 300, 500, 1000],
    threes_need="two-canastas",
    melds_need_canasta=True,
    unfinished_wild=2000,
    target=8500,
    tie="draw",
)
_define(
    "american-current",
    "american",
    talons_from="stock",
    naturals_before_wild=5,
    canasta_closes_rank=True,
    opening_needs="wild-free-meld",
    opening_with_pile="pair-counts",
    empty_pile_bans=["7", "A", "dead"],
    unfinished_bars_out=["7", "A", "wild"],
    held_threes="five-points",
)
_define(
    "american-league",
    "american-current",
    last_three_stays=True,
    opening_needs="natural-meld",
    opening_mixed_canasta=False,
    splash=False,
    garbage=3000,
    wild_pairs_with_jokers=True,
    special_after_partner_opens=True,
    special_wins=8500,
    more_specials=[
        "miami-pairs 2500 77 AA 22 JoJo 2n 2n 2n",
        "zip-code 2500 4x 3x 3x 2x 2x",
        "blast-off 3000 5x 4x 3x 2x",
        "triples 3500 3n 3n 3n 3n 2w",
        "quads 3500 4n 4n 4n 2w",
        "dream-plus-4 8500 5n 5n 4w",
        "dream-plus-5 8500 5n 4n 5m",
    ],
)
_define("hand-and-foot-2", "hand-and-foot", players=2, packs=3)
_define("hand-and-foot-solo", "hand-and-foot", sides=4, natural_canasta=300, mixed_canasta=100)
_define(
    "hand-and-foot-bicycle",
    "hand-and-foot",
    threes="classic",
    red_three_penalty=100,
    closed_canastas=True,
    must_ask=False,
)
_define(
    "hand-and-foot-pagat",
    "hand-and-foot",
    hand_size=13,
    foot_size=13,
    threes="classic",
    red_three_penalty=100,
    max_wilds=2,
    wild_ratio="double",
    closed_canastas=True,
    wild_melds=True,
    canastas_to_go_out=5,
    natural_canastas_to_go_out=2,
    mixed_canastas_to_go_out=2,
    wild_canastas_to_go_out=1,
    final_discard=False,
    partner_in_foot=True,
)
