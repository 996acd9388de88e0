"""What one seat knows of a game. Strategies and the rule book see a game only through a `View`.

A view holds the seat's own hand and points to the `Table`, so no hidden card can be read through it.
"""

from dataclasses import dataclass

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import Melds
from simcore.cards.packed import NATURALS, NO_CARDS, NO_RANKS, Cards, Ranks
from simcore.cards.repeats import with_step, with_top_first
from simcore.engine.history import recall, turns_in
from simcore.engine.pile_order import cards_below
from simcore.engine.random_streams import random_word
from simcore.engine.state import Game, History, PastTurn, Seat, Side, Table
from simcore.engine.table_rules import TableRules, points_under
from simcore.jit import Value, checked_for_users, inline
from simcore.jit.intrinsics import mul_high, shift_right


def _refuse_cards_not_in_hand(view: "View", laid: Melds) -> None:
    if not view.hand.holds(laid.cards):
        raise ValueError("it lays a card that is not in the hand. Test with view.hand.holds(laid.cards)")


def _refuse_cards_not_at_hand(view: "View", laid: Melds) -> None:
    if not (view.hand + view.takeable).holds(laid.cards):
        raise ValueError("it lays a card that is in neither the hand nor the pile. Test with can_take")


@dataclass(frozen=True, slots=True)
class View(Value):
    """The position as the player sees it at this point of the turn.

    `melds` are the side's melds, with the cards laid so far in this turn. `took` is true once the player has
    taken the pile. A view is a small immutable value, so trying out a play with `after` costs little.
    """

    _table: Table
    hand: Cards
    melds: Melds
    took: bool

    @property
    def rules(self) -> TableRules:
        return self._table.rules

    # Trying out a play. These do not judge it, and do not change the game.

    @checked_for_users(_refuse_cards_not_in_hand)
    @inline
    def after(self, laid: Melds) -> "View":
        """Return the view once these cards from the hand are laid."""
        if self.rules.hand_and_foot and self.rules.shelves_canastas:
            return View(self._table, self.hand - laid.cards, with_step(self.melds, laid), self.took)
        return View(self._table, self.hand - laid.cards, self.melds + laid, self.took)

    @checked_for_users(_refuse_cards_not_at_hand)
    @inline
    def after_take(self, laid: Melds) -> "View":
        """Return the view once these cards, the top one among them, are laid and the pile is picked up."""
        picked_up = self._taken - self._taken.only(self.rules.bonus_threes)
        if self.rules.hand_and_foot and self.rules.shelves_canastas:
            melds = with_step(self.melds, with_top_first(self.melds, laid, self._table.top))
            return View(self._table, self.hand + picked_up - laid.cards, melds, True)
        return View(self._table, self.hand + picked_up - laid.cards, self.melds + laid, True)

    @property
    @inline
    def _taken(self) -> Cards:
        """The cards of the pile that a take moves, whether or not this view is from after one."""
        return self._table.takeable if self.rules.hand_and_foot else self._table.pile

    @inline
    def points_of(self, cards: Cards) -> int:
        """Return the sum of these cards' points under the rules of this game."""
        return points_under(self.rules, cards)

    # The player and the player's side.

    @property
    def seat(self) -> int:
        return self._table.seat

    @property
    def side(self) -> int:
        return self._table.side

    @property
    def opened(self) -> bool:
        """Whether the side has any melds, those laid in this turn included."""
        return bool(self.melds)

    @property
    @inline
    def foot_is_down(self) -> bool:
        """Whether the player has a foot still to pick up, and so may empty the hand without going out."""
        return self.rules.hand_and_foot and self._table.seats[self.seat].packet_size > 0

    @property
    def minimum(self) -> int:
        """The card points that the side needs to open."""
        return self._table.sides[self.side].minimum

    @property
    def total(self) -> int:
        """The side's score when the deal began."""
        return self._table.sides[self.side].total

    @property
    def turn(self) -> int:
        """The number of this turn among the player's own turns in this deal, counted from 1."""
        return self._table.seats[self.seat].turns + 1

    @property
    def has_melded(self) -> bool:
        """Whether this player laid cards in an earlier turn."""
        return self._table.seats[self.seat].has_melded

    @property
    def earlier_melds(self) -> Melds:
        """The side's melds as they were before this turn."""
        return self._table.sides[self.side].melds

    @property
    def closed_ranks(self) -> Ranks:
        """The ranks in which the side may not lay, because of another side's canasta."""
        return self._table.closed if self.rules.canasta_closes_rank else NO_RANKS

    @property
    def refused(self) -> bool:
        """Whether the partner has just said no to going out."""
        return self._table.refused

    @property
    def partner_just_opened(self) -> bool:
        """Whether this is the player's first turn since a partner opened."""
        return self._table.seats[self.seat].turn_after_opening == self.turn

    @property
    def openings(self) -> int:
        """The number of sides that had opened before this turn."""
        return self._table.openings

    # The game.

    @property
    def deal_number(self) -> int:
        """The number of this deal in the game, counted from 1."""
        return self._table.deal_number

    @property
    def deals_left(self) -> int:
        """The deals still to finish, this one included; or 0 if the game is played to a target.

        It is 1 in the last deal, and in any further deal that is played to break a tie.
        """
        if not self.rules.deals:
            return 0
        return max(min(self.rules.deals, self.rules.max_deals) - self.deal_number, 0) + 1

    # The pile and the stock.

    @property
    def pile(self) -> Cards:
        """All the cards in the pile, the top one included."""
        if self.rules.hand_and_foot and self.took:
            return self._table.pile - self._table.takeable
        return NO_CARDS if self.took else self._table.pile

    @property
    @inline
    def takeable(self) -> Cards:
        """The cards that a take would bring, the top one included. In Canasta that is the whole pile."""
        return NO_CARDS if self.took else self._taken

    @property
    def under_discard(self) -> Cards:
        """The cards of the pile that the next player would get by taking this turn's discard."""
        if self.rules.hand_and_foot and self.rules.take_cards:
            return cards_below(self._table, self.pile.size, self.rules.take_cards - 1)
        return self.pile

    @property
    def top(self) -> int:
        """The top card of the pile; or NO_CARD if there is none, or once the player has taken it."""
        return NO_CARD if self.took else self._table.top

    @property
    def stock(self) -> int:
        """The number of cards in the stock."""
        return self._table.stock

    @property
    def frozen(self) -> bool:
        """Whether this side needs a natural pair to take the pile."""
        # Here and below, `|` and `&` stand for `or` and `and`, to save branches that are hard to predict.
        return self.frozen_for_all | ((not self.opened) & (not self.rules.frozen_never))

    @property
    def frozen_for_all(self) -> bool:
        """Whether even a side that has opened needs a natural pair to take the pile."""
        return self.rules.frozen_always | bool(self.pile.only(self.rules.freezers))

    def frozen_for(self, side: int) -> bool:
        """Return whether that side needs a natural pair to take the pile."""
        return self.frozen_for_all | ((not self.melds_of(side)) & (not self.rules.frozen_never))

    # The other seats.

    @property
    def next_seat(self) -> int:
        return self.seat + 1 if self.seat + 1 < self.rules.players else 0

    @property
    def previous_seat(self) -> int:
        return (self.seat if self.seat else self.rules.players) - 1

    @property
    def partner(self) -> int:
        """The next seat of this side, which is the player's own seat if there is no partner."""
        seat = self.seat + self.rules.sides
        return seat if seat < self.rules.players else seat - self.rules.players

    @property
    def next_side(self) -> int:
        return self.side + 1 if self.side + 1 < self.rules.sides else 0

    @property
    def their_melds(self) -> Melds:
        """The melds of the side that plays next, and so gets the first chance at the discard."""
        return self._table.sides[self.next_side].melds

    def side_of(self, seat: int) -> int:
        """Return the side for which that seat plays."""
        return self._seat(seat).side

    def hand_size(self, seat: int) -> int:
        """Return the number of cards that the seat holds."""
        return self.hand.size if seat == self.seat else self._seat(seat).hand_size

    def talon_size(self, seat: int) -> int:
        """Return the size of the talon that waits for that seat's next turn, or 0."""
        return 0 if self.rules.hand_and_foot else self._seat(seat).packet_size

    def foot_size(self, seat: int) -> int:
        """Return the number of cards in that seat's foot, or 0 once it has been picked up. In Canasta it is 0."""
        return self._seat(seat).packet_size if self.rules.hand_and_foot else 0

    def known(self, seat: int) -> Cards:
        """Return the cards that the seat took with the pile, and has not laid or discarded since."""
        return self._seat(seat).known

    def discarded(self, seat: int) -> Cards:
        """Return all that the seat has discarded in this deal. In Canasta, the count of each kind stops at 15."""
        return self._seat(seat).discarded

    def last_discard(self, seat: int) -> int:
        """Return the seat's latest discard in this deal, or NO_CARD."""
        return self._seat(seat).last_discard

    def melds_of(self, side: int) -> Melds:
        """Return that side's melds. The player's own side's include the cards laid in this turn."""
        return self.melds if side == self.side else self._side(side).melds

    def threes_of(self, side: int) -> Cards:
        """Return the bonus threes that the side has tabled, with any in a pile that it is taking."""
        from_pile = self._taken.only(self.rules.bonus_threes)
        return self._side(side).threes + (from_pile if self.took and side == self.side else NO_CARDS)

    def total_of(self, side: int) -> int:
        """Return that side's score when the deal began."""
        return self._side(side).total

    def minimum_of(self, side: int) -> int:
        """Return the card points that the side needs to open."""
        return self._side(side).minimum

    @property
    def dead_ranks(self) -> Ranks:
        """The natural ranks in which any side has a canasta."""
        dead = NO_RANKS
        for side in range(self.rules.sides):
            dead |= self.melds_of(side).canastas
        return dead & NATURALS

    @property
    def unseen(self) -> Cards:
        """The cards whose place the player cannot know: in the stock, a talon, a foot, or a hand and not `known`."""
        table, rules = self._table, self.rules
        laid_this_turn = self.melds.all_cards - self.earlier_melds.all_cards
        # The player's own `known` cards are taken out here because the last loop adds every seat's.
        seen = self.hand + laid_this_turn - table.seats[self.seat].known
        # Of a pile that was taken, all but the bonus threes are already counted in the hand or the melds.
        seen += self._taken.only(rules.bonus_threes) + self.pile if self.took else table.pile
        for side in range(rules.sides):
            seen += table.sides[side].melds.all_cards + table.sides[side].threes
        for seat in range(rules.players):
            seen += table.seats[seat].known
        return rules.deck - seen

    # The history of the deal. A strategy that reads it must say `READS_HISTORY = True`.

    def remembered_turns(self, seat: int) -> int:
        """Return how many of the seat's turns in this deal `past_turn` can give. It is at most 16."""
        return turns_in(self._history(seat))

    def past_turn(self, seat: int, turns_ago: int) -> PastTurn:
        """Return what everyone saw of one of the seat's turns. `turns_ago` is 1 for its latest turn."""
        if turns_ago < 1 or turns_ago > self.remembered_turns(seat):
            raise IndexError("past_turn needs a number from 1 to remembered_turns(seat)")
        return recall(self._history(seat), turns_ago)

    # Random numbers. Each seat has a stream of its own, which the seed determines.

    def random_below(self, limit: int) -> int:
        """Return a random whole number from 0 to `limit - 1`."""
        if limit < 1:
            raise ValueError("random_below needs a limit of 1 or more")
        # This is word * limit / 2**64, which scales the 64 random bits down to the range.
        return mul_high(self._random_word(), limit)

    def chance(self, probability: float) -> bool:
        """Return True with this probability."""
        # The top 53 bits are a whole number below 2**53, which a float holds exactly.
        return shift_right(self._random_word(), 11) < probability * 2.0**53

    def random_rank(self, ranks: Ranks) -> int:
        """Return one of these ranks at random, or NO_CARD if there is none."""
        if not ranks:
            return NO_CARD
        place = self.random_below(len(ranks))
        return ranks.subset(1 << place).lowest  # Bit n of the mask selects the nth of the ranks.

    def _random_word(self) -> int:
        seat = self._table.seats[self.seat]
        seat.random_count += 1
        return random_word(seat.random_key, seat.random_count)

    @inline
    def _seat(self, seat: int) -> Seat:
        if seat < 0 or seat >= self.rules.players:
            raise IndexError("there is no such seat")
        return self._table.seats[seat]

    @inline
    def _history(self, seat: int) -> History:
        if not self._table.keeps_history:
            raise ValueError("a strategy that reads the history must have the line: READS_HISTORY = True")
        if seat < 0 or seat >= self.rules.players:
            raise IndexError("there is no such seat")
        return self._table.histories[seat]

    @inline
    def _side(self, side: int) -> Side:
        if side < 0 or side >= self.rules.sides:
            raise IndexError("there is no such side")
        return self._table.sides[side]


def copy_what_is_seen(view: View, game: Game) -> None:
    """Give a game the view's table and hand, and of the other hands only the known cards. The pile is not taken."""
    game.table = view._table
    for seat in range(view.rules.players):
        game.hands[seat] = view.hand if seat == view.seat else view.known(seat)


@inline
def view_of(game: Game) -> View:
    """Return the view of the seat in turn, before it has taken the pile or laid anything."""
    table = game.table
    return View(table, game.hands[table.seat], table.sides[table.side].melds, False)
