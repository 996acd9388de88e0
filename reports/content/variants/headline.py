"""The headline of `variants`: a few sentences on the differences that matter most, as far as the players agree."""

from collections.abc import Callable

from reports.content.variants.figures import SKILL_MEASURES, RuleSetFigures, can_compare_skill, shown
from reports.rendering.document import percent
from simcore.experiments.variants.agreement import DEPENDS, NOT_CONFIRMED, direction_of, strength_of
from simcore.experiments.variants.measures import NOT_CLEAR
from simcore.experiments.variants.vocabulary import ALL_MEASURES, LABELS
from simcore.messages.text import listed

MOST_GAMES_OVER_LIMIT = 0.1
"""A rule set fits a time limit if no more than this share of its games run over."""
_MOST_EXTRA_PLACES = 3


def headline(
    rule_sets: list[RuleSetFigures], time_limit: float | None, ranked_by: str | None, hint: str
) -> str:
    """Return the answer to the user's question. `hint` says how to play more games, for when nothing is clear."""
    sentences = [_unfinished(rule_sets)]
    if ranked_by:
        sentences.append(_ends_of_ranking(rule_sets, ranked_by))
    elif time_limit is not None:
        sentences.append(_fit_and_skill(rule_sets, time_limit))
    else:
        agreed = _weightiest_measures(
            rule_sets, lambda size: 1 + strength_of(size) if direction_of(size) else 0
        )
        sentences += [_contrast(measure, rule_sets) for measure in agreed[:2]]
        sentences.append(_disagreement(rule_sets))
    return " ".join(filter(None, sentences)) or _nothing_to_state(rule_sets, hint)


def _unfinished(rule_sets: list[RuleSetFigures]) -> str:
    names = [one.name for one in rule_sets if not one.finishes]
    if not names:
        return ""
    return (
        f"Games of {listed(names)} do not finish: many are still not won when the limit on the number of deals "
        "stops them. So nothing is said here of their length, or of how they end."
    )


def _nothing_to_state(rule_sets: list[RuleSetFigures], hint: str) -> str:
    sizes = {size for one in rule_sets for size in one.sizes.values()}
    if NOT_CONFIRMED in sizes and len(rule_sets[0].by_player) > 1:
        return f"No change in the game is confirmed by both players. {hint}".strip()
    if NOT_CONFIRMED in sizes:
        return "The table shows what one player found, which may be a quirk of its own."
    if DEPENDS in sizes or any(one.differs_in(measure) for one in rule_sets for measure in one.sizes):
        return "The games are much alike. The table shows what differs."
    return (
        f"These games show no clear difference. {hint}".strip()
        if NOT_CLEAR in sizes
        else "No difference that matters."
    )


def _weightiest_measures(rule_sets: list[RuleSetFigures], weight_of: Callable[[str], int]) -> list[str]:
    """Return the measures whose size has any weight under some rule set, with the weightiest first."""
    stated = sorted(
        (name for name in ALL_MEASURES if ALL_MEASURES[name].phrase),
        key=lambda name: -ALL_MEASURES[name].interest,
    )
    weights = {name: max(weight_of(one.sizes.get(name, "")) for one in rule_sets) for name in stated}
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
    # The players were found to agree only on differences from the first rule set.
    if len(earlier.by_player) > 1:
        earlier = rule_sets[0]
    return f"Under {later.name}, {_figures(measure, earlier, later)}."


def _figures(measure: str, earlier: RuleSetFigures, later: RuleSetFigures) -> str:
    """Return what each player found of a measure under the later rule set, compared with the earlier."""
    words = ALL_MEASURES[measure]
    unit = " %" if "%" in words.phrase else ""
    found = {}
    for player in later.by_player:
        for places in range(words.places, words.places + _MOST_EXTRA_PLACES):
            found[player] = [
                shown(measure, one.by_player[player][measure], places) for one in (earlier, later)
            ]
            if len(set(found[player])) > 1:
                break
    (first, (before, after)), *others = found.items()
    text = f"{words.phrase.format(after)}, compared with {before}{unit} under {earlier.name}"
    if not others:
        return text
    second, (before, after) = others[0]
    return f"{text}, when {first} plays; for {second} it is {after}{unit} against {before}{unit}"


