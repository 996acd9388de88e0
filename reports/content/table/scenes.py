"""Describe where the cards lie at one moment, as plain data for the browser.

This is the only module that reads the cards of a layout. It names none that lies face down.
"""

from collections.abc import Iterable

from reports.content import answers
from reports.content.positions import canasta_name
from reports.content.table.words import LEVEL_NAMES, moments_in_words, packet_name, seat_names, side_names
from simcore.cards.kinds import BLACK_THREE, RED_THREE, SYMBOLS, WILD_MELD, plural
from simcore.cards.packed import WILDS
from simcore.messages.text import counted
from simcore.play.layout import Card, Meld
from simcore.play.moments import Event, Moment
from simcore.play.person import SEAT
from simcore.play.sitting import Sitting

_SUITS = 4
_THREES_FIRST = {RED_THREE: -2, BLACK_THREE: -1}
# For each event, where its cards come from and where they go. `{}` stands for the seat.
_PATHS = {
    Event.IS_DEALT: ("stock", "stock"),
    Event.PICKS_UP_PACKET: ("packet {}", "hand {}"),
    Event.REPLACES_THREES: ("stock", "hand {}"),
    Event.DRAWS: ("stock", "hand {}"),
    Event.EARNS_TALON: ("stock", "packet {}"),
}
_FROM_THE_HAND = ("hand {}", "hand {}")


def seating(sitting: Sitting) -> answers.Seating:
    setup, options = sitting.setup, sitting.play.rules.options
    table = sitting.play.log.deals[-1].start.table
    goal = counted(options.deals, "deal") if options.deals else f"Game to {options.target:,}"
    return {
        "title": f"Deal {table.deal_number}{' again' if setup.replays else ''}",
        "about": f"{setup.rules_name} · {goal} · {setup.opponent.name if setup.opponent else LEVEL_NAMES[setup.level]}",
        "names": seat_names(options),
        "sides": [
            {"name": name, "total": side.total, "minimum": side.minimum}
            for name, side in zip(side_names(options), table.sides, strict=False)
        ],
        "packet_name": packet_name(options),
        "closes_at_seven": options.closed_canastas,
        "take_cards": options.take_cards if options.hand_and_foot else 0,
    }


def scene(moment: Moment, sitting: Sitting, is_open: bool) -> answers.Scene:
    """Return the table just after a moment. Unless it `is_open`, only the person's hand is face up."""
    layout, options = moment.layout, sitting.play.rules.options
    freezers = list(sitting.play.game.table.rules.freezers) if options.frozen == "classic" else []
    source, target = (place.format(moment.seat) for place in _PATHS.get(moment.event, _FROM_THE_HAND))
    is_seen = is_open or (moment.seat == SEAT and moment.event != Event.EARNS_TALON)
    return {
        "seats": [
            {
                "hand": _sorted_names(hand) if is_open or seat == SEAT else [],
                "hand_size": len(hand),
                "packet": _sorted_names(packet) if is_open else [],
                "packet_size": len(packet),
            }
            for seat, (hand, packet) in enumerate(zip(layout.hands, layout.packets, strict=True))
        ],
        "sides": [
            {
                "melds": [_meld(meld) for meld in sorted(melds, key=_place_of_meld)],
                "threes": _sorted_names(threes),
            }
            for melds, threes in zip(layout.melds, layout.threes, strict=True)
        ],
        "pile": [card.name for card in layout.pile],
        "freezer": next((card.name for card in layout.pile if card.kind in freezers), None),
        "stock": layout.stock,
        "seat": moment.seat,
        "says": moments_in_words([moment], options, is_open),
        "source": source,
        "target": target,
        "backs": len(moment.cards) if moment.event in _PATHS and not is_seen else 0,
    }


def _place_of_meld(meld: Meld) -> tuple[bool, int]:
    return not canasta_name(len(meld.cards), 0), _THREES_FIRST.get(meld.rank, meld.rank)


def _meld(meld: Meld) -> answers.Meld:
    wilds_first = sorted(meld.cards, key=lambda card: card.kind not in WILDS)
    return {
        "rank": SYMBOLS[meld.rank],
        "name": "wilds" if meld.rank == WILD_MELD else plural(meld.rank),
        "cards": [card.name for card in wilds_first],
        "canasta": canasta_name(len(meld.cards), sum(card.kind in WILDS for card in meld.cards)),
    }


def _sorted_names(cards: Iterable[Card]) -> list[str]:
    in_order = sorted(
        cards, key=lambda card: (_THREES_FIRST.get(card.kind, card.kind), card.copy % _SUITS, card.copy)
    )
    return [card.name for card in in_order]
