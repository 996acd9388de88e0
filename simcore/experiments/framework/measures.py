"""From a matchup's sums to estimates."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from simcore.execution.sums import COLUMNS, MARGIN_BINS, SIDE_FIELDS, WHOLE_WIN, Sums
from simcore.rules.options import Options
from simcore.stats.intervals import (
    FIXED,
    Confidence,
    Estimate,
    Floats,
    clipped,
    jackknife,
    ratio,
    share,
    share_variance,
)

POINT_SOURCES = {
    "canastas": "canasta_points",
    "melded_cards": "meld_points",
    "threes": "three_points",
    "going_out": "going_out_points",
    "special_hands": "special_points",
    "penalties": "penalty_points",
    "cards_in_hand": "hand_points",
}
# What each side did: the count, and what it is divided by.
HABITS = {
    "piles_per_deal": ("pile_takes", "deals"),
    "cards_taken_per_deal": ("cards_taken", "deals"),
    "canastas_per_deal": ("canastas", "deals"),
    "natural_canastas_per_deal": ("natural_canastas", "deals"),
    "opened_rate": ("openings", "deals"),
    "opening_turn": ("opening_turns", "openings"),
    "go_out_rate": ("outs", "deals"),
    "concealed_rate": ("concealed_outs", "deals"),
}


_AT_MOST_ONCE_A_DEAL = [count for habit, (count, _) in HABITS.items() if habit.endswith("_rate")]


def as_frame(estimates: Mapping[str, Estimate], index: str) -> pd.DataFrame:
    return pd.DataFrame(list(estimates.values()), index=pd.Index(list(estimates), name=index))


def _sides(sums: Sums) -> int:
    return sums.total("games") // sums.total("rotations")


def _share(rotations: int, wins: int, squares: int, sides: int) -> tuple[int, float, float]:
    whole = WHOLE_WIN * sides
    return rotations, wins / whole, squares / whole**2


def _wins(sums: Sums) -> tuple[int, float, float]:
    return _share(
        sums.total("rotations"), sums.total("win"), sums.total("rotation_win_squared"), _sides(sums)
    )


def win_rate(sums: Sums, confidence: Confidence = FIXED) -> Estimate:
    return share(*_wins(sums), confidence)


def edge(sums: Sums, par: Sums | None = None, confidence: Confidence = FIXED) -> Estimate:
    """The win rate less par, which is an even share or else what was won on the same decks in `par`."""
    if par is None:
        return Estimate(*(part - 1 / _sides(sums) for part in win_rate(sums, confidence)))
    return gain([sums], [par], confidence)


def _mean_wins(results: Sequence[Sums]) -> Floats:
    return np.sum([sums["win"] for sums in results], axis=0) / WHOLE_WIN / len(results)  # type: ignore[no-any-return]


def mean_win_rate(results: Sequence[Sums], confidence: Confidence = FIXED) -> Estimate:
    """Over several matchups on the same decks."""
    if len(results) == 1:
        return win_rate(results[0], confidence)
    found = ratio(_mean_wins(results), results[0]["games"], results[0]["rotations"], 0.5, confidence)
    return clipped(found, 0.0, 1.0)


def gain(results: Sequence[Sums], others: Sequence[Sums], confidence: Confidence = FIXED) -> Estimate:
    """The mean win rate of some matchups less that of others, all on the same decks."""
    wins = _mean_wins(results) - _mean_wins(others)
    return clipped(ratio(wins, results[0]["games"], results[0]["rotations"], 0.5, confidence), -1.0, 1.0)


def is_same_play(sums: Sums, par: Sums | None = None) -> bool:
    """Return whether both strategies played the very same games.

    From a level start, the first strategy then did on each side just what the second did there, so every count
    agrees in every bucket. From an uneven start, its games are those that give `par`.
    """
    if par is not None:
        return sums.has_same_games(par)
    names = [name for name in SIDE_FIELDS if f"first_{name}" not in sums.missing]
    first, second = (
        sums.buckets[:, [COLUMNS.index(f"{role}_{name}") for name in names]] for role in ("first", "second")
    )
    return bool((first * (_sides(sums) - 1) == second).all())


def start_decides(results: Sequence[Sums], start_scores: Sequence[int]) -> bool:
    """Return whether the start was uneven and the first side then won all of these games, or none."""
    rates = {win_rate(sums).value for sums in results}
    return min(start_scores) != max(start_scores) and rates in ({0.0}, {1.0})


def margin(sums: Sums, confidence: Confidence = FIXED) -> Estimate:
    others = _sides(sums) - 1
    # A few close games must not make the margin look certain, so the size of a deal's score counts too.
    deal_size = np.sqrt(sums.both("squared_points").sum() / sums.total("deals") / _sides(sums))
    usual = max(sums.total("margin_size") / others / sums.total("games"), float(deal_size), 5)
    return ratio(
        sums["margin"] / others, sums["games"], sums["rotations"], floor=usual, confidence=confidence
    )


def pairing_gain(sums: Sums) -> float:
    """How many games on unshared decks would tell as much as one game here."""
    games = sums.total("games")
    alone = share_variance(*_share(games, sums.total("win"), sums.total("win_squared"), 1))
    return alone / _sides(sums) / share_variance(*_wins(sums))


def play_ratios(sums: Sums) -> dict[str, tuple[Floats, Floats]]:
    """What the games were like, all sides together: each measure's count, and what it is divided by."""
    deals = sums["deals"]
    points = np.sum([sums.both(name) for name in POINT_SOURCES.values()], axis=0) / _sides(sums)
    return {
        "deals_per_game": (deals, sums["games"]),
        "turns_per_deal": (sums["turns"], deals),
        "pile_takes_per_deal": (sums.both("pile_takes"), deals),
        "go_out_rate": (sums.both("outs"), deals),
        "concealed_rate": (sums.both("concealed_outs"), deals),
        "canastas_per_deal": (sums.both("canastas"), deals),
        "natural_canastas_per_deal": (sums.both("natural_canastas"), deals),
        "points_per_side_per_deal": (points, deals),
    }


