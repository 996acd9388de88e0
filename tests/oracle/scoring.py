"""What a side scores for a deal (section 8), and the special hands (section 6)."""

from collections import Counter

from .cards import (
    NATURALS,
    THREES,
    WILD,
    WILDS,
    all_cards,
    count_wilds,
    is_bonus_three,
    points,
    read_cards,
    read_groups,
)
from .melds import canastas, unfinished_kinds
from .presets import options_of


def score_side(case):
    """The points of a score case."""
    rules = options_of(case)
    if case.get("special_hand") is not None:
        return special_value(rules, read_cards(case["special_hand"]))
    return side_points(
        rules,
        melds=read_groups(case.get("melds", [])),
        hands=[read_cards(text) for text in case.get("hands", [])],
        threes=read_cards(case.get("threes", "")),
        went_out=case.get("went_out"),
    )


def side_points(rules, melds, hands, threes, went_out):
    """`threes` are those tabled; `went_out` is None, `out` or `concealed`."""
    finished = canastas(melds)
    total = sum(canasta_bonus(rules, rank, cards) for rank, cards in finished.items())

    if went_out == "concealed" and rules["concealed"] > 0:
        total += rules["concealed"]
    elif went_out:
        total += rules["going_out"]

    held = [card for hand in hands for card in hand if is_bonus_three(rules, card)]
    if rules["held_threes"] == "as-tabled":
        threes = threes + held
    else:
        total -= 5 * len(held)
    total += threes_sign(rules, melds) * threes_value(rules, threes)

    melded = points(all_cards(melds))
    total += -melded if rules["melds_need_canasta"] and not finished else melded

    unfinished = unfinished_kinds(melds)
    if rules["pure_sevens_and_aces"]:
        total -= rules["unfinished_pure"] * len(unfinished & {"7", "A"})
    if WILD in unfinished:
        total -= rules["unfinished_wild"]

    return total - sum(hand_cost(rules, hand) for hand in hands)


def canasta_bonus(rules, rank, cards):
    if rank == WILD:
        if cards.count("Jo") >= 4:
            return rules["wild_canasta"] + rules["four_jokers_extra"]
        if cards.count("Jo") == 0:
            return rules["wild_canasta"] + rules["all_twos_extra"]
        return rules["wild_canasta"]
    if count_wilds(cards):
        return rules["mixed_canasta"]
    if rules["pure_sevens_and_aces"] and rank in ("7", "A"):
        return rules["pure_canasta"]
    return rules["natural_canasta"]


def threes_value(rules, threes):
    scores = rules["three_scores"]
    return sum(scores[min(count, len(scores)) - 1] for count in Counter(threes).values())


def threes_sign(rules, melds):
    """Whether the side's threes count plus (1), minus (-1) or nothing (0)."""
    finished = len(canastas(melds))
    return {
        "nothing": 1,
        "meld": 1 if melds else -1,
        "canasta": 1 if finished else -1,
        "two-canastas": {0: -1, 1: 0}.get(finished, 1),
    }[rules["threes_need"]]


def hand_cost(rules, hand):
    """What one player's cards cost, bonus threes aside."""
    cost = points(card for card in hand if card not in THREES)
    if rules["threes"] == "classic":
        cost += rules["black_three_penalty"] * hand.count("3b")
    if rules["pure_sevens_and_aces"]:
        cost += rules["held_pure"] * sum(hand.count(rank) >= 3 for rank in ("7", "A"))
    return cost


def special_value(rules, hand):
    """The value of a special hand, or 0 if these cards are none."""
    values = [standard_special_value(rules, hand)]
    for entry in rules["more_specials"]:
        _, value, *groups = entry.split()
        if divides_into(Counter(hand), groups):
            values.append(int(value))
    return max(values)


def divides_into(held, groups):
    """Whether the cards, counted by kind, can be shared out so that each kind goes whole into one group."""
    if not groups:
        return not held
    for kinds in [*((kind,) for kind in held), WILDS]:
        cards = [card for card in held.elements() if card in kinds]
        if is_group(cards, groups[0]) and divides_into(held - Counter(cards), groups[1:]):
            return True
    return False


def is_group(cards, group):
    if group[-1] not in "nwxm":
        return cards == read_cards(group)
    allowed = {"n": NATURALS, "w": WILDS, "x": NATURALS + WILDS, "m": WILDS}[group[-1]]
    are_alike = len(set(cards)) == 1
    return len(cards) == int(group[:-1]) and set(cards) <= set(allowed) and (are_alike or group[-1] == "m")


def standard_special_value(rules, hand):
    """The value of a hand that has an option of its own. Every shape has exactly 14 cards."""
    naturals = Counter(card for card in hand if card in NATURALS)
    shape = sorted(naturals.values(), reverse=True)
    others = sorted(card for card in hand if card not in NATURALS)

    if shape == [1] * 11 and others in (["2", "3b", "Jo"], ["2", "3r", "Jo"]):
        return rules["straight"]
    if shape == [2] * 7 and not others:
        return rules["pairs"]
    wild_pair = others == ["2", "2"] or (others == ["Jo", "Jo"] and rules["wild_pairs_with_jokers"])
    if shape == [2] * 6 and "7" in naturals and "A" in naturals and wild_pair:
        return rules["wild_pairs"]
    if rules["garbage_shape"] == "4-4-3-3":
        garbage = shape == [4, 4, 3, 3] and not others
    else:
        garbage = shape == [3, 3, 3, 3] and others in (["2", "2"], ["Jo", "Jo"])
    return rules["garbage"] if garbage else 0
