"""The options for the table, the deal and the start of a turn."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from simcore.messages.text import counted
from simcore.rules.options.declaring import (
    BOTH_GAMES,
    MAX_PACKS,
    MAX_PLAYERS,
    ONLY_HAND_AND_FOOT,
    Flag,
    Need,
    Section,
    option,
)
from simcore.rules.options.special_hands import when_special_hands_count
from simcore.rules.options.values import number, one_of

if TYPE_CHECKING:
    from simcore.rules.options import Options


_RED_THREES_ARE_TABLED = (
    "Put a red three on the table at once and draw a replacement. "
    "One found in the pile goes on the table too, but is not replaced."
)
_END_OF_STOCK = (
    "If your draw adds no card to your hand, the deal ends. "
    "The pile may still be taken, even when the stock is empty."
)


def _table(rules: "Options") -> str:
    side_size = rules.players // rules.sides
    partnerships = f"in {rules.sides} sides of {side_size}, seated alternately"
    sides = "each for himself" if side_size == 1 else partnerships
    jokers = counted(rules.packs * rules.jokers_per_pack, "joker") if rules.jokers_per_pack else "no jokers"
    packs = f"{rules.packs} packs and {jokers} ({rules.deck_size} cards)"
    return f"{rules.players} players, {sides}, with {packs}."


def _wilds(rules: "Options") -> str:
    wilds = "Twos and jokers" if rules.jokers_per_pack else "Twos"
    return f"{wilds} are wild; fours to aces are naturals. Suits never matter."


def _draw(rules: "Options") -> str:
    cards = counted(rules.draw, "card")
    return f"Draw {cards} from the stock, or take the pile; lay cards if you wish; discard one."


def _threes(rules: "Options") -> Iterator[str]:
    if rules.threes == "american":
        yield (
            "All threes are bonus cards. At the start of your turn, and as you draw them, put them on the "
            "table and draw replacements."
        )
        if rules.straight:
            yield f"{when_special_hands_count(rules)}, you may keep one three, toward a straight."
    else:
        yield _RED_THREES_ARE_TABLED
    yield _END_OF_STOCK


def _threes_and_the_foot(rules: "Options") -> Iterator[str]:
    yield (
        "If you lay your last card, pick up your foot and play on. If you discard it, pick up your foot at the start "
        "of your next turn."
    )
    if rules.threes == "classic":
        yield _RED_THREES_ARE_TABLED
        yield "If a foot then holds fewer than two cards, the deal ends."
    yield "Any card in your hand may be discarded."
    yield _END_OF_STOCK


def _last_three(rules: "Options") -> Iterator[str]:
    if rules.last_three_stays:
        three = "a three" if rules.threes == "american" else "a red three"
        yield f"If you draw {three} as the last card of the stock, it stays in your hand and the deal ends."


_Upcard = Annotated[
    str,
    one_of(
        {
            "black-three-stays": "turn cards until a natural or a black three is on top",
            "natural": "turn cards until a natural is on top",
            "any": "turn one card, whatever it is",
            "none": "turn no card: the pile starts empty",
        }
    ),
]
_Threes = Annotated[
    str,
    one_of(
        {
            "classic": "red threes are bonus cards, and black threes stop the pile",
            "american": "all threes are bonus cards",
        }
    ),
]


class DealOptions(Section):
    heading = "The deal"

    players: Annotated[int, number(2, MAX_PLAYERS)] = option(
        4,
        "This is the number of players at the table.",
        label="Players",
        says=_table,
        games=BOTH_GAMES,
    )
    sides: Annotated[int, number(2, MAX_PLAYERS)] = option(
        2,
        "This is the number of sides, which must divide the players evenly. Play passes from each side to the next, "
        "and partners share their melds, threes and score.",
        label="Sides",
        games=BOTH_GAMES,
    )
    packs: Annotated[int, number(2, 3)] = option(
        2,
        "This many packs are shuffled together, each of 52 cards and its jokers.",
        label="Packs",
        hand_and_foot={
            "values": number(2, MAX_PACKS),
            "meaning": "This many packs are shuffled together, each of 52 cards and 2 jokers.",
            "says": _wilds,
        },
    )
    jokers_per_pack: Annotated[int, number(0, 3)] = option(
        2,
        "Each pack has this many jokers. German packs have three.",
        label="Jokers in each pack",
        says=_wilds,
        is_minor=True,
    )
    hand_size: Annotated[int, number(7, 20)] = option(
        11,
        "Each player is dealt this many cards. The hands and any dealt talons must leave at least 10 cards.",
        label="Cards dealt to each player",
        says="Each gets {} cards. The first player moves on one seat with each deal.",
        hand_and_foot={
            "meaning": "Each player is dealt a hand of this many cards. Hands and feet must leave at least 10 cards.",
            "label": "Cards in each hand",
            "is_minor": True,
        },
    )
    foot_size: Annotated[int, number(7, 20)] = option(
        0,
        "Each player is also dealt a foot of this many cards, which lies face down until the hand is used up.",
        label="Cards in each foot",
        says="Each also gets a foot of {} cards, which stays face down until the hand is used up.",
        is_minor=True,
        games=ONLY_HAND_AND_FOOT,
    )
    upcard: _Upcard = option(
        "black-three-stays",
        "To start the pile, cards are turned up until the top one is a natural or a black three (black-three-stays), "
        "a natural (natural) or any card (any). With none, the pile starts empty.",
        label="To start the pile",
        says={
            "black-three-stays": "Cards are turned to start the pile until a natural or a black three is on top.",
            "natural": "Cards are turned to start the pile until a natural is on top.",
            "any": "One card is turned to start the pile, whatever it is.",
            "none": "The pile starts empty.",
        },
        is_minor=True,
        games=BOTH_GAMES,
    )
    bury_upcards: Flag = option(
        False,
        "If true, all the cards that were turned to start the pile go under the stock, except the top one. If false, "
        "they stay in the pile.",
        label="Turned cards other than the top one go under the stock",
        says={
            True: "The other turned cards go under the stock.",
            False: "The other turned cards stay in the pile.",
        },
        needs=Need(
            "upcard = black-three-stays or natural",
            lambda rules: rules.upcard in ("black-three-stays", "natural"),
        ),
        is_minor=True,
        games=ONLY_HAND_AND_FOOT,
    )


class TurnOptions(Section):
    heading = "A turn"

    draw: Annotated[int, number(1, 2)] = option(
        1,
        "A player draws this many cards from the stock in a turn.",
        label="Cards drawn from the stock",
        says=_draw,
        games=BOTH_GAMES,
    )
    threes: _Threes = option(
        "classic",
        "With classic, red threes earn a bonus and black threes stop the next player from taking the pile. With "
        "american, all threes earn a bonus, and upcard must be none.",
        label="Threes",
        says=_threes,
        hand_and_foot={
            "values": one_of(
                {
                    "penalty": "all threes are only good for discarding",
                    "classic": "red threes are bonus cards",
                }
            ),
            "meaning": "With penalty, threes of both colours are held and discarded like any card. With classic, red "
            "threes are put on the table for a bonus.",
            "says": _threes_and_the_foot,
        },
    )
    last_three_stays: Flag = option(
        False,
        "If true, a player who draws a bonus three as the last card of the stock keeps it in his hand, and the deal "
        "ends at once.",
        label="A bonus three drawn as the stock's last card stays in the hand, and ends the deal",
        says=_last_three,
        is_minor=True,
    )