def play(sums: Sums, confidence: Confidence = FIXED) -> dict[str, Estimate]:
    estimates, rotations = {}, sums["rotations"]
    for name, (count, per) in play_ratios(sums).items():
        unusual = max(rotations.sum(), abs(count.sum()) / 2) / per.sum()
        if (
            name == "points_per_side_per_deal"
        ):  # Gains and losses may cancel, so their size is the better guide.
            unusual = max(unusual, np.sqrt(sums.both("squared_points").sum() / per.sum() / _sides(sums)) / 2)
        found = ratio(count, per, rotations, float(unusual), confidence)
        if name != "points_per_side_per_deal":
            found = found._replace(low=max(found.low, 0.0))
        estimates[name] = found._replace(high=min(found.high, 1.0)) if name.endswith("_rate") else found
    return estimates


def _side_by_side(
    sums: Sums, name: str, per: str, confidence: Confidence, event: int = 1
) -> dict[str, float]:
    """Return a count for one side of each strategy, and the difference with its interval.

    `event` is how much a single rare event adds to the count. A short run may not have seen one.
    """
    own = per in ("games", "deals")
    bottoms = (
        (sums[per], sums[per] * (_sides(sums) - 1)) if own else (sums[f"first_{per}"], sums[f"second_{per}"])
    )
    columns = (sums[f"first_{name}"], bottoms[0], sums[f"second_{name}"], bottoms[1])

    def difference(a: Floats, a_per: Floats, b: Floats, b_per: Floats) -> Floats:
        return a / a_per - b / b_per

    first, second = (
        top.sum() / bottom.sum() if bottom.any() else np.nan for top, bottom in (columns[:2], columns[2:])
    )
    one_event = event * sums["rotations"].sum() / max(bottoms[0].sum(), 1)
    unusual = float(np.nanmax([one_event, abs(first) / 2, abs(second) / 2]))
    found = jackknife(difference, sums["rotations"], *columns, floor=unusual, confidence=confidence)
    if name in _AT_MOST_ONCE_A_DEAL:
        found = clipped(found, -1.0, 1.0)
    return {"first": first, "second": second, "difference": found.value, "low": found.low, "high": found.high}


def _largest_awards(options: Options) -> dict[str, int]:
    """Return the most that one bonus or fine can come to, for each source of points that has any."""
    pure, wild = options.pure_sevens_and_aces, options.wild_melds
    canastas = [options.natural_canasta, options.mixed_canasta, pure * options.pure_canasta]
    canastas.append(wild * (options.wild_canasta + max(options.four_jokers_extra, options.all_twos_extra)))
    return {
        "canastas": max(canastas),
        "threes": max(options.three_scores),
        "going_out": max(options.going_out, options.concealed),
        "special_hands": max(options.straight, options.pairs, options.wild_pairs, options.garbage),
        "penalties": max(
            pure * options.unfinished_pure, pure * options.held_pure, wild * options.unfinished_wild
        ),
    }


def points(sums: Sums, options: Options, confidence: Confidence = FIXED) -> pd.DataFrame:
    """Points a game by source. The differences add up to the margin, less any head start."""
    awards = _largest_awards(options)
    rows = {
        source: _side_by_side(sums, name, "games", confidence, max(awards.get(source, 0), 1))
        for source, name in POINT_SOURCES.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("source")


def habits(sums: Sums, confidence: Confidence = FIXED) -> pd.DataFrame:
    rows = {habit: _side_by_side(sums, name, per, confidence) for habit, (name, per) in HABITS.items()}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("measure")


def margins(sums: Sums, step: int) -> pd.DataFrame:
    """Games by final margin, from `low` to just under `high`. The outermost possible bins are open-ended."""
    used = np.flatnonzero(sums.margins)
    bins = np.arange(used[0], used[-1] + 1)
    low = (bins - MARGIN_BINS) * step
    open_ended = (bins == 0) | (bins == 2 * MARGIN_BINS - 1)
    return pd.DataFrame(
        {"low": low, "high": low + step, "games": sums.margins[bins], "and_beyond": open_ended}
    )


def convergence(sums: Sums, confidence: Confidence = FIXED) -> pd.DataFrame:
    """The win rate and its interval as they stood after so many games."""
    sides = _sides(sums)
    so_far = np.cumsum(sums.stages[sums.stages[:, 0] > 0], axis=0).tolist()
    rows = [
        (stage[0] * sides, *share(*_share(stage[0], stage[1], stage[2], sides), confidence))
        for stage in so_far
    ]
    return pd.DataFrame(rows, columns=["games", *Estimate._fields])
