"""Shuffle the deck, deal it, and draw from the stock.

The deck is shuffled lazily, only as far down as it is drawn. The order of its cards depends on nothing but
the shuffle's key, so how far the shuffle has got never changes a card.
"""

from simcore.cards.kinds import BLACK_THREE, NO_CARD, RED_THREE
from simcore.cards.melds import NOTHING
from simcore.cards.packed import NO_CARDS, NO_RANKS, NO_TALLY, ONE_DIGIT, Cards, Ranks, Tally
from simcore.engine.pile_order import clear_pile, put_on_pile
from simcore.engine.random_streams import random_word
from simcore.engine.state import IN_PLAY, STOCK_OUT, Game, Phase
from simcore.engine.table_rules import opening_minimum
from simcore.jit import Row, cold, inline, outline
from simcore.jit.intrinsics import copy_items, mul_high, wrapping_mul

# The shuffle runs this many cards past the one that is needed, so that few draws have to resume it.
_SHUFFLE_AHEAD = 10


def new_shuffle(game: Game, key: int) -> None:
    """Sort the deck, and begin the shuffle that `key` determines."""
    copy_items(game.deck, game.table.rules.sorted_deck, game.table.rules.deck_size)
    game.shuffle_key = key
    game.shuffled = 0


@outline
def shuffle_to(game: Game, depth: int) -> None:
    """Carry the shuffle on until at least the top `depth` cards are in their final places.

    It is a Fisher-Yates shuffle that makes three swaps from each random word. The last card needs no swap.
    If only two cards remain for a word, its third swap has no choices, and changes nothing.
    """
    deck = game.deck
    size = game.table.rules.deck_size
    key = game.shuffle_key
    done = game.shuffled
    end = min(depth + _SHUFFLE_AHEAD, size - 1)
    while done < end:
        word = _swap(deck, done, size - done, random_word(key, done))
        word = _swap(deck, done + 1, size - done - 1, word)
        _swap(deck, done + 2, size - done - 2, word)
        done += 3
    game.shuffled = done


@inline
def _swap(deck: Row[Ranks], place: int, choices: int, word: int) -> int:
    """Bring one of the next `choices` cards to this place, and return what is left of the random word."""
    # Read the word as a fraction from 0 to 1, and multiply it by `choices`. The whole part picks the card,
    # and the fractional part is random enough to pick the next: 0.7364 * 10 picks card 7 and leaves 0.364.
    other = place + mul_high(word, choices)
    deck[place], deck[other] = deck[other], deck[place]
    return wrapping_mul(word, choices)


@inline
def draw_card(game: Game) -> Cards:
    """Remove the top card of the stock, which must not be empty, and return it."""
    place = game.table.rules.deck_size - game.table.stock
    if game.table.rules.hand_and_foot:
        buried_drawn = game.buried - game.table.stock
        place = place + game.buried if buried_drawn < 0 else game.first_buried + buried_drawn
    if place >= game.shuffled:
        shuffle_to(game, place + 1)
    game.table.stock -= 1
    return Cards.each(game.deck[place])


def draw_cards(game: Game, count: int) -> Cards:
    """Remove `count` cards from the stock, or all that are left, and return them. No card may be buried yet."""
    place = game.table.rules.deck_size - game.table.stock
    count = min(count, game.table.stock)
    if place + count > game.shuffled:
        shuffle_to(game, place + count)
    game.table.stock -= count
    cards = NO_CARDS
    if game.table.rules.hand_and_foot:
        # A few cards cannot overflow a tally, which is quicker to add to.
        for start in range(place, place + count, ONE_DIGIT):
            few = NO_TALLY
            for index in range(start, min(start + ONE_DIGIT, place + count)):
                few += Tally.like(Cards.each(game.deck[index]))
            cards += few.counts
        return cards
    for index in range(place, place + count):
        cards += Cards.each(game.deck[index])
    return cards


@inline
def table_threes(game: Game, seat: int, keep_one: bool, drew_in_turn: bool) -> None:
    """Table the bonus threes in a seat's hand, red first, and draw replacements. `keep_one` spares one.

    `drew_in_turn` says that if the stock is or becomes empty, this seat has drawn its last card in this turn.
    With `last_three_stays`, that card is then left in the hand if it is a bonus three, and the deal ends.
    """
    # Few hands hold a three, so only this test is compiled into the caller.
    if game.hands[seat].only(game.table.rules.bonus_threes):
        _table_threes(game, seat, keep_one, drew_in_turn)


