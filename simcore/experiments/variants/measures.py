"""The measures of `variants`: what a rule set's games are like, and how much skill counts in them.

Each measure is a function of the totals of some columns of sums. The jackknife gives it an interval.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from simcore.execution.sums import HIGH_BITS_FROM, WHOLE_WIN, Sums
from simcore.experiments.compare.measures import play_ratios
from simcore.experiments.framework.measures import sides_of, typical_deal_score
from simcore.experiments.variants.length import TimedGames
from simcore.experiments.variants.vocabulary import MEASURES, RATES, TIME_MEASURES
from simcore.stats.intervals import Confidence, Estimate, Floats, clipped, jackknife

NOT_MEASURED, NEGLIGIBLE, NOT_CLEAR = "not measured", "negligible", "not clear"

# A difference is negligible, slight or large from these sizes: in points for a rate, and otherwise as a share of the
# first rule set's value.
_RATE_SIZES = (0.005, 0.02, 0.1)
_RELATIVE_SIZES = (0.01, 0.05, 0.2)
_NEVER_ZERO = 1e-9  # Added to a denominator that could be 0, so that the measure is then 0.
_MEASURES_IN_POINTS = ("points_per_side_per_deal", "deal_score_spread", "winning_margin")


class RuleSetGames(NamedTuple):
    """The sums of the two matchups that are played under one rule set."""

    self_play: Sums
    against_weaker: Sums
    timed: TimedGames | None = None
    """The length of single games of the self-play, if the user asked about time."""

    @property
    def measures(self) -> tuple[str, ...]:
        """The measures that these games can give."""
        if self.timed is None:
            return MEASURES
        if self.timed.pace.time_limit is None:
            return (*MEASURES, "minutes_per_game")
        return (*MEASURES, *TIME_MEASURES)

    def rotations_behind(self, measure: str) -> Floats:
        """Return the number of rotations in each bucket from which a measure is taken."""
        if self.timed and measure == "over_limit_rate":
            return self.timed.rotations
        return self.self_play["rotations"]


class _Statistic(NamedTuple):
    """A measure, as a function that takes the total of each of these columns."""

    function: Callable[..., Floats]
    columns: tuple[Floats, ...]


def _statistic(name: str, played: RuleSetGames) -> _Statistic:
    own, skill, timed = played
    games = own["games"]
    deals = own["deals"]
    ratios = play_ratios(own)
    if name == "deal_score_spread":
        excess = own["excess_squares"] + own["excess_squares_high"] * 2**HIGH_BITS_FROM
        squares_per_side = (own.all_sides("squared_points") + excess) / sides_of(own)
        return _Statistic(_standard_deviation, (squares_per_side, *ratios["points_per_side_per_deal"]))
    # Every other measure is one total divided by another.
    ratios |= {
        "winning_margin": (own["lead"], games),
        "cards_per_pile": (own.all_sides("cards_taken"), own.all_sides("pile_takes") + _NEVER_ZERO),
        "stock_out_rate": (deals - own.all_sides("outs"), deals),
        "blowout_rate": (own["big_win"], games),
        "comeback_rate": (own["win_from_behind"], games),
        "first_seat_edge": (own["starter_win"] / WHOLE_WIN - games / sides_of(own), games),
        "skill_per_game": (skill["win"] / WHOLE_WIN, skill["games"]),
        "skill_per_deal": (skill["first_deals_won"], skill["deals"]),
        "capped_games": (own["capped"] * games.sum(), games),
    }
    if timed:
        ratios["minutes_per_game"] = (timed.pace.minutes(own["turns"], deals), games)
        ratios["over_limit_rate"] = (timed.over_limit, timed.rotations)
    return _Statistic(np.divide, ratios[name])


def _standard_deviation(squares: Floats, total: Floats, count: Floats) -> Floats:
    return np.sqrt(np.maximum(squares / count - (total / count) ** 2, 0))


def estimate(name: str, played: RuleSetGames, confidence: Confidence) -> Estimate:
    """Return a measure under one rule set."""
    function, columns = _statistic(name, played)
    rotations = played.rotations_behind(name)
    found = jackknife(function, rotations, *columns, floor=_unusual(name, played), confidence=confidence)
    if name == "points_per_side_per_deal":
        return found
    if name in RATES:
        return clipped(found, -1.0 if name == "first_seat_edge" else 0.0, 1.0)
    return clipped(found, 0.0)


def difference(name: str, played: RuleSetGames, base: RuleSetGames, confidence: Confidence) -> Estimate:
    """Return a measure less its value under the `base` rules.

    A bucket holds the same seeds under both rule sets, so whatever luck they share cancels.
    """
    function, columns = _statistic(name, played)
    base_columns = _statistic(name, base).columns

    def less_base(*totals: Floats) -> Floats:
        return function(*totals[: len(columns)]) - function(*totals[len(columns) :])

    unusual = max(_unusual(name, played), _unusual(name, base))
    rotations = played.rotations_behind(name)
    found = jackknife(less_base, rotations, *columns, *base_columns, floor=unusual, confidence=confidence)
    return clipped(found, -1.0, 1.0) if name in RATES else found


def _unusual(name: str, played: RuleSetGames) -> float:
    """Return how far one unusual rotation could lie from the mean: half a rate's range, or half a measure's size."""
    if name in RATES:
        return 0.5
    if name == "capped_games":
        return played.self_play.total("games") / 2
    function, columns = _statistic(name, played)
    size = abs(float(function(*(column.sum() for column in columns))))
    if name in _MEASURES_IN_POINTS:  # Each of these can be near zero by chance in a few games.
        size = max(size, typical_deal_score(played.self_play))
    return max(size / 2, 0.5)


def size_in_words(name: str, change: Estimate, base_value: float) -> str:
    """Return how large a difference in a measure is, such as `negligible` or `much higher`."""
    if math.isnan(change.value):
        return NOT_MEASURED
    negligible, slight, large = (
        _RATE_SIZES if name in RATES else (share * abs(base_value) for share in _RELATIVE_SIZES)
    )
    if max(abs(change.low), abs(change.high)) <= negligible:
        return NEGLIGIBLE
    if change.low <= 0 <= change.high:
        return NOT_CLEAR
    direction = "higher" if change.value > 0 else "lower"
    if abs(change.value) < slight:
        return f"slightly {direction}"
    return direction if abs(change.value) < large else f"much {direction}"
