"""Name the players at the table, and say what each does, as the person in seat 0 would hear it."""

import functools
from collections.abc import Sequence

from simcore.cards.melds import Melds
from simcore.cards.packed import NO_CARDS, Cards
from simcore.engine.game import is_won_outright, totals_of, winner
from simcore.engine.state import CONCEALED, SPECIAL_HAND, WENT_OUT, Game
from simcore.messages.text import counted, listed
from simcore.notation.card_names import cards_in_words, melds_in_words
from simcore.play.moments import Event, Moment
from simcore.play.person import SEAT
from simcore.rules.options import Options

LEVEL_NAMES = {"greedy": "Beginner", "club": "Club player", "expert": "Expert", "master": "Master"}


def seat_names(options: Options) -> list[str]:
    """Return a name for each seat, as the person in seat 0 would call it."""
    if (options.players, options.sides) == (4, 2):
        return ["You", "Left opponent", "Partner", "Right opponent"]
    roles = ["Partner" if seat % options.sides == SEAT else "Opponent" for seat in range(1, options.players)]
    numbered = [
        role if roles.count(role) == 1 else f"{role} {roles[:place].count(role)}"
        for place, role in enumerate(roles, 1)
    ]
    return ["You", *numbered]


def side_names(options: Options) -> list[str]:
    names = seat_names(options)
    others = (
        ["Opponents" if options.players > 2 else "Opponent"]
        if options.sides == 2
        else [listed(names[side :: options.sides]) for side in range(1, options.sides)]
    )
    return ["Your side", *others]


def packet_name(options: Options) -> str:
    return "foot" if options.hand_and_foot else "talon"


def moment_in_words(moment: Moment, options: Options, is_open: bool) -> str:
    """Return what happened, as words to follow the player's name. Only an open hand has its cards named."""
    kinds = tuple(card.kind for card in moment.cards)
    return _deed(moment.event, kinds, moment.laid, packet_name(options), is_open or moment.seat == SEAT)


@functools.lru_cache(maxsize=4096)  # The whole log is sent after every step.
def _deed(event: Event, kinds: tuple[int, ...], laid: Melds, packet: str, is_seen: bool) -> str:
    cards, count = cards_in_words(sum(map(Cards.of, kinds), NO_CARDS)), counted(len(kinds), "card")
    drawn = cards if is_seen else "a card" if len(kinds) == 1 else count
    melds = melds_in_words(laid) if laid else ""
    return {
        Event.PICKS_UP_PACKET: f"picked up the {packet} of {count}",
        Event.TABLES_THREES: f"put {cards} on the table",
        Event.REPLACES_THREES: f"drew {drawn} to replace {'a three' if len(kinds) == 1 else 'the threes'}",
        Event.DRAWS: f"drew {drawn}",
        Event.PASSES: "could not play on",
        Event.TAKES_TOP: f"took the pile, laying {melds}",
        Event.PICKS_UP_PILE: f"picked up {count} more from the pile",
        Event.HEARS_YES: "asked to go out, and heard yes",
        Event.HEARS_NO: "asked to go out, and heard no",
        Event.LAYS: f"laid {melds}",
        Event.DISCARDS: f"threw {cards}",
        Event.EARNS_TALON: f"earned a talon of {count} for the next turn",
        Event.SHOWS_SPECIAL: "showed a special hand",
    }[event]


def moments_in_words(moments: Sequence[Moment], options: Options, is_open: bool = False) -> str:
    """Return a sentence for each player among these moments."""
    names, by_seat = seat_names(options), dict[int, list[str]]()
    for moment in moments:
        if moment.event != Event.IS_DEALT:
            by_seat.setdefault(moment.seat, []).append(moment_in_words(moment, options, is_open))
    sentences = [f"{names[seat]} {_one_after_another(deeds)}." for seat, deeds in by_seat.items()]
    is_dealt = moments and moments[0].event == Event.IS_DEALT
    return " ".join(["The cards were dealt.", *sentences] if is_dealt else sentences)


def _one_after_another(deeds: list[str]) -> str:
    return "; ".join(deeds) if any("," in deed or " and " in deed for deed in deeds) else listed(deeds)


def ending_in_words(game: Game, options: Options) -> str:
    """Return who ended the deal, and how."""
    seat = game.table.seat
    name = seat_names(options)[seat]
    if game.ending == SPECIAL_HAND:
        return f"{name} showed a special hand, worth {game.special_value:,} points. That ends the deal."
    if game.ending in (WENT_OUT, CONCEALED):
        how = " concealed, laying a whole hand at once" if game.ending == CONCEALED else ""
        return f"{name} went out{how}."
    if options.hand_and_foot and game.hands[seat].size < 2 and game.table.stock:
        return f"Nobody went out. {name} picked up a foot of fewer than two cards, which ends the deal."
    return f"Nobody went out. The stock ran out, and {'you' if seat == SEAT else name} could not play on."


def result_in_words(game: Game, options: Options) -> str:
    side = winner(game)
    outcome = (
        "It is a draw" if side is None else "You win" if side == SEAT else f"{side_names(options)[side]} won"
    )
    if is_won_outright(game):
        return f"The game is over. {outcome} outright, with a special hand."
    totals = sorted(totals_of(game), reverse=True)
    return f"The game is over. {outcome}, {' to '.join(f'{total:,}' for total in totals)}."
