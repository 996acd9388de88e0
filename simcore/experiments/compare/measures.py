"""The tables of `compare`: where each side's points came from, how each played, and what the games were like."""

import numpy as np

from simcore.execution.sums import MARGIN_BINS, Sums
from simcore.experiments.framework.measures import WinShares, sides_of, typical_deal_score
from simcore.experiments.framework.result import PlainTable
from simcore.rules.options import Options
from simcore.stats.intervals import Confidence, Estimate, Floats, clipped, jackknife, ratio, share

POINT_SOURCES = {
    "canastas": "canasta_points",
    "melded_cards": "meld_points",
    "threes": "three_points",
    "going_out": "going_out_points",
    "special_hands": "special_points",
    "penalties": "penalty_points",
    "cards_in_hand": "hand_points",
}
"""Each row of the table `points`, with the field of `SideResult` that it sums."""

HABITS = {
    "piles_per_deal": ("pile_takes", "deals", "Piles taken per deal", 2),
    "cards_taken_per_deal": ("cards_taken", "deals", "Pile cards taken per deal", 1),
    "canastas_per_deal": ("canastas", "deals", "Canastas per deal", 2),
    "natural_canastas_per_deal": ("natural_canastas", "deals", "Natural canastas per deal", 2),
    "opened_rate": ("openings", "deals", "Opens, % of deals", 1),
    "opening_turn": ("opening_turns", "openings", "Turns it takes to open", 2),
    "go_out_rate": ("outs", "deals", "Goes out, % of deals", 1),
    "concealed_rate": ("concealed_outs", "deals", "Goes out concealed, % of deals", 2),
}
"""Each row of `habits`: the field of `SideResult` that it sums, what that is divided by, its label and its places."""

_AT_MOST_ONCE_A_DEAL = [field for habit, (field, *_) in HABITS.items() if habit.endswith("_rate")]


def play_ratios(sums: Sums) -> dict[str, tuple[Floats, Floats]]:
    """Return the numerator and the denominator, by bucket, of each measure of all sides' play together."""
    deals = sums["deals"]
    all_points = np.sum([sums.all_sides(field) for field in POINT_SOURCES.values()], axis=0)
    return {
        "deals_per_game": (deals, sums["games"]),
        "turns_per_deal": (sums["turns"], deals),
        "pile_takes_per_deal": (sums.all_sides("pile_takes"), deals),
        "go_out_rate": (sums.all_sides("outs"), deals),
        "concealed_rate": (sums.all_sides("concealed_outs"), deals),
        "canastas_per_deal": (sums.all_sides("canastas"), deals),
        "natural_canastas_per_deal": (sums.all_sides("natural_canastas"), deals),
        "points_per_side_per_deal": (all_points / sides_of(sums), deals),
    }


def play(sums: Sums, confidence: Confidence) -> dict[str, Estimate]:
    """Return what the games were like, for all sides together."""
    rotations = sums["rotations"]
    estimates = {}
    for name, (numerator, denominator) in play_ratios(sums).items():
        # An unusual rotation is taken to be off by one event, or by half the measure's size.
        unusual = float(max(rotations.sum(), abs(numerator.sum()) / 2) / denominator.sum())
        if name == "points_per_side_per_deal":
            unusual = max(unusual, typical_deal_score(sums) / 2)
            estimates[name] = ratio(numerator, denominator, rotations, unusual, confidence)
        else:
            highest = 1.0 if name.endswith("_rate") else np.inf
            estimates[name] = clipped(
                ratio(numerator, denominator, rotations, unusual, confidence), 0.0, highest
            )
    return estimates


def points(sums: Sums, options: Options, confidence: Confidence) -> PlainTable:
    """Return the points a game by source. The differences add up to the margin, less any head start."""
    awards = _largest_awards(options)
    rows = {
        source: _side_by_side(sums, field, "games", confidence, max(awards.get(source, 0), 1))
        for source, field in POINT_SOURCES.items()
    }
    return PlainTable(rows, "source")


def habits(sums: Sums, confidence: Confidence) -> PlainTable:
    """Return what a side of each strategy did."""
    rows = {habit: _side_by_side(sums, field, per, confidence) for habit, (field, per, *_) in HABITS.items()}
    return PlainTable(rows, "measure")


def _largest_awards(options: Options) -> dict[str, int]:
    """Return the most that one bonus or fine can come to, for each source of points that has any."""
    canastas = [options.natural_canasta, options.mixed_canasta]
    fines = [0]
    if options.pure_sevens_and_aces:
        canastas.append(options.pure_canasta)
        fines += [options.unfinished_pure, options.held_pure]
    if options.wild_melds:
        canastas.append(options.wild_canasta + max(options.four_jokers_extra, options.all_twos_extra))
        fines.append(options.unfinished_wild)
    return {
        "canastas": max(canastas),
        "threes": max(options.three_scores),
        "going_out": max(options.going_out, options.concealed),
        "special_hands": options.best_special_hand,
        "penalties": max(fines),
    }


def _side_by_side(
    sums: Sums, field: str, per: str, confidence: Confidence, event: int = 1
) -> dict[str, float]:
    """Return a field's mean for one side of each strategy, and the difference with its interval.

    The mean is for each of `per`, which counts games, deals, or another field of the same side. `event` is how much a
    single rare event adds to the field, since a short run may not have seen one.
    """
    first_count = sums[f"first_{field}"]
    second_count = sums[f"second_{field}"]
    if per in ("games", "deals"):
        first_per = sums[per]
        second_per = sums[per] * (sides_of(sums) - 1)
    else:
        first_per = sums[f"first_{per}"]
        second_per = sums[f"second_{per}"]
    first = first_count.sum() / first_per.sum() if first_per.any() else np.nan
    second = second_count.sum() / second_per.sum() if second_per.any() else np.nan

    one_event = event * sums["rotations"].sum() / max(first_per.sum(), 1)
    unusual = float(np.nanmax([one_event, abs(first) / 2, abs(second) / 2]))
    columns = (first_count, first_per, second_count, second_per)
    found = jackknife(_difference_of_means, sums["rotations"], *columns, floor=unusual, confidence=confidence)
    if field in _AT_MOST_ONCE_A_DEAL:
        found = clipped(found, -1.0, 1.0)
    return {
        "first": float(first),
        "second": float(second),
        "difference": found.value,
        "low": found.low,
        "high": found.high,
    }


def _difference_of_means(first: Floats, first_per: Floats, second: Floats, second_per: Floats) -> Floats:
    return first / first_per - second / second_per


def margins(sums: Sums, bin_width: int) -> PlainTable:
    """Return the number of games by final margin, from `low` to just under `high`. The outermost bins are open."""
    used = np.flatnonzero(sums.margins)
    rows = {}
    for place in range(used[0], used[-1] + 1):
        low, is_open = (place - MARGIN_BINS) * bin_width, place in (0, 2 * MARGIN_BINS - 1)
        rows[place] = {
            "low": low,
            "high": low + bin_width,
            "games": sums.margins[place],
            "and_beyond": is_open,
        }
    return PlainTable(rows)


def convergence(sums: Sums, confidence: Confidence) -> PlainTable:
    """Return the win rate and its interval as they stood after more and more games."""
    sides = sides_of(sums)
    reached_stages = sums.stages[sums.stages[:, 0] > 0]
    rows = {}
    for rotations, wins, squares in np.cumsum(reached_stages, axis=0).tolist():
        win_rate = share(*WinShares.of(rotations, wins, squares, sides), confidence)
        rows[rotations] = {"games": rotations * sides, **win_rate._asdict()}
    return PlainTable(rows)