@cold
def _table_threes(game: Game, seat: int, keep_one: bool, drew_in_turn: bool) -> None:
    hand = game.hands[seat]
    side = game.table.sides[game.table.seats[seat].side]
    kept = 1 if keep_one else 0
    while (hand - _staying_three(game, drew_in_turn)).only(game.table.rules.bonus_threes).size > kept:
        has_red = RED_THREE in hand - _staying_three(game, drew_in_turn)
        three = Cards.of(RED_THREE if has_red else BLACK_THREE)
        hand -= three
        side.threes += three
        if game.table.stock:
            hand += draw_card(game)
    game.hands[seat] = hand
    game.table.seats[seat].hand_size = hand.size
    if _staying_three(game, drew_in_turn):
        game.ending = STOCK_OUT


@inline
def _staying_three(game: Game, drew_in_turn: bool) -> Cards:
    """Return the three that `last_three_stays` leaves in the hand, or no cards."""
    rules = game.table.rules
    if game.table.stock == 0 and rules.last_three_stays and drew_in_turn:
        return Cards.each(game.deck[rules.deck_size - 1] & rules.bonus_threes)
    return NO_CARDS


def deal(game: Game, first: int) -> None:
    """Start a deal from the deck as it lies, with seat `first` to play."""
    rules = game.table.rules
    _clear_table(game, first)
    shuffle_to(game, rules.players * rules.hand_size + _SHUFFLE_AHEAD)
    for turn in range(rules.players):
        _deal_hand(game, _seat_after(game, first, turn))
    if rules.hand_and_foot:
        for turn in range(rules.players):
            seat = _seat_after(game, first, turn)
            game.packets[seat] = draw_cards(game, rules.foot_size)
            game.table.seats[seat].packet_size = rules.foot_size
    if rules.talons[0] and not rules.talons_from_stock:
        for index in range(rules.sides):
            game.dealt_talons[index] = draw_cards(game, rules.talons[index])
    _turn_upcards(game)
    if not rules.american_threes:
        for turn in range(rules.players):
            table_threes(game, _seat_after(game, first, turn), keep_one=False, drew_in_turn=False)


@inline
def _clear_table(game: Game, first: int) -> None:
    """Remove what the last deal left on the table, and set each side's opening minimum."""
    table = game.table
    rules = table.rules
    table.stock = rules.deck_size
    table.deal_number = game.result.deals + 1
    table.openings = 0
    table.closed = NO_RANKS
    if rules.hand_and_foot:
        table.refused = table.has_walked = False
        game.buried = 0
    table.seat = first
    table.side = table.seats[first].side
    game.ending = IN_PLAY
    game.phase = Phase.TURN
    for index in range(rules.sides):
        side = table.sides[index]
        side.melds = NOTHING
        side.threes = NO_CARDS
        side.minimum = opening_minimum(rules, side.total, table.deal_number)


@inline
def _deal_hand(game: Game, index: int) -> None:
    """Give seat `index` a new hand, and forget what it did in the last deal."""
    hand_size = game.table.rules.hand_size
    seat = game.table.seats[index]
    seat.hand_size = hand_size
    seat.packet_size = 0
    seat.has_melded = False
    seat.turns = 0
    seat.turn_after_opening = 0
    seat.known = NO_CARDS
    seat.discarded = NO_CARDS
    seat.last_discard = NO_CARD
    if game.table.keeps_history:
        game.table.histories[index].count = 0
    game.hands[index] = draw_cards(game, hand_size)
    game.packets[index] = NO_CARDS


@inline
def _seat_after(game: Game, first: int, turns: int) -> int:
    """Return the seat that plays `turns` turns after seat `first`, within one round of the table."""
    seat = first + turns
    return seat if seat < game.table.rules.players else seat - game.table.rules.players


def _turn_upcards(game: Game) -> None:
    """Start the pile: turn cards from the stock until one is turned that the rules allow on top."""
    table = game.table
    clear_pile(table)
    first_turned = table.rules.deck_size - table.stock
    while table.rules.has_upcard and table.stock:
        put_on_pile(table, draw_card(game).kinds.lowest)
        if table.top not in table.rules.upcard_skips:
            break
    if table.rules.hand_and_foot and table.rules.bury_upcards and table.pile.size > 1:
        top = table.top
        game.buried, game.first_buried = table.pile.size - 1, first_turned
        table.stock += game.buried
        clear_pile(table)
        put_on_pile(table, top)
