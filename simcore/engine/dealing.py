"""The shuffle, the deal, and drawing from the stock."""

from simcore.cards.kinds import BLACK_THREE, NO_CARD, RED_THREE
from simcore.cards.melds import NOTHING
from simcore.cards.packed import NO_CARDS, NO_RANKS, Cards
from simcore.engine.random_streams import random_word
from simcore.engine.state import IN_PLAY, Game
from simcore.engine.table_rules import opening_minimum
from simcore.jit import Row, cold, inline, outline
from simcore.jit.intrinsics import mul_high, wrapping_mul

# The deck is shuffled only as far as it is drawn, and this many cards further. That changes no card.
_SHUFFLE_AHEAD = 10


def new_shuffle(game: Game, key: int) -> None:
    """Make the deck the one that `key` names."""
    game.deck = game.table.rules.sorted_deck
    game.shuffle_key, game.shuffled = key, 0


@outline
def shuffle_to(game: Game, depth: int) -> None:
    """Put the top `depth` cards in their places: Fisher-Yates, three swaps to a random word.

    Both deck sizes are multiples of three.
    """
    deck, size, key, done = game.deck, game.table.rules.deck_size, game.shuffle_key, game.shuffled
    end = min(depth + _SHUFFLE_AHEAD, size)
    while done < end:
        word = _swap(deck, done, size - done, random_word(key, done))
        word = _swap(deck, done + 1, size - done - 1, word)
        _swap(deck, done + 2, size - done - 2, word)
        done += 3
    game.shuffled = done


@inline
def _swap(deck: Row[Cards], place: int, choices: int, word: int) -> int:
    """Bring one of the next `choices` cards to this place, and return what is left of the random word."""
    other = place + mul_high(word, choices)
    deck[place], deck[other] = deck[other], deck[place]
    return wrapping_mul(word, choices)


@inline
def draw_card(game: Game) -> Cards:
    """The top card of a stock that is not empty."""
    place = game.table.rules.deck_size - game.table.stock
    if place >= game.shuffled:
        shuffle_to(game, place + 1)
    game.table.stock -= 1
    return game.deck[place]


def draw_cards(game: Game, number: int) -> Cards:
    """So many cards, or all that are left."""
    place = game.table.rules.deck_size - game.table.stock
    number = min(number, game.table.stock)
    if place + number > game.shuffled:
        shuffle_to(game, place + number)
    game.table.stock -= number
    cards = NO_CARDS
    for index in range(place, place + number):
        cards += game.deck[index]
    return cards


@inline
def table_threes(game: Game, seat: int, keep_one: bool) -> None:
    """Table the bonus threes in a hand, red first, and draw replacements."""
    if game.hands[seat].only(game.table.rules.bonus_threes):
        _table_threes(game, seat, keep_one)


@cold
def _table_threes(game: Game, seat: int, keep_one: bool) -> None:
    hand, side = game.hands[seat], game.table.sides[game.table.seats[seat].side]
    while hand.only(game.table.rules.bonus_threes).size > keep_one:
        three = Cards.of(RED_THREE if RED_THREE in hand else BLACK_THREE)
        hand -= three
        side.threes += three
        if game.table.stock:
            hand += draw_card(game)
    game.hands[seat] = hand
    game.table.seats[seat].hand_size = hand.size


def deal(game: Game, first: int) -> None:
    """Start a deal from the deck as it lies, with seat `first` to play."""
    rules, table = game.table.rules, game.table
    table.stock, table.openings, table.closed = rules.deck_size, 0, NO_RANKS
    table.seat, table.side = first, table.seats[first].side
    game.ending = IN_PLAY
    for index in range(rules.sides):
        side = table.sides[index]
        side.melds, side.threes, side.minimum = NOTHING, NO_CARDS, opening_minimum(rules, side.total)
    shuffle_to(game, rules.players * rules.hand_size + _SHUFFLE_AHEAD)
    for turn in range(rules.players):
        index = _seat_after(game, first, turn)
        seat = table.seats[index]
        seat.hand_size, seat.talon_size, seat.has_melded, seat.turns = rules.hand_size, 0, False, 0
        seat.known, seat.discarded, seat.last_discard = NO_CARDS, NO_CARDS, NO_CARD
        game.hands[index], game.waiting_talons[index] = draw_cards(game, rules.hand_size), NO_CARDS
    if rules.talons[0] and not rules.talons_from_stock:
        for index in range(rules.sides):
            game.dealt_talons[index] = draw_cards(game, rules.talons[index])
    _turn_upcards(game)
    if not rules.american_threes:
        for turn in range(rules.players):
            table_threes(game, _seat_after(game, first, turn), False)


@inline
def _seat_after(game: Game, first: int, turns: int) -> int:
    seat = first + turns
    return seat if seat < game.table.rules.players else seat - game.table.rules.players


def _turn_upcards(game: Game) -> None:
    table = game.table
    table.pile, table.top = NO_CARDS, NO_CARD
    while game.table.rules.has_upcard and table.stock:
        card = draw_card(game)
        table.pile, table.top = table.pile + card, card.kinds.lowest
        if table.top not in game.table.rules.upcard_skips:
            break
