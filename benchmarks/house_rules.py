"""Draw random house rules, on which the general net is trained and measured."""

import contextlib
import itertools
import random
import warnings
from typing import Any

from simcore.messages.errors import BadInput
from simcore.rules.loading import Rules, load_rules, preset, presets, presets_of
from simcore.rules.options import CANASTA, HAND_AND_FOOT, Options, allowed_values, options_of

# A rule set changes one of these shares of its preset's options, so some are near a preset and some far from all.
_SHARES_CHANGED = (0.05, 0.15, 0.3, 0.6)
_FAMILIES = ("classic", "icelandic", "bga", "american")
_MOST_DEALS = 12
_ROUNDS_OF_A_SHORT_DEAL = 7
_POINT_FACTORS = (0, 0.5, 2, 3)
_CHOICES: dict[str, list[Any]] = {
    "packs": [2, 3],
    "jokers_per_pack": [0, 1, 2, 3],
    "hand_size": [7, 9, 11, 13, 13, 15, 17, 20],
    "draw": [1, 2],
    "talons": [[], [4], [4, 3], [7, 5], [2, 2]],
    "turn_card": [1, 9, 20],
    "max_wilds": [0, 1, 2, 2, 3, 3],
    "naturals_before_wild": [2, 3, 4, 5, 6],
    "canastas_to_go_out": [0, 1, 1, 2, 2, 3, 4],
    "natural_canastas_to_go_out": [0, 0, 1, 1, 2],
    "three_scores": [[0], [100, 200, 300, 400], [100, 300, 500, 1000], [300, 600, 900, 2400]],
    "more_specials": [[], ["zip-code 2500 4x 3x 3x 2x 2x", "triples 3500 3n 3n 3n 3n 2w"]],
    "deals": [0, 0, 1, 3, 4, 6],
    "target": [1000, 3000, 5000, 8500, 10_000],
    **{name: [0, 1000, 2500, 3500] for name in ("straight", "pairs", "wild_pairs", "garbage")},
    **{name: [0, 500, 2000] for name in ("four_jokers_extra", "all_twos_extra", "unfinished_wild")},
}
_SEATINGS = [(2, 2), (2, 2), (3, 3), (4, 2), (4, 2), (4, 2), (4, 4), (5, 5), (6, 2), (6, 3), (6, 6)]
_OPENINGS = [
    ([0], []),
    ([50], []),
    ([15, 50, 90, 120], [0, 1500, 3000]),
    ([50, 90, 120, 150], [1500, 3000, 5000]),
    ([125, 155, 180], [3000, 5000]),
]
_SET_TOGETHER = ("players", "sides", "opening_minimums", "opening_steps", "max_deals")


def random_house_rules(seed: str) -> Rules:
    """Return a preset with some of its options changed. The same seed gives the same rules."""
    rng = random.Random(seed)
    while True:
        family = rng.choice(_FAMILIES) if rng.random() < 0.8 else "american"
        base = rng.choice([name for name in presets() if name.startswith(family)])
        try:
            with warnings.catch_warnings(action="ignore"):  # An option that has no effect earns a warning.
                return load_rules(base, _random_changes(rng))
        except BadInput:  # Some combinations are refused.
            continue


def random_short_deal_rules(seed: str) -> Rules:
    """Return random house rules under which the stock lasts only a few rounds."""
    draws = (random_house_rules(f"{seed}, draw {number}") for number in itertools.count())
    return next(rules for rules in draws if _rounds_of_stock(rules.options) <= _ROUNDS_OF_A_SHORT_DEAL)


def _rounds_of_stock(options: Options) -> float:
    stock = options.deck_size - options.players * options.hand_size
    return stock / (options.players * options.draw)


def _random_changes(rng: random.Random) -> dict[str, Any]:
    share = rng.choice(_SHARES_CHANGED)
    names = [name for name in options_of(CANASTA) if name not in _SET_TOGETHER and rng.random() < share]
    changes = {name: _random_value(rng, name) for name in names}
    if rng.random() < share:
        changes["players"], changes["sides"] = rng.choice(_SEATINGS)
    if rng.random() < share:
        changes["opening_minimums"], changes["opening_steps"] = rng.choice(_OPENINGS)
    if changes.get("threes") == "american":
        changes["upcard"] = "none"
    return {**changes, "max_deals": _MOST_DEALS}


def _random_value(rng: random.Random, name: str) -> Any:
    if name in _CHOICES:
        return rng.choice(_CHOICES[name])
    default, words = Options.model_fields[name].default, list(allowed_values(name, CANASTA).words)
    if isinstance(default, bool):
        return rng.random() < 0.5
    if words:
        return (
            rng.choice(words) if isinstance(default, str) else rng.sample(words, rng.randint(0, len(words)))
        )
    return int(default * rng.choice(_POINT_FACTORS))


_FOOT_CHOICES: dict[str, list[Any]] = {
    "hand_size": [7, 11, 13, 15],
    "foot_size": [7, 11, 13, 15],
    "draw": [1, 2, 2],
    "lowest_ten": [8, 9, 10],
    "max_wilds": [1, 2, 3],
    "opening_minimums": [[0], [50], [50, 90, 120, 150], [60, 90, 120, 150]],
    "take_cards": [0, 0, 3, 5, 7, 10],
    "smallest_pile": [1, 5, 7, 1000],
    "sevens_canasta": [0, 1500, 5000],
    "red_three_penalty": [5, 100, 300, 500],
    "black_three_penalty": [5, 5, 100],
    "deals": [1, 3, 4, 6],
}
_QUOTAS = [(1, 0, 0), (2, 1, 1), (2, 0, 0), (3, 1, 1), (3, 1, 2), (4, 2, 2), (5, 2, 3), (5, 3, 2), (7, 3, 4)]
_QUOTA_OPTIONS = ("canastas_to_go_out", "natural_canastas_to_go_out", "mixed_canastas_to_go_out")
_NOT_DRAWN_ALONE = (
    *_SET_TOGETHER,
    *_QUOTA_OPTIONS,
    "wild_canastas_to_go_out",
    "packs",
    "opening_by",
    "target",
)


def random_hand_and_foot_rules(seed: str) -> Rules:
    """Return a preset of Hand and Foot with some of its options changed. The same seed gives the same rules."""
    rng = random.Random(seed)
    while True:
        base, share = preset(rng.choice(presets_of(HAND_AND_FOOT))), rng.choice(_SHARES_CHANGED)
        names = [
            name
            for name in options_of(HAND_AND_FOOT)
            if name in _FOOT_CHOICES or name not in _NOT_DRAWN_ALONE
        ]
        changes = {
            name: _random_foot_value(rng, name, base.options) for name in names if rng.random() < share
        }
        if rng.random() < share:
            changes["players"], changes["sides"] = rng.choice(_SEATINGS)
            changes["packs"] = changes["players"] + rng.choice([0, 1, 1, 2])
        if rng.random() < 2 * share:
            changes |= dict(zip(_QUOTA_OPTIONS, rng.choice(_QUOTAS), strict=True), wild_canastas_to_go_out=0)
        with contextlib.suppress(BadInput), warnings.catch_warnings(action="ignore"):
            return load_rules(base, changes)


def _random_foot_value(rng: random.Random, name: str, base: Options) -> Any:
    if choices := _FOOT_CHOICES.get(name) or list(allowed_values(name, HAND_AND_FOOT).words):
        return rng.choice(choices)
    value = getattr(base, name)
    return rng.random() < 0.5 if isinstance(value, bool) else int(value * rng.choice((0.5, 1.5, 2)))
