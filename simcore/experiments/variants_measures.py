"""What a rule set's games are like, from its self-play and from a stronger strategy against a weaker."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from simcore.engine.state import LARGEST_SQUARED
from simcore.execution.sums import HIGH_BITS_FROM, WHOLE_WIN, Sums
from simcore.experiments.framework.measures import play_ratios
from simcore.rules.options import Options
from simcore.stats.intervals import Confidence, Estimate, Floats, clipped, jackknife

Pair = tuple[Sums, Sums]
Statistic = tuple[Callable[..., Floats], tuple[Floats, ...]]

MEASURES = (
    *("deals_per_game", "turns_per_deal", "points_per_side_per_deal", "deal_score_spread", "winning_margin"),
    *("canastas_per_deal", "natural_canastas_per_deal", "pile_takes_per_deal", "cards_per_pile"),
    *("go_out_rate", "concealed_rate", "stock_out_rate", "blowout_rate", "comeback_rate", "first_seat_edge"),
    *("skill_per_game", "skill_per_deal", "capped_games"),
)
RATES = {name for name in MEASURES if name.endswith("_rate") or name.startswith(("skill", "first_seat"))}
# The bounds of negligible, small and moderate: in points for a rate, else as a share of the first rules' value.
_RATE_SIZES, _OTHER_SIZES = (0.005, 0.02, 0.1), (0.01, 0.05, 0.2)


NOT_MEASURED = "not measured"
# More than all the cards of three packs are worth, whether melded or in hand.
_ALL_CARD_POINTS = 2000


def with_known_zeros(sums: Sums, options: Options) -> Sums:
    """Return the sums with `excess_squares` no longer missing, if these rules could never have made any."""
    canasta = max(options.natural_canasta, options.mixed_canasta)
    bonuses = 11 * canasta + 2 * options.pure_canasta + options.wild_canasta
    bonuses += options.four_jokers_extra + options.all_twos_extra + options.going_out + options.concealed
    fines = 2 * options.unfinished_pure + 6 * (options.held_pure + options.black_three_penalty)
    special = max(options.straight, options.pairs, options.wild_pairs, options.garbage)
    most = max(bonuses, fines + options.unfinished_wild, special) + 2 * max(options.three_scores)
    if most + _ALL_CARD_POINTS > LARGEST_SQUARED:
        return sums
    return replace(sums, missing=sums.missing - {"excess_squares", "excess_squares_high"})


def _spread(squares: Floats, points: Floats, count: Floats) -> Floats:
    return np.sqrt(np.maximum(squares / count - (points / count) ** 2, 0))


def _statistic(name: str, pair: Pair) -> Statistic:
    own, skill = pair
    games, deals, ratios = own["games"], own["deals"], play_ratios(own)
    sides = own.total("games") / own.total("rotations")
    if name == "deal_score_spread":
        excess = own["excess_squares"] + own["excess_squares_high"] * 2**HIGH_BITS_FROM
        return _spread, ((own.both("squared_points") + excess) / sides, *ratios["points_per_side_per_deal"])
    ratios |= {
        "winning_margin": (own["lead"], games),
        "cards_per_pile": (own.both("cards_taken"), own.both("pile_takes") + 1e-9),
        "stock_out_rate": (deals - own.both("outs"), deals),
        "blowout_rate": (own["big_win"], games),
        "comeback_rate": (own["win_from_behind"], games),
        "first_seat_edge": (own["starter_win"] / WHOLE_WIN - games / sides, games),
        "skill_per_game": (skill["win"] / WHOLE_WIN, skill["games"]),
        "skill_per_deal": (skill["first_deals_won"], skill["deals"]),
        "capped_games": (own["capped"] * games.sum(), games),
    }
    return np.divide, ratios[name]


def _floor(name: str, pair: Pair) -> float:
    """Return how far one unusual rotation could lie from the mean: half a rate's range, or half a measure's size."""
    own = pair[0]
    if name in RATES:
        return 0.5
    if name == "capped_games":
        return own.total("games") / 2
    function, columns = _statistic(name, pair)
    size = abs(float(function(*(column.sum() for column in columns))))
    if name in ("points_per_side_per_deal", "deal_score_spread", "winning_margin"):
        # Each of these can be near zero by chance in a few games, which the size of a deal's score cannot.
        sides = own.total("games") / own.total("rotations")
        size = max(size, math.sqrt(own.both("squared_points").sum() / own.total("deals") / sides))
    return max(size / 2, 0.5)


def estimate(name: str, pair: Pair, confidence: Confidence) -> Estimate:
    function, columns = _statistic(name, pair)
    found = jackknife(
        function, pair[0]["rotations"], *columns, floor=_floor(name, pair), confidence=confidence
    )
    if name == "points_per_side_per_deal":
        return found
    if name in RATES:
        return clipped(found, -1.0 if name == "first_seat_edge" else 0.0, 1.0)
    return clipped(found, 0.0)


def difference(name: str, pair: Pair, base: Pair, confidence: Confidence) -> Estimate:
    """A bucket holds the same seeds under both, so whatever luck they share cancels."""
    (function, columns), (_, others) = _statistic(name, pair), _statistic(name, base)

    def less(*totals: Floats) -> Floats:
        return function(*totals[: len(columns)]) - function(*totals[len(columns) :])

    floor = max(_floor(name, pair), _floor(name, base))
    found = jackknife(less, pair[0]["rotations"], *columns, *others, floor=floor, confidence=confidence)
    return clipped(found, -1.0, 1.0) if name in RATES else found


def size_in_words(name: str, change: Estimate, base: float) -> str:
    if math.isnan(change.value):
        return NOT_MEASURED
    bounds = _RATE_SIZES if name in RATES else tuple(share * abs(base) for share in _OTHER_SIZES)
    if max(abs(change.low), abs(change.high)) <= bounds[0]:
        return "negligible"
    if change.low <= 0 <= change.high:
        return "not clear"
    degree = (
        "slightly " if abs(change.value) < bounds[1] else "" if abs(change.value) < bounds[2] else "much "
    )
    return degree + ("higher" if change.value > 0 else "lower")
