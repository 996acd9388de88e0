"""The options for taking the pile, and for discarding."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from simcore.messages.text import counted, listed
from simcore.rules.options.declaring import (
    BOTH_GAMES,
    ONLY_HAND_AND_FOOT,
    WILD_MELDS,
    Flag,
    Need,
    Section,
    option,
)
from simcore.rules.options.values import any_of, number, one_of

if TYPE_CHECKING:
    from simcore.rules.options import Options

_UNFROZEN_PILE = Need("a pile that is not always frozen", lambda rules: rules.frozen != "always")


def _taking(rules: "Options") -> Iterator[str]:
    if rules.take_cards == 1:
        yield "The top card must be a natural. Lay it at once. You get no other card."
    else:
        some = f"at most {counted(rules.take_cards - 1, 'card')} from under it"
        rest = some if rules.take_cards else "the rest of the pile"
        yield f"The top card must be a natural. Lay it at once, and then pick up {rest}."
    if rules.frozen == "always":
        yield "The pile is always frozen: you need a natural pair of its rank from your hand."
    else:
        meld = "meld" if rules.take_onto_canasta else "unfinished meld"
        ways = ["with a natural pair from your hand", f"on your side's {meld}"]
        if rules.take_with_wild:
            ways.append("with one natural and a wild")
        yield f"Lay it {listed(ways, 'or')}."
    if rules.frozen == "classic":
        three = (
            " or any three" if rules.black_three_freezes else " or a red three" * (rules.threes != "penalty")
        )
        yield (
            f"The pile is frozen while it holds a wild{three}, and for a side that has not opened. "
            "Then only the natural pair will do."
        )
    if rules.frozen == "never":
        yield "The pile is never frozen."


def _discards(rules: "Options") -> Iterator[str]:
    if rules.threes == "american":
        yield "Threes are never discarded."
    else:
        yield "Red threes are never discarded. A black three keeps the next player from taking the pile."
    if not rules.discard_wilds:
        yield "A wild may be discarded only to go out."


def _bans(rules: "Options") -> Iterator[str]:
    banned = [name for ban, name in (("7", "a seven"), ("A", "an ace")) if ban in rules.empty_pile_bans]
    if banned:
        yield f"Never discard {listed(banned, 'or')} on an empty pile, even to go out."
    if "dead" in rules.empty_pile_bans:
        yield "On an empty pile, discard no rank in which there is a canasta, if you have another discard."
    if banned or not rules.discard_wilds:
        yield "If you drew, laid nothing and hold no allowed discard, throw a natural; failing that, a wild."


_Frozen = Annotated[
    str,
    one_of({"classic": "by a wild or a red three, and until you open", "always": "always", "never": "never"}),
]
_TakeWithOneCard = Annotated[
    str, one_of({"unless-single": "any pile but one of one card", "never": "no pile", "always": "any pile"})
]
_EmptyPileBans = Annotated[
    tuple[str, ...], any_of({"7": "a seven", "A": "an ace", "dead": "a rank in which there is a canasta"})
]


class TakingOptions(Section):
    heading = "Taking the pile"

    frozen: _Frozen = option(
        "classic",
        "A frozen pile can be taken only with a natural pair. With classic, it is frozen while it holds a wild or a "
        "red three, and for a side that has not opened. It can instead be frozen always, or never.",
        label="The pile is frozen",
        says=_taking,
        games=BOTH_GAMES,
    )
    black_three_freezes: Flag = option(
        False,
        "If true, a black three anywhere in the pile freezes it, as a wild does.",
        label="A black three freezes the pile too",
        needs=Need(
            "frozen = classic and threes = classic", lambda rules: rules.frozen == rules.threes == "classic"
        ),
    )
    take_with_wild: Flag = option(
        True,
        "If false, taking the pile for a new meld needs a natural pair, and one natural with a wild will not do.",
        label="The pile may be taken with one natural and a wild",
        needs=_UNFROZEN_PILE,
        games=BOTH_GAMES,
    )
    take_onto_canasta: Flag = option(
        True,
        "If false, taking the pile needs a natural pair when its top card matches one of the side's finished "
        "canastas.",
        label="Its top card may be laid on your finished canasta without a pair",
        needs=_UNFROZEN_PILE,
        games=BOTH_GAMES,
    )
    take_cards: Annotated[int, number(0, 20)] = option(
        0,
        "A player who takes the pile gets this many cards from its top, the top card included. With 0, he gets the "
        "whole pile.",
        label="Cards that a take brings, the top one included (0 for the whole pile)",
        games=ONLY_HAND_AND_FOOT,
    )
    smallest_pile: Annotated[int, number(1, 1000)] = option(
        1,
        "A pile of fewer cards than this may not be taken. With 1000, no pile ever is.",
        label="The pile may be taken once it has this many cards",
        says=lambda rules: (
            f"A pile of fewer than {rules.smallest_pile:,} cards may not be taken."
            if rules.smallest_pile > 1
            else ""
        ),
        games=ONLY_HAND_AND_FOOT,
    )
    take_wild_top: Flag = option(
        False,
        "If true, a wild on top of the pile may be taken, frozen or not, by laying it in the meld of wilds with two of "
        "the same card from the hand.",
        label="A wild on top may be taken for the meld of wilds, with two of the same card",
        says="A wild on top may be taken too, if you lay it in a meld of wilds with two of the same card.",
        needs=WILD_MELDS,
        is_minor=True,
        games=ONLY_HAND_AND_FOOT,
    )
    take_with_one_card: _TakeWithOneCard = option(
        "unless-single",
        "A player who holds one card may take the pile always, never, or only if it has more than one card "
        "(unless-single).",
        label="A player with one card may take",
        says={
            "never": "A player with one card may not take the pile.",
            "unless-single": "A player with one card may not take a pile of one card.",
        },
        is_minor=True,
        otherwise="always",
    )
    forced_take: Flag = option(
        True,
        "If true, once the stock is empty a player must take the pile if he can add its top card to one of his side's "
        "melds and still discard and keep a card.",
        label="When the stock is empty, you must take the pile if its top card fits your meld",
        says="When the stock is empty, you must take the pile if you can add its top card to a meld and then "
        "discard.",
        needs=_UNFROZEN_PILE,
        is_minor=True,
        otherwise=False,
    )


class DiscardOptions(Section):
    heading = "Discarding"

    discard_wilds: Flag = option(
        True,
        "If false, a wild may be discarded only to go out.",
        label="A wild may be discarded at any time",
        says=_discards,
    )
    empty_pile_bans: _EmptyPileBans = option(
        (),
        "These cards may not be discarded on an empty pile. The word dead means any rank in which a side has a "
        "canasta, and that ban holds only if the player has another card to discard.",
        label="On an empty pile, never discard",
        says=_bans,
    )
