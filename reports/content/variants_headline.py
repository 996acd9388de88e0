"""The headline of `variants`: a sentence or two on the differences that matter most."""

from typing import NamedTuple

from reports.content.variants_figures import RuleSetFigures, can_compare_skill, shown
from reports.rendering.document import percent
from simcore.text import listed

MOST_GAMES_OVER_LIMIT = 0.1
"""A rule set fits a time limit if no more than this share of its games run over."""


class _Phrase(NamedTuple):
    """How a sentence states a measure. The braces stand for its value, which has this many decimal places."""

    text: str
    places: int


# Of two differences of the same size, the one that comes first here matters more to a player.
_PHRASES = {
    "minutes_per_game": _Phrase("a game takes about {} minutes", 0),
    "deals_per_game": _Phrase("a game has {} deals", 1),
    "skill_per_game": _Phrase("the better side wins {} % of the games", 0),
    "blowout_rate": _Phrase("{} % of the games are blow-outs", 0),
    "turns_per_deal": _Phrase("a deal lasts {} turns", 0),
    "comeback_rate": _Phrase("{} % of the games are won from far behind", 0),
    "stock_out_rate": _Phrase("the stock runs out in {} % of the deals", 0),
    "pile_takes_per_deal": _Phrase("the pile is taken {} times a deal", 1),
    "canastas_per_deal": _Phrase("a deal has {} canastas", 1),
    "points_per_side_per_deal": _Phrase("a side scores {} points a deal", 0),
    "winning_margin": _Phrase("a game is won by {} points", 0),
    "deal_score_spread": _Phrase("a deal's score swings by {} points", 0),
    "cards_per_pile": _Phrase("a taken pile has {} cards", 1),
    "natural_canastas_per_deal": _Phrase("a deal has {} natural canastas", 1),
    "concealed_rate": _Phrase("{} % of the deals end with a concealed hand", 0),
    "first_seat_edge": _Phrase("starting is worth {} wins in 100 games", 0),
}
_WEIGHT_OF_SIZE = {
    "much higher": 3,
    "much lower": 3,
    "higher": 2,
    "lower": 2,
    "slightly higher": 1,
    "slightly lower": 1,
}
_MOST_EXTRA_PLACES = 3


def headline(rule_sets: list[RuleSetFigures], time_limit: float | None) -> str:
    """Return the answer to the user's question: which rules fit the time limit, or else what differs most."""
    if time_limit is not None:
        return _fit_and_skill(rule_sets, time_limit)
    measures = _weightiest_measures(rule_sets)[:2]
    if measures:
        return " ".join(_contrast(measure, rule_sets) for measure in measures)
    if any(one.differs_in(measure) for one in rule_sets for measure in one.sizes):
        return "The games are much alike. The table shows what differs."
    if any("not clear" in one.sizes.values() for one in rule_sets):
        return "These games show no clear difference. More games (--games) may show one."
    return "No difference that matters."


def _weightiest_measures(rule_sets: list[RuleSetFigures]) -> list[str]:
    """Return the measures in which the rule sets clearly differ, with the weightiest first."""
    weights = {
        measure: max(_WEIGHT_OF_SIZE.get(one.sizes.get(measure, ""), 0) for one in rule_sets)
        for measure in _PHRASES
    }
    if not can_compare_skill(rule_sets):
        weights["skill_per_game"] = 0
    if weights["minutes_per_game"]:  # The number of deals would say the same again.
        weights["deals_per_game"] = 0
    return sorted((measure for measure in weights if weights[measure]), key=lambda measure: -weights[measure])


def _contrast(measure: str, rule_sets: list[RuleSetFigures]) -> str:
    """Return a sentence on the two rule sets that are furthest apart in a measure."""
    candidates = [rule_sets[0], *(one for one in rule_sets if one.differs_in(measure))]
    by_value = sorted(candidates, key=lambda one: one.values[measure].value)
    earlier, later = sorted((by_value[0], by_value[-1]), key=rule_sets.index)
    phrase = _PHRASES[measure]
    for places in range(phrase.places, phrase.places + _MOST_EXTRA_PLACES):
        before, after = (shown(measure, one.values[measure], places) for one in (earlier, later))
        if before != after:
            break
    unit = " %" if "%" in phrase.text else ""
    return (
        f"Under {later.name}, {phrase.text.format(after)}, compared with {before}{unit} under {earlier.name}."
    )


def _fit_and_skill(rule_sets: list[RuleSetFigures], time_limit: float) -> str:
    def share_over(one: RuleSetFigures) -> float:
        return one.values["over_limit_rate"].value

    in_time = f"at least 9 games in 10 within {time_limit:g} minutes"
    fitting = [one for one in rule_sets if share_over(one) <= MOST_GAMES_OVER_LIMIT]
    if not fitting:
        closest = min(rule_sets, key=lambda one: (share_over(one), one.minutes[50]))
        return (
            f"At the assumed pace, none of these rule sets finishes {in_time}. The closest is {closest.name}, "
            f"where {percent(share_over(closest), 0)} of the games run over."
        )
    if len(fitting) == 1:
        return f"At the assumed pace, only {fitting[0].name} finishes {in_time}."
    names = listed(one.name for one in fitting)
    return f"At the assumed pace, {names} finish {in_time}. {_most_skill(fitting)}"


def _most_skill(rule_sets: list[RuleSetFigures]) -> str:
    if len({one.sides for one in rule_sets}) > 1:
        return "They have different numbers of sides, so their skill cannot be compared."
    fair = [one for one in rule_sets if one.is_skill_fair]
    if len(fair) < 2:
        return "To compare fairly how much skill counts in them, add --retune."
    unfair = listed(one.name for one in rule_sets if not one.is_skill_fair)
    start = (
        f"Leaving aside {unfair}, where skill cannot be judged without --retune," if unfair else "Of these,"
    )
    best = max(fair, key=lambda one: one.values["skill_per_game"].value)
    skill = best.values["skill_per_game"]
    close = [one.name for one in fair if one.values["skill_per_game"].high >= skill.low]
    if len(close) > 1:
        return f"{start} {listed(close)} reward skill most, and are too close to call."
    return f"{start} {best.name} rewards skill most: the better side wins {percent(skill.value, 0)} of the games."
