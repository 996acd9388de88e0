"""Deal the cards that a player cannot see. All of this module is compiled.

The other hands follow the hand model, so they fit what those seats have done. Deals are numbered, and a number
fixes all the hidden cards, so that different moves can be compared on the same deals.
"""

from simcore.cards.kinds import BLACK_THREE, NO_CARD, RED_THREE
from simcore.cards.packed import NATURALS, NO_CARDS, THREES, WILDS, Cards, Ranks
from simcore.engine.pile_order import card_at, clear_pile, put_on_pile
from simcore.engine.random_streams import random_word
from simcore.engine.state import Game
from simcore.engine.view import view_of
from simcore.hands.clues import clues_about
from simcore.hands.model import HandModel
from simcore.hands.sampling import Factors, Sampler, SeatRows, find_factors, find_rows, sample_hand
from simcore.jit import Block, Row, inline, outline, row
from simcore.jit.intrinsics import mul_high
from simcore.notation.position.assumptions import hidden_pile_kinds
from simcore.rules.options import MAX_PLAYERS

_ANY_CARD = NATURALS | WILDS | THREES


MOST_COUNTS = 1024


class Counts(Block):
    """One way in which the counts that a position leaves open could be."""

    stock: int
    hand_sizes: Row[int] = row(MAX_PLAYERS)
    red_threes: Row[int] = row(MAX_PLAYERS)
    """The number that each side has tabled."""
    black_threes: Row[int] = row(MAX_PLAYERS)


class Dealer(Block):
    """A position, with the working memory to fill in its hidden cards."""

    position: Game
    """Of the other hands and the pile, this holds only the cards that are not to be dealt."""
    hidden_pile: int
    """How many cards in the pile are unknown."""
    likely_counts: Row[Counts] = row(MOST_COUNTS)
    """If the position leaves some counts open, each deal has one of these."""
    likely_count: int
    """How many of `likely_counts` are filled."""
    dealt: Game
    """The position with the hidden cards of the latest deal."""

    factors: Row[Factors] = row(MAX_PLAYERS)
    """What the hand model says of each seat."""
    seat_rows: SeatRows
    sampler: Sampler
    unseen: Cards
    """The hidden cards that have yet to be placed."""
    random_state: int


@outline
def read_hands(dealer: Dealer, model: HandModel) -> None:
    """Ask the model what the other seats are likely to hold. This must come before any deal of a new position."""
    view = view_of(dealer.position)
    for seat in range(view.rules.players):
        if seat != view.seat:
            find_rows(dealer.seat_rows, view, clues_about(view, seat, view.unseen))
            find_factors(dealer.factors[seat], model, dealer.seat_rows)


@outline
def deal_hidden_cards(dealer: Dealer, key: int, keeps_counts: bool) -> None:
    """Make `dealt` the position with cards in the pile, the other hands, the talons or feet, and the stock.

    Each place may hold every kind of card that the places before it may. So with a blank model, this order makes
    every deal that fits the position equally likely. `key` is the seed. With `keeps_counts`, even the counts that the
    position leaves open stay as they are in it.
    """
    dealer.dealt = dealer.position
    dealer.random_state = key
    game = dealer.dealt
    table = game.table
    rules = table.rules
    if dealer.likely_count and not keeps_counts:
        _set_counts(game, dealer.likely_counts[mul_high(_next_random_word(dealer), dealer.likely_count)])
    dealer.unseen = view_of(game).unseen
    for seat in range(rules.players):
        if seat != table.seat:
            dealer.unseen -= game.hands[seat] - table.seats[seat].known

    if rules.hand_and_foot:
        _fill_ordered_pile(dealer)
    else:
        table.pile += _pick(dealer, dealer.hidden_pile, hidden_pile_kinds(rules))
    _fill_hands(dealer)
    for index in range(rules.players):
        game.packets[index] = _pick(dealer, table.seats[index].packet_size, _ANY_CARD)
        is_set_aside = index >= table.openings and not rules.talons_from_stock
        game.dealt_talons[index] = _pick(dealer, rules.talons[index] if is_set_aside else 0, _ANY_CARD)
    _shuffle_stock(dealer)


