"""Assumes what a user left out of a position: the sizes of the stock and the hands, and the tabled threes."""

from typing import NamedTuple

from simcore.cards.packed import NATURALS, THREES, Cards, Ranks
from simcore.engine.state import Game
from simcore.engine.table_rules import TableRules
from simcore.engine.view import view_of
from simcore.errors import BadInput
from simcore.text import counted, listed

# A player whose side has laid much has also taken piles, and seldom holds fewer cards than this.
_SMALL_HAND = 5
# How many more cards than he was dealt a player is taken to hold, at the most.
_LARGE_GAIN = 4


class Counts(NamedTuple):
    """What was given. Seat 0 and side 0 are the player's."""

    stock: int | None
    hand_sizes: list[int | None]
    """Of the other seats."""
    has_threes: list[bool]
    """By side."""


def may_lie_hidden(rules: TableRules) -> Ranks:
    """What a forgotten card of the pile can be. One that freezes it lies crosswise, where all can see it."""
    return NATURALS | (THREES - rules.bonus_threes)


def fill_in(game: Game, given: Counts, hidden_pile: int, in_talons: int) -> tuple[list[str], int]:
    """Gives every card a place. Returns what it assumed, and how many more unknown cards lie in the pile."""
    table, rules, unseen = game.table, game.table.rules, view_of(game).unseen
    seats = list(table.seats)[1 : rules.players]
    least = [max(seat.known.size, 1) for seat in seats]
    sizes = [size or max(_usual_size(game, n + 1), least[n]) for n, size in enumerate(given.hand_sizes)]
    if any(size < fewest for size, fewest in zip(sizes, least, strict=True)):
        raise BadInput("known names more cards of a player than hand_sizes gives him. Check the two.")
    free = [n for n, size in enumerate(given.hand_sizes) if size is None]
    loose = list(unseen.only(rules.bonus_threes))
    to_place = unseen.size - hidden_pile - in_talons + sum(seat.known.size for seat in seats)
    takers = [side for side, is_given in enumerate(given.has_threes) if not is_given]

    # A player who has yet to take a turn, or who keeps a three toward a straight, holds threes in his hand.
    in_hands = sum(_most_threes_held(game, seat) for seat in range(1, rules.players))
    tabled = 0
    if given.stock is None and takers:
        drawn_share = 1 - (to_place - sum(sizes) + in_talons) / rules.deck_size
        due = round(rules.deck.only(rules.bonus_threes).size * drawn_share / rules.sides)
        tabled = min(due, len(loose) // len(takers)) * len(takers) if rules.american_threes else 0
    elif given.stock is not None and takers:
        drawn_share = 1 - given.stock / rules.deck_size
        tabled = (
            int(len(loose) * drawn_share / len(takers)) * len(takers)
            if free
            else to_place - sum(sizes) - given.stock
        )
        tabled = min(max(tabled, len(loose) - given.stock - in_talons, 0), len(loose))
    stock = max(to_place - sum(sizes) - tabled, len(loose) - tabled) if given.stock is None else given.stock
    more_hidden = 0
    while (spare := to_place - tabled - stock - more_hidden - sum(sizes)) and free:
        # Only taking the pile, melding or drawing two changes the size of a hand.
        able = [n for n in free if table.sides[seats[n].side].melds or (spare > 0 and rules.draw > 1)]
        able = [
            n
            for n in able
            if (sizes[n] < rules.hand_size + _LARGE_GAIN if spare > 0 else sizes[n] > least[n])
        ]
        if able:
            sizes[(min if spare > 0 else max)(able, key=lambda n: sizes[n])] += 1 if spare > 0 else -1
        elif 0 < spare <= unseen.only(may_lie_hidden(rules)).size - hidden_pile:
            more_hidden = spare
        else:
            break
    if spare:
        raise BadInput(
            f"That {'leaves' if spare > 0 else 'needs'} {counted(abs(spare), 'card')} "
            f"{'with no place' if spare > 0 else 'more than there are'}: the packs hold {rules.deck_size}. "
            "Check the stock, the hand sizes and the pile (? is an unknown card), or leave a size out."
        )
    if len(loose) - tabled > stock + in_talons + in_hands:
        raise BadInput(
            f"{counted(len(loose) - tabled, 'bonus three')} not on the table cannot all lie in a stock of {stock}. "
            "Check the threes, or leave them out."
        )

    table.stock = stock
    for seat, size in zip(seats, sizes, strict=True):
        seat.hand_size = size
    for n, three in enumerate(loose[:tabled]):
        table.sides[takers[n % len(takers)]].threes += Cards.of(three)
    assumed = [f"The stock has {counted(stock, 'card')}."] * (given.stock is None)
    if free:
        assumed.append(f"The other players hold {listed(sizes)} cards, in order of play.")
    if takers:
        shared = f"{counted(tabled, 'other bonus three')} on the table, shared out as shown"
        assumed.append(
            f"There {'is' if tabled == 1 else 'are'} {shared}."
            if tabled
            else "No other bonus three is tabled."
        )
    if more_hidden:
        assumed.append(f"The pile has {counted(more_hidden, 'more card')}, since they have no other place.")
    return assumed, more_hidden


def _most_threes_held(game: Game, index: int) -> int:
    rules, seat = game.table.rules, game.table.seats[index]
    if not rules.american_threes:
        return 0
    return rules.hand_size if seat.turns == 0 else int(rules.straight > 0)


def _usual_size(game: Game, index: int) -> int:
    """Return the likely size of a hand: the deal, with its share of the side's talon, less its share of the melds."""
    table, rules = game.table, game.table.rules
    seat_count, side = rules.players // rules.sides, index % rules.sides
    melds = table.sides[side].melds
    size = float(rules.hand_size)
    if rules.draw > 1:
        # Each turn adds a card to a hand and to the pile, so the others have gained about as much as the player.
        own_gain = game.hands[0].size + table.sides[0].melds.cards.size / seat_count - rules.hand_size
        size += max(own_gain, table.pile.size / rules.players)
    if melds:
        is_waiting = any(table.seats[seat].talon_size for seat in range(side, rules.players, rules.sides))
        # Which side opened first is not known, so each is given the mean of the talons that were earned.
        talon = 0 if is_waiting else sum(list(rules.talons)[: table.openings]) / table.openings
        size += (talon - melds.cards.size) / seat_count
    return max(round(size), min(_SMALL_HAND, rules.hand_size))
