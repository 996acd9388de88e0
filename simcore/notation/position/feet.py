"""Read and write the keys of a position that say whose foot is still down, in Hand and Foot."""

import itertools
from typing import Any

from simcore.engine.state import Game
from simcore.messages.errors import BadInput
from simcore.messages.fields import named
from simcore.messages.text import listed
from simcore.notation.position.schema import WrittenPosition

# By the time that a player reaches the foot, he has usually laid this many cards more than he was dealt.
_USUAL_GAIN = 8


def foot_keys(game: Game) -> dict[str, Any]:
    """Return the keys from which `place_feet` would give the same feet."""
    table, players = game.table, game.table.rules.players
    own, *others = (table.seats[(table.seat + step) % players].packet_size > 0 for step in range(players))
    return {"foot_down": own, "other_feet_down": others}


def place_feet(written: WrittenPosition, game: Game) -> list[str]:
    """Give a foot to each seat that still has one down. Return a sentence for each thing that had to be assumed."""
    table, rules = game.table, game.table.rules
    others = written.other_feet_down
    if others is not None and len(others) != rules.players - 1:
        raise BadInput(
            f"{named('other_feet_down', 'other_feet_down')} needs a yes or a no for each of the "
            f"{rules.players - 1} other players, in order of play."
        )
    given = [written.foot_down, *(others or [])]
    for seat, is_down in itertools.zip_longest(range(rules.players), given):
        melded = table.sides[seat % rules.sides].melds.all_cards.size
        if is_down is False and not melded:
            whose = "Their" if seat % rules.sides else "Your"
            raise BadInput(
                f"{whose} side has no melds, so its feet must still be down. Check the melds and the feet."
            )
        if is_down is None:
            is_down = melded < rules.players // rules.sides * (rules.hand_size + _USUAL_GAIN)
        table.seats[seat].packet_size = rules.foot_size * is_down

    assumed, guessed = [], foot_keys(game)
    if written.foot_down is None and table.sides[0].melds:
        assumed.append(
            "Your foot is still down." if guessed["foot_down"] else "You have picked up your foot."
        )
    if others is None and table.openings:
        feet = listed("down" if is_down else "picked up" for is_down in guessed["other_feet_down"])
        if rules.players == 2:
            assumed.append(f"Their foot is {feet}.")
        elif all(guessed["other_feet_down"]):
            assumed.append("No other player has picked up a foot.")
        else:
            assumed.append(f"In order of play, the other feet are {feet}.")
    return assumed