@outline
def _set_counts(game: Game, counts: Counts) -> None:
    table = game.table
    table.stock = counts.stock
    for seat in range(table.rules.players):
        table.seats[seat].hand_size = counts.hand_sizes[seat]
    for side in range(table.rules.sides):
        red, black = counts.red_threes[side], counts.black_threes[side]
        table.sides[side].threes = Cards.of(RED_THREE, red) + Cards.of(BLACK_THREE, black)


@inline
def _fill_ordered_pile(dealer: Dealer) -> None:
    """Lay the pile again, with a card in each place that the position leaves unknown."""
    if dealer.hidden_pile:
        given, table = dealer.position.table, dealer.dealt.table
        clear_pile(table)
        for place in range(given.pile.size + dealer.hidden_pile):
            card = card_at(given, place)
            if card == NO_CARD:
                card = _pick(dealer, 1, hidden_pile_kinds(table.rules)).kinds.lowest
            put_on_pile(table, card)


@inline
def _fill_hands(dealer: Dealer) -> None:
    """Fill the other hands. The next seat's matters most, so it has the first choice of the cards."""
    game = dealer.dealt
    table = game.table
    rules = table.rules
    for step in range(1, rules.players):
        seat = (table.seat + step) % rules.players
        # American threes stay in a hand until its first turn, and so do red threes that are no bonus.
        if table.seats[seat].turns or (RED_THREE in rules.bonus_threes and not rules.american_threes):
            game.hands[seat] += _pick_by_model(dealer, seat)
    for seat in range(rules.players):
        if seat != table.seat:
            game.hands[seat] += _pick(dealer, table.seats[seat].hand_size - game.hands[seat].size, _ANY_CARD)


@inline
def _pick_by_model(dealer: Dealer, seat: int) -> Cards:
    """Remove from `unseen` the cards that this seat lacks, as far as there are any but bonus or red threes."""
    game = dealer.dealt
    available = dealer.unseen - dealer.unseen.only(game.table.rules.bonus_threes | Ranks.of(RED_THREE))
    size = min(game.table.seats[seat].hand_size - game.hands[seat].size, available.size)
    cards = sample_hand(dealer.sampler, dealer.factors[seat], available, size, _next_random_word(dealer))
    dealer.unseen -= cards
    return cards


@inline
def _shuffle_stock(dealer: Dealer) -> None:
    """Put the cards that are left into the stock, in random order."""
    game = dealer.dealt
    deck, deck_size = game.deck, game.table.rules.deck_size
    first = place = deck_size - dealer.unseen.size
    for card in dealer.unseen.kinds:
        for _ in range(dealer.unseen.count(card)):
            other = first + mul_high(_next_random_word(dealer), place - first + 1)
            deck[place] = deck[other]
            deck[other] = Ranks.of(card)
            place += 1
    game.shuffled, game.buried = deck_size, 0


@outline
def _pick(dealer: Dealer, count: int, kinds: Ranks) -> Cards:
    """Remove `count` random cards of these kinds from `unseen`, and return them.

    If those kinds run out, cards of any kind are taken.
    """
    cards = NO_CARDS
    for _ in range(count):
        choices = dealer.unseen.only(kinds)
        if not choices:
            choices = dealer.unseen
        card = random_card(choices, _next_random_word(dealer))
        cards += card
        dealer.unseen -= card
    return cards


@inline
def random_card(cards: Cards, word: int) -> Cards:
    """Return the one of these cards that a random word picks, or no cards if there are none."""
    place = mul_high(word, cards.size)  # This is from 0 to `cards.size - 1`.
    for card in cards.kinds:
        place -= cards.count(card)
        if place < 0:
            return Cards.of(card)
    return NO_CARDS


@inline
def _next_random_word(dealer: Dealer) -> int:
    dealer.random_state = random_word(dealer.random_state, 0)
    return dealer.random_state
