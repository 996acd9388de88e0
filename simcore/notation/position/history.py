"""Read and write the keys of a position that tell what has happened so far.

They are `shown`, `discarded`, `turns`, `history`, `others_melded` and `just_opened`. Strategies look at them, so
the advice can depend on them.
"""

import functools
from collections import Counter
from typing import Any

from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.cards.packed import MAX_COPIES, ONE_DIGIT, Cards
from simcore.engine.state import Game, Seat
from simcore.engine.view import view_of
from simcore.inputs.parsing import number_within
from simcore.messages.errors import BadInput
from simcore.notation import cases
from simcore.notation.position.past_turns import read_turns, written_turns
from simcore.notation.position.schema import WrittenPosition
from simcore.notation.position.texts import cards_text
from simcore.rules.options import Options


def history_keys(game: Game) -> dict[str, Any]:
    """Return the keys from which `read_history` would rebuild this history, except those at their default."""
    table, players = game.table, game.table.rules.players
    seats = [table.seats[(table.seat + step) % players] for step in range(players)]
    own, *others = seats
    keys: dict[str, Any] = {}
    if own.known:
        keys["shown"] = cards_text(own.known)
    if any(seat.discarded or seat.turns == 0 for seat in seats):
        keys["discarded"] = [_discards_text(seat.discarded, seat.last_discard) for seat in seats]
    if any(seat.turns != seat.discarded.size for seat in seats if seat.discarded):
        keys["turns"] = [seat.turns for seat in seats]
    histories = [written_turns(table.histories[(table.seat + step) % players]) for step in range(players)]
    if any(histories):
        keys["history"] = histories
    if any(seat.has_melded != bool(table.sides[seat.side].melds) for seat in others):
        keys["others_melded"] = [seat.has_melded for seat in others]
    if table.deal_number > 1:
        keys["deals_played"] = table.deal_number - 1
    if table.rules.special_after_partner_opens and view_of(game).partner_just_opened:
        keys["just_opened"] = True
    return keys


@functools.lru_cache(maxsize=256)
def _discards_text(discarded: Cards, latest: int) -> str:
    """Return a seat's discards with the latest last. The order of the others is not known."""
    return "" if latest == NO_CARD else f"{discarded - Cards.of(latest)} {SYMBOLS[latest]}".strip()


def read_history(written: WrittenPosition, game: Game, options: Options) -> None:
    """Set the history of a game in which seat 0 is to play, and whose hand and melds are in place."""
    seats = list(game.table.seats)[: options.players]
    own, *others = seats
    cases.refuse_extra_copies(written.shown, options)
    own.known = cases.packed(written.shown)
    if not game.hands[0].holds(own.known):
        raise BadInput("shown names cards that are not in the hand. Check the two.")

    if written.discarded is not None:
        if len(written.discarded) != len(seats):
            raise BadInput(
                f"discarded: Give the discards of all {len(seats)} players, yours first, separated by /."
            )
        for seat, discards in zip(seats, written.discarded, strict=True):
            _set_discards(seat, discards, MAX_COPIES if options.hand_and_foot else ONE_DIGIT)

    if written.turns is not None:
        if len(written.turns) != len(seats):
            raise BadInput(f"turns: Give a number for each of the {len(seats)} players, yours first.")
        for seat, count in zip(seats, written.turns, strict=True):
            seat.turns = count

    if written.history is not None:
        if len(written.history) != len(seats):
            raise BadInput(
                f"history: Give the turns of all {len(seats)} players, yours first, separated by /."
            )
        for history, turns in zip(game.table.histories, written.history, strict=False):
            read_turns(turns, history)

    if written.others_melded is not None:
        if len(written.others_melded) != len(others):
            raise BadInput(f"others_melded: Give yes or no for each of the {len(others)} other players.")
        for seat, has_melded in zip(others, written.others_melded, strict=True):
            seat.has_melded = has_melded

    if written.just_opened:
        cases.mark_partner_just_opened(game.table)


def deals_played(written: WrittenPosition, options: Options) -> int:
    """Return the number of deals that are over, which either `deal` or `deals_played` may give."""
    played = number_within(written.deals_played, 0, options.max_deals - 1, "deals_played")
    if written.deal is None:
        return played
    if played and played != written.deal - 1:
        raise BadInput(f"In deal {written.deal}, deals_played cannot be {played}. Give only one of the two.")
    return number_within(written.deal, 1, options.max_deals, "deal") - 1


def _set_discards(seat: Seat, discards: list[int], most_copies: int) -> None:
    seat.turns = len(discards)  # Every finished turn ends with a discard.
    seat.last_discard = discards[-1] if discards else NO_CARD
    # A card can be discarded, picked up and discarded again, more often than a `Cards` can count.
    counts = Counter(discards).items()
    seat.discarded = cases.packed(card for card, count in counts for _ in range(min(count, most_copies)))
