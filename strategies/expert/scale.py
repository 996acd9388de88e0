"""Estimate from the rules alone how large the scores of a deal are.

The net measures everything in spreads, so that one net can play tables whose points differ tenfold. Training
measures the spread under its own rules. Under others it is taken to grow in proportion to `point_scale`.
"""

from typing import Any

# These factors on the spread are rounded from the presets' measured spreads.
_WITH_THREE_SIDES, _NEVER_FROZEN, _EACH_FURTHER_CANASTA = 0.58, 0.72, 0.15
_CARD_POINTS = 350.0


def point_scale(rules: Any) -> float:
    """Return a rough standard deviation of a deal's margin. `rules` is `view.rules`.

    Each source of points is taken to vary by itself, by its value times a typical difference in its count.
    """
    variance = (
        _squared(_CARD_POINTS) + _squared(1.0 * rules.going_out) + _squared(1.5 * rules.three_scores[2])
    )
    variance += _squared(1.3 * rules.natural_canasta) + _squared(
        2.2 * rules.mixed_canasta * bool(rules.max_wilds)
    )
    if not rules.american_threes:
        variance += _squared(0.5 * rules.black_three_penalty)
    if rules.pure_sevens_and_aces:
        variance += _squared(0.5 * rules.pure_canasta) + _squared(0.3 * rules.unfinished_pure)
        variance += _squared(0.2 * rules.held_pure)
    if rules.hand_and_foot:
        variance += _squared(1.0 * rules.red_three_penalty)
    if rules.wild_melds:
        variance += _squared(0.55 * rules.wild_canasta) + _squared(0.25 * rules.unfinished_wild)
    scale: float = variance**0.5 * (1 + _EACH_FURTHER_CANASTA * (rules.canastas_to_go_out - 1))
    if rules.sides > 2:
        scale *= _WITH_THREE_SIDES
    return scale * _NEVER_FROZEN if rules.frozen_never else scale


def _squared(points: float) -> float:
    return points * points
