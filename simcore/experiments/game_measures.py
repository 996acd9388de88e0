"""What a rule set's games are like, from its self-play and from a stronger strategy against a weaker."""

from collections.abc import Callable

import numpy as np

from simcore.experiments.measures import play_ratios
from simcore.running.sums import WHOLE_WIN, Sums
from simcore.stats.intervals import Confidence, Estimate, Floats, jackknife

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


def _spread(squares: Floats, points: Floats, count: Floats) -> Floats:
    return np.sqrt(np.maximum(squares / count - (points / count) ** 2, 0))


def _statistic(name: str, pair: Pair) -> Statistic:
    own, skill = pair
    games, deals, ratios = own["games"], own["deals"], play_ratios(own)
    sides = own.total("games") / own.total("rotations")
    if name == "deal_score_spread":
        return _spread, (own.both("squared_points") / sides, *ratios["points_per_side_per_deal"])
    ratios |= {
        "winning_margin": (own["lead"], games),
        "cards_per_pile": (own.both("cards_taken"), own.both("pile_takes") + 1e-9),
        "stock_out_rate": (deals - own.both("outs"), deals),
        "blowout_rate": (own["blowout"], games),
        "comeback_rate": (own["comeback"], games),
        "first_seat_edge": (own["starter_win"] / WHOLE_WIN - games / sides, games),
        "skill_per_game": (skill["win"] / WHOLE_WIN, skill["games"]),
        "skill_per_deal": (skill["first_deals_won"], skill["deals"]),
        "capped_games": (own["capped"] * games.sum(), games),
    }
    return np.divide, ratios[name]


def _floor(name: str, pair: Pair) -> float:
    """One unusual rotation moves a rate by up to half, and a count of games by all its games."""
    return pair[0].total("games") / 2 if name == "capped_games" else 0.5


def estimate(name: str, pair: Pair, confidence: Confidence) -> Estimate:
    function, columns = _statistic(name, pair)
    found = jackknife(
        function, pair[0]["rotations"], *columns, floor=_floor(name, pair), confidence=confidence
    )
    if name in ("first_seat_edge", "points_per_side_per_deal"):
        return found
    return Estimate(found.value, max(found.low, 0.0), min(found.high, 1.0) if name in RATES else found.high)


def difference(name: str, pair: Pair, base: Pair, confidence: Confidence) -> Estimate:
    """A bucket holds the same seeds under both, so whatever luck they share cancels."""
    (function, columns), (_, others) = _statistic(name, pair), _statistic(name, base)

    def less(*totals: Floats) -> Floats:
        return function(*totals[: len(columns)]) - function(*totals[len(columns) :])

    return jackknife(
        less, pair[0]["rotations"], *columns, *others, floor=_floor(name, pair), confidence=confidence
    )


def size_in_words(name: str, change: Estimate, base: float) -> str:
    bounds = _RATE_SIZES if name in RATES else tuple(share * abs(base) for share in _OTHER_SIZES)
    if max(abs(change.low), abs(change.high)) <= bounds[0]:
        return "negligible"
    if change.low <= 0 <= change.high:
        return "not clear"
    degree = (
        "slightly " if abs(change.value) < bounds[1] else "" if abs(change.value) < bounds[2] else "much "
    )
    return degree + ("higher" if change.value > 0 else "lower")
