"""The options for going out."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from simcore.messages.text import counted, listed
from simcore.rules.options.declaring import (
    BOTH_GAMES,
    CLASSIC_THREES,
    ONLY_HAND_AND_FOOT,
    Flag,
    Need,
    Section,
    option,
)
from simcore.rules.options.values import any_of, number

if TYPE_CHECKING:
    from simcore.rules.options import Options


_MOST_BOOKS = 10
_PARTNERS = Need("more players than sides", lambda rules: rules.players > rules.sides)
_UNFINISHED_BARS_OUT = {"7": "sevens", "A": "aces with no wild", "wild": "wilds"}


def _going_out(rules: "Options") -> Iterator[str]:
    canastas = counted(rules.canastas_to_go_out, "canasta")
    if not rules.canastas_to_go_out:
        canastas = "a meld other than black threes" if rules.threes == "classic" else "a meld"
    if rules.natural_canastas_to_go_out:
        canastas += f", {rules.natural_canastas_to_go_out} of them natural"
    yield f"You go out by emptying your hand, once your side has {canastas}."
    if rules.players > rules.sides:
        yield "You may first ask your partner, and must then do as he says."


def _going_out_from_the_foot(rules: "Options") -> str:
    needed = {
        "natural": rules.natural_canastas_to_go_out,
        "mixed": rules.mixed_canastas_to_go_out,
        "wild": rules.wild_canastas_to_go_out,
    }
    kinds = listed(f"{count} {kind}" for kind, count in needed.items() if count)
    canastas = counted(rules.canastas_to_go_out, "canasta") + (f", with at least {kinds}" if kinds else "")
    return f"You go out by playing the last card of your foot, once your side has {canastas}."


def _barring_melds(rules: "Options") -> Iterator[str]:
    if rules.unfinished_bars_out:
        melds = listed([_UNFINISHED_BARS_OUT[meld] for meld in rules.unfinished_bars_out], "or")
        yield f"You may not go out with an unfinished meld of {melds}."


def _concealed(rules: "Options") -> str:
    conditions = "you laid nothing in earlier turns"
    if rules.concealed_needs_own_canasta:
        conditions += ", lay a canasta of your own and add to no earlier meld"
    return (
        f"You go out concealed if {conditions}. After a draw from the stock, that needs no opening minimum."
    )


_UnfinishedBarsOut = Annotated[
    tuple[str, ...], any_of({"7": "sevens", "A": "aces with no wild", "wild": "wilds"})
]


class GoingOutOptions(Section):
    heading = "Going out"

    canastas_to_go_out: Annotated[int, number(0, 4)] = option(
        1,
        "A side needs this many canastas to go out. With 0, it still needs a meld other than black threes.",
        label="Canastas needed to go out",
        says=_going_out,
        hand_and_foot={
            "values": number(1, _MOST_BOOKS),
            "meaning": "A side needs this many canastas, of any kinds, to go out. "
            "They must cover the next three options.",
            "says": _going_out_from_the_foot,
        },
    )
    natural_canastas_to_go_out: Annotated[int, number(0, 4)] = option(
        0,
        "This many of the canastas needed to go out must be natural.",
        label="How many of them must be natural",
        hand_and_foot={"values": number(0, _MOST_BOOKS)},
    )
    mixed_canastas_to_go_out: Annotated[int, number(0, _MOST_BOOKS)] = option(
        0,
        "This many of the canastas needed to go out must be mixed. A spare natural one will not do.",
        label="How many of them must be mixed",
        games=ONLY_HAND_AND_FOOT,
    )
    wild_canastas_to_go_out: Annotated[int, number(0, _MOST_BOOKS)] = option(
        0,
        "This many of the canastas needed to go out must be of wilds alone.",
        label="How many of them must be wild",
        games=ONLY_HAND_AND_FOOT,
    )
    final_discard: Flag = option(
        False,
        "If true, a player who goes out must discard his last card, and may not meld it.",
        label="The last card must be discarded",
        says={True: "The last card must be discarded.", False: "The last card may be laid or discarded."},
        games=BOTH_GAMES,
    )
    partner_in_foot: Flag = option(
        False,
        "If true, a player may go out only once every other player of his side has picked up his foot.",
        label="You may go out only once your partners have picked up their feet",
        says="Each partner must have picked up his foot.",
        needs=_PARTNERS,
        games=ONLY_HAND_AND_FOOT,
    )
    must_ask: Flag = option(
        False,
        "If true, a player who has a partner must ask before going out, and may go out only after a yes.",
        label="You must ask your partner before going out",
        says={
            True: "You must first ask your partner, and do as he says.",
            False: "You may first ask your partner, and must then do as he says.",
        },
        needs=_PARTNERS,
        is_minor=True,
        games=ONLY_HAND_AND_FOOT,
    )
    out_after_black_three: Flag = option(
        True,
        "If false, nobody may go out in a turn that began with a black three on top of the pile.",
        label="You may go out in a turn that began with a black three on the pile",
        says={False: "You may not go out in a turn that began with a black three on top of the pile."},
        needs=CLASSIC_THREES,
        is_minor=True,
    )
    unfinished_bars_out: _UnfinishedBarsOut = option(
        (),
        "A side may not go out while it has an unfinished meld of sevens (7), of aces with no wild (A) or of wilds "
        "(wild), whichever are listed.",
        label="You may not go out with an unfinished meld of",
        says=_barring_melds,
    )
    concealed_needs_own_canasta: Flag = option(
        True,
        "If true, a player who goes out concealed must lay a whole canasta himself, and may add nothing to melds that "
        "were already on the table.",
        label="Going out concealed needs a canasta of your own",
        says=_concealed,
        needs=Need("concealed above 0", lambda rules: rules.concealed > 0),
        is_minor=True,
    )