def _disagreement(rule_sets: list[RuleSetFigures]) -> str:
    """Return the sentences on the first measure in which the players differ, and on how many more there are."""
    measures = _weightiest_measures(rule_sets, lambda size: size == DEPENDS)
    if not measures:
        return ""
    # Players ask most often whether a rule makes games closer.
    measure = "blowout_rate" if "blowout_rate" in measures else measures[0]
    later = next(one for one in rule_sets if one.sizes[measure] == DEPENDS)
    more = " The table marks the others of that kind." if len(measures) > 1 else ""
    return (
        f"The effect on {_subject(measure)} depends on who plays: under {later.name}, "
        f"{_figures(measure, rule_sets[0], later)}.{more}"
    )


def _subject(measure: str) -> str:
    return LABELS[measure].partition(",")[0].lower()


def _extremes(rule_sets: list[RuleSetFigures], measure: str, sign: int) -> list[RuleSetFigures]:
    """Return the rule sets that could have the highest value for some player. A `sign` of -1 asks for the lowest.

    If none of them could have it for every player, the players disagree, and the list is empty.
    """

    def could_lead(one: RuleSetFigures, player: str) -> bool:
        ends = [sorted(sign * end for end in other.by_player[player][measure][1:]) for other in rule_sets]
        return ends[rule_sets.index(one)][1] >= max(low for low, _ in ends)

    leads = [[could_lead(one, player) for player in one.by_player] for one in rule_sets]
    if not any(map(all, leads)):
        return []
    return [one for one, by_player in zip(rule_sets, leads, strict=True) if any(by_player)]


def _ends_of_ranking(rule_sets: list[RuleSetFigures], measure: str) -> str:
    if measure in SKILL_MEASURES and not can_compare_skill(rule_sets):
        return "Skill cannot be compared fairly among these rule sets, so their order says little."
    if ALL_MEASURES[measure].needs_end:
        rule_sets = [one for one in rule_sets if one.finishes]
    if len(rule_sets) < 2:
        return ""
    sentences = []
    for word, sign in (("lowest", -1), ("highest", 1)):
        names = [one.name for one in _extremes(rule_sets, measure, sign)]
        if not names:
            sentences.append(f"Which is {word} depends on who plays.")
        elif len(names) == 1:
            sentences.append(f"The {word} is {names[0]}.")
        else:
            sentences.append(f"For the {word}, {listed(names)} are too close to call.")
    return " ".join([f"The rule sets are ranked by {_subject(measure)}.", *sentences])


def _fit_and_skill(rule_sets: list[RuleSetFigures], time_limit: float) -> str:
    def shares_over(one: RuleSetFigures) -> list[float]:
        return [values["over_limit_rate"].value for values in one.by_player.values()]

    in_time = f"at least 9 games in 10 within {time_limit:g} minutes"
    fitting = [one for one in rule_sets if max(shares_over(one)) <= MOST_GAMES_OVER_LIMIT]
    borderline = [
        one.name for one in rule_sets if min(shares_over(one)) <= MOST_GAMES_OVER_LIMIT and one not in fitting
    ]
    depends = f" For {listed(borderline)}, that depends on who plays." if borderline else ""
    if not fitting:
        verb = "surely finishes" if borderline else "finishes"
        closest = min(rule_sets, key=lambda one: (max(shares_over(one)), one.minutes[50]))
        return (
            f"At the assumed pace, none of these rule sets {verb} {in_time}.{depends} The closest is "
            f"{closest.name}, where up to {percent(max(shares_over(closest)), 0)} of the games run over."
        )
    if len(fitting) == 1:
        return f"At the assumed pace, only {fitting[0].name} finishes {in_time}.{depends}"
    names = listed(one.name for one in fitting)
    return f"At the assumed pace, {names} finish {in_time}.{depends} {_most_skill(fitting)}"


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
    best = _extremes(fair, "skill_per_game", 1)
    if not best:
        return f"{start} which rewards skill most depends on who plays."
    if len(best) > 1:
        return f"{start} {listed(one.name for one in best)} reward skill most, and are too close to call."
    skill = percent(best[0].values["skill_per_game"].value, 0)
    return f"{start} {best[0].name} rewards skill most: the better side wins {skill} of the games."
