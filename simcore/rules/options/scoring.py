"""The options for scoring a deal."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from simcore.cards.kinds import ACE, BLACK_THREE, EIGHT, JOKER, KING, NAMES, POINTS, SEVEN
from simcore.messages.text import listed
from simcore.rules.options.declaring import (
    BOTH_GAMES,
    CLASSIC_THREES,
    ONLY_HAND_AND_FOOT,
    WILD_MELDS,
    Flag,
    Need,
    Points,
    Section,
    option,
)
from simcore.rules.options.special_entries import MAX_POINTS
from simcore.rules.options.values import number, numbers, one_of

if TYPE_CHECKING:
    from simcore.rules.options import Options

_PURE_SEVENS_AND_ACES = Need("pure_sevens_and_aces = true", lambda rules: rules.pure_sevens_and_aces)

_THREES_NEED = {
    "nothing": "",
    "meld": " They count minus if the side has not melded.",
    "canasta": " They count minus if the side has no canasta.",
    "two-canastas": " They count minus if the side has no canasta, and nothing if it has only one.",
}


def _card_scores(rules: "Options") -> Iterator[str]:
    lowest_ten = EIGHT + rules.lowest_ten - 8
    yield (
        f"Cards: joker {POINTS[JOKER]}; ace and two {POINTS[ACE]}; king to {NAMES[lowest_ten]} {POINTS[KING]}; "
        f"{NAMES[lowest_ten - 1]} to four {POINTS[SEVEN]}."
    )
    exception = ", but minus if the side has no canasta" if rules.melds_need_canasta else ""
    held = "in a hand or a foot" if rules.hand_and_foot else "in hand"
    yield f"Melded cards count plus{exception}. Cards {held} count minus."


def _canastas(rules: "Options") -> str:
    canastas = f"natural {rules.natural_canasta:,}; mixed {rules.mixed_canasta:,}"
    if rules.pure_sevens_and_aces:
        canastas += f"; natural sevens or aces {rules.pure_canasta:,}"
    return f"Canastas: {canastas}."


def _wild_canasta(rules: "Options") -> str:
    values = f"{rules.wild_canasta:,}"
    if rules.four_jokers_extra:
        values += f"; {rules.wild_canasta + rules.four_jokers_extra:,} with four jokers"
    if rules.all_twos_extra:
        values += f"; {rules.wild_canasta + rules.all_twos_extra:,} with no joker"
    return f"A wild canasta: {values}."


def _going_out(rules: "Options") -> str:
    concealed = f"; concealed, {rules.concealed:,}" if rules.concealed else ""
    return f"Going out: {rules.going_out:,}{concealed}."


def _three_scores(rules: "Options") -> str:
    # A pack has two threes of each colour. Any beyond the end of the list score its last value.
    most_threes = 2 * rules.packs
    last = len(rules.three_scores) - 1
    scores = listed(f"{rules.three_scores[min(index, last)]:,}" for index in range(most_threes))
    threes = "threes of a colour" if rules.threes == "american" else "red threes"
    return f"1 to {most_threes} {threes}: {scores}.{_THREES_NEED[rules.threes_need]}"


def _held_threes(rules: "Options") -> str:
    three = "three" if rules.threes == "american" else "red three"
    worth = "costs 5" if rules.held_threes == "five-points" else "counts as if it were on the table"
    return f"A {three} still in hand {worth}."


_ThreesNeed = Annotated[
    str,
    one_of(
        {
            "meld": "once the side has melded",
            "nothing": "always",
            "canasta": "once the side has a canasta",
            "two-canastas": "once the side has two canastas",
        }
    ),
]
_HeldThrees = Annotated[
    str, one_of({"as-tabled": "counts as if it were on the table", "five-points": "costs 5"})
]


class ScoringOptions(Section):
    heading = "Scoring"

    melds_need_canasta: Flag = option(
        False,
        "If true, the melded cards of a side with no canasta count against it.",
        label="Melded cards count minus if the side has no canasta",
        says=_card_scores,
    )
    lowest_ten: Annotated[int, number(8, 10)] = option(
        8,
        "This is the lowest rank that is worth 10 points, in an opening as in the score. Lower ranks are worth 5.",
        label="The lowest rank that is worth 10 points",
        says=_card_scores,
        is_minor=True,
        games=ONLY_HAND_AND_FOOT,
    )
    natural_canasta: Points = option(
        500,
        "A canasta with no wild earns this bonus.",
        label="A natural canasta",
        says=_canastas,
        games=BOTH_GAMES,
    )
    mixed_canasta: Points = option(
        300,
        "A canasta of naturals and wilds earns this bonus.",
        label="A mixed canasta",
        games=BOTH_GAMES,
    )
    sevens_canasta: Points = option(
        0,
        "If above 0, a natural canasta of sevens earns this bonus in place of natural_canasta.",
        label="A natural canasta of sevens (0 if it is like any other)",
        says="A natural canasta of sevens scores {:,} instead.",
        games=ONLY_HAND_AND_FOOT,
    )
    pure_canasta: Points = option(
        2500,
        "With pure_sevens_and_aces, a natural canasta of sevens or aces earns this bonus in place of natural_canasta.",
        label="A natural canasta of sevens or aces, where they take no wild",
        needs=_PURE_SEVENS_AND_ACES,
    )
    wild_canasta: Points = option(
        2000,
        "A canasta of wilds earns this bonus.",
        label="A wild canasta",
        says=_wild_canasta,
        needs=WILD_MELDS,
        games=BOTH_GAMES,
    )
    four_jokers_extra: Points = option(
        0,
        "A canasta of wilds earns this much more if it has four or more jokers.",
        label="Extra for a wild canasta with four jokers",
        needs=WILD_MELDS,
    )
    all_twos_extra: Points = option(
        0,
        "A canasta of wilds earns this much more if it has no joker.",
        label="Extra for a wild canasta with no joker",
        needs=WILD_MELDS,
    )
    going_out: Points = option(
        100,
        "The side that goes out earns this bonus.",
        label="Going out",
        says=_going_out,
        games=BOTH_GAMES,
    )
    concealed: Points = option(
        200,
        "A player who goes out having laid nothing in earlier turns earns this bonus in place of going_out. With 0, "
        "there is no going out concealed.",
        label="Going out concealed (0 if there is no such thing)",
        otherwise=0,
    )
    three_scores: Annotated[tuple[int, ...], numbers(0, MAX_POINTS)] = option(
        (100, 200, 300, 800, 1000, 1200),
        "One bonus three of a colour scores the first value, two score the second, and so on. Any more than the list "
        "covers score its last value.",
        label="One, two or more bonus threes of a colour",
        says=_three_scores,
        is_minor=True,
    )
    red_three_bonus: Points = option(
        0,
        "With classic threes, each red three on the table earns this bonus.",
        label="Each red three on the table",
        says=lambda rules: (
            f"Each red three on the table: {rules.red_three_bonus:,}.{_THREES_NEED[rules.threes_need]}"
        ),
        needs=CLASSIC_THREES,
        is_minor=True,
        games=ONLY_HAND_AND_FOOT,
    )
    threes_need: _ThreesNeed = option(
        "meld",
        "A side's bonus threes count against it unless it has a meld (meld) or a canasta (canasta); with nothing, "
        "they always count for it. With two-canastas, they count against a side with no canasta, and score nothing "
        "for a side with one.",
        label="Bonus threes count plus",
        hand_and_foot={"needs": CLASSIC_THREES},
    )
    held_threes: _HeldThrees = option(
        "as-tabled",
        "A bonus three left in a hand is scored with the side's tabled threes (as-tabled), or costs five points "
        "(five-points).",
        label="A bonus three still in hand",
        says=_held_threes,
        needs=Need(
            "threes = american or last_three_stays = true",
            lambda rules: rules.threes == "american" or rules.last_three_stays,
        ),
        is_minor=True,
    )
    red_three_penalty: Points = option(
        0,
        "Each red three left in a hand or a foot costs this many points.",
        label="The cost of a red three in a hand or a foot",
        games=ONLY_HAND_AND_FOOT,
    )
    black_three_penalty: Points = option(
        5,
        "With classic threes, each black three left in a hand costs this many points.",
        label="The cost of a black three in hand",
        says=lambda rules: (
            f"A black three counts {POINTS[BLACK_THREE]} melded, and costs {rules.black_three_penalty:,} in hand."
        ),
        needs=CLASSIC_THREES,
        hand_and_foot={
            "meaning": "Each black three left in a hand or a foot costs this many points.",
            "says": lambda rules: (
                f"In a hand or a foot, a red three costs {rules.red_three_penalty:,}, "
                f"and a black three {rules.black_three_penalty:,}."
            ),
            "needs": None,
            "is_minor": True,
        },
    )
    unfinished_pure: Points = option(
        2500,
        "With pure_sevens_and_aces, each unfinished meld of sevens, or of aces with no wild, costs this many points.",
        label="The cost of an unfinished meld of sevens, or of aces with no wild",
        says="An unfinished meld of sevens, or of aces with no wild, costs {:,}.",
        needs=_PURE_SEVENS_AND_ACES,
    )
    held_pure: Points = option(
        1500,
        "With pure_sevens_and_aces, a player left with three or more sevens loses this many points, and likewise for "
        "aces.",
        label="The cost of three or more sevens, or aces, in one hand",
        says="Three or more sevens, or aces, in one hand cost {:,}.",
        needs=_PURE_SEVENS_AND_ACES,
    )
    unfinished_wild: Points = option(
        0,
        "An unfinished meld of wilds costs this many points.",
        label="The cost of an unfinished wild meld",
        says="An unfinished wild meld costs {:,}.",
        needs=WILD_MELDS,
    )
