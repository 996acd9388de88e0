"""The options for a side's first melds, and the talons that they earn."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from simcore.messages.text import counted, listed
from simcore.rules.options.declaring import (
    BOTH_GAMES,
    MAX_TOTAL,
    WILDS_IN_MELDS,
    Flag,
    Need,
    Section,
    option,
)
from simcore.rules.options.special_entries import MAX_POINTS
from simcore.rules.options.values import number, numbers, one_of

if TYPE_CHECKING:
    from simcore.rules.options import Options

_TALONS = Need("talons", lambda rules: bool(rules.talons))

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


_OPENING_NEEDS = {"three-naturals": "three naturals", "wild-free-meld": "no wild", "natural-meld": "no wild"}


def _minimums(rules: "Options") -> Iterator[str]:
    lowest, *higher = rules.opening_minimums
    if higher and rules.opening_by == "deal":
        minimums = [f"{minimum} in deal {deal}" for deal, minimum in enumerate(rules.opening_minimums, 1)]
        yield f"A side's first melds must come to a minimum in card points: {listed(minimums)} and later."
    elif higher:
        minimums = [f"{lowest} with a score below {rules.opening_steps[0]:,}"]
        for minimum, score in zip(higher, rules.opening_steps, strict=True):
            minimums.append(f"{minimum} from {score:,}")
        yield f"A side's first melds must come to a minimum in card points: {listed(minimums)}."
    elif lowest:
        yield f"A side's first melds must come to {lowest} card points."
    else:
        yield "Any meld opens."


def _needs(rules: "Options") -> Iterator[str]:
    if rules.opening_needs != "nothing":
        wild_meld_will_do = rules.wild_melds and rules.opening_needs != "natural-meld"
        alternative = ", or a wild meld" if wild_meld_will_do else ""
        yield f"The opening must include a meld with {_OPENING_NEEDS[rules.opening_needs]}{alternative}."


def _talons(rules: "Options") -> Iterator[str]:
    if not rules.talons:
        return
    sizes = listed(
        f"{counted(size, 'card')} for the {ordinal} side"
        for size, ordinal in zip(rules.talons, _ORDINALS, strict=False)
    )
    yield f"The player who opens gets a talon of extra cards, to pick up in his next turn: {sizes} to open."


_OpeningBy = Annotated[str, one_of({"score": "the side's score", "deal": "the number of the deal"})]
_OpeningNeeds = Annotated[
    str,
    one_of(
        {
            "nothing": "nothing special",
            "three-naturals": "a meld with three naturals",
            "wild-free-meld": "a meld with no wild, or a wild meld",
            "natural-meld": "a meld with no wild",
        }
    ),
]
_OpeningWithPile = Annotated[
    str,
    one_of(
        {
            "top-counts": "its top card counts toward the minimum",
            "pair-counts": "your pair counts, but not the top card",
            "neither-counts": "neither your pair nor the top card counts",
        }
    ),
]
_TalonsFrom = Annotated[
    str, one_of({"deal": "are set aside in the deal", "stock": "are drawn from the stock"})
]


class OpeningOptions(Section):
    heading = "Opening"

    opening_by: _OpeningBy = option(
        "score",
        "With score, a side's total decides which of the opening_minimums it needs. With deal, the first deal of a "
        "game has the first minimum, the second deal the second, and all later deals the last.",
        label="The minimum depends on",
        is_minor=True,
        games=BOTH_GAMES,
    )
    opening_minimums: Annotated[tuple[int, ...], numbers(0, MAX_POINTS)] = option(
        (15, 50, 90, 120),
        "A side needs this many card points to open, from the lowest band of scores to the highest, or from the first "
        "deal on. With opening_by = score, the list has one more value than opening_steps.",
        label="Minimums in card points, the lowest first",
        says=_minimums,
        is_minor=True,
        games=BOTH_GAMES,
    )
    opening_steps: Annotated[tuple[int, ...], numbers(-MAX_TOTAL, MAX_TOTAL)] = option(
        (0, 1500, 3000),
        "When a side's total reaches each of these scores, it needs the next of the opening_minimums. The scores must "
        "rise.",
        label="Scores from which the next minimum applies, like 0, 1500, 3000",
        needs=Need("opening_by = score", lambda rules: rules.opening_by == "score"),
        is_minor=True,
        games=BOTH_GAMES,
    )
    opening_needs: _OpeningNeeds = option(
        "nothing",
        "The opening must include a meld with at least three naturals (three-naturals) or a meld with no wild "
        "(wild-free-meld), or it may be any melds (nothing). A meld of wilds meets either need. With natural-meld, it "
        "must include a meld with no wild, and a meld of wilds will not do.",
        label="The opening must include",
        says=_needs,
        is_minor=True,
    )
    opening_mixed_canasta: Flag = option(
        True,
        "If false, the opening may not include a canasta of naturals and wilds.",
        label="The opening may include a mixed canasta",
        says={False: "The opening may not include a mixed canasta."},
        needs=WILDS_IN_MELDS,
        is_minor=True,
    )
    splash: Flag = option(
        False,
        "If true, an opening needs no minimum when it has seven naturals of one rank from the hand, with no wild on "
        "them.",
        label="Seven naturals of a rank open at any minimum (a splash)",
        says="Seven naturals of a rank from the hand, with no wild, open at any minimum (a splash).",
        is_minor=True,
    )
    opening_with_pile: _OpeningWithPile = option(
        "top-counts",
        "When a side opens by taking the pile, the top card and the pair that matches it both count toward the "
        "minimum (top-counts), only the pair does (pair-counts), or neither does (neither-counts).",
        label="If you open by taking the pile",
        says={
            "top-counts": (
                "If you open by taking the pile, its top card counts toward the minimum, "
                "but the cards under it do not."
            ),
            "never": "You may not take the pile until your side has opened.",
            "pair-counts": (
                "To open by taking the pile, you need a natural pair. The top card does not count toward the "
                "minimum; the pair does, if it is part of a meld from your hand."
            ),
            "neither-counts": (
                "To open by taking the pile, you need a natural pair. Neither the pair nor the top card counts "
                "toward the minimum."
            ),
        },
        hand_and_foot={
            "values": one_of(
                {"top-counts": "its top card counts toward the minimum", "never": "that is not allowed"}
            ),
            "meaning": "With top-counts, a side may open by taking the pile, and its top card counts toward the "
            "minimum. With never, a side that has not opened may not take the pile.",
        },
    )
    talons: Annotated[tuple[int, ...], numbers(1, 7)] = option(
        (),
        "The first side to open earns a talon of bonus cards of the first size, the second side one of the second "
        "size, and so on. There is at most one size for each side.",
        label="Talon cards for the first side to open, then for the second, like 4, 3",
        says=_talons,
    )
    talons_from: _TalonsFrom = option(
        "deal",
        "With deal, the talons are set aside in the deal. With stock, a player who opens without taking the pile "
        "draws his talon after he discards.",
        label="The talons",
        says={"deal": "The talons are set aside in the deal."},
        needs=_TALONS,
    )
    turn_card: Annotated[int, number(1, MAX_POINTS)] = option(
        9,
        "When talons come from the stock, none is given once the stock holds fewer cards than this.",
        label="No talon is drawn once the stock has fewer cards than",
        says="It is drawn from the stock. There is none if he took the pile, or if fewer than {} cards are left.",
        needs=Need(
            "talons with talons_from = stock",
            lambda rules: bool(rules.talons) and rules.talons_from == "stock",
        ),
        is_minor=True,
    )
    talon_opener_may_empty: Flag = option(
        False,
        "If true, a player whose opening earns a talon may lay all his cards but one, and discard that one, even "
        "though he may not go out. He then plays on with the talon.",
        label="A player who earns a talon may lay all his cards but one",
        says="A player who earns a talon may lay all his cards but one in that turn, and discard the last. If his "
        "side may not yet go out, he plays on with the talon.",
        needs=_TALONS,
        is_minor=True,
    )
