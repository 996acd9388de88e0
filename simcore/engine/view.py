"""What one seat knows. It reaches only the `Table`, so no hidden card can be read through it."""

from dataclasses import dataclass

from simcore.cards.kinds import NO_CARD, RED_THREE
from simcore.cards.melds import Melds
from simcore.cards.packed import NATURALS, NO_CARDS, NO_RANKS, WILDS, Cards, Ranks
from simcore.engine.random_streams import random_word
from simcore.engine.state import Game, Seat, Side, Table
from simcore.engine.table_rules import TableRules
from simcore.jit import Value, inline
from simcore.jit.intrinsics import mul_high, shift_right

FREEZERS = WILDS | Ranks.of(RED_THREE)


@dataclass(frozen=True, slots=True)
class View(Value):
    """The position as the player sees it at this point of his turn.

    `melds` are his side's, with what he has laid so far. `took` says that he has taken the pile.
    """

    _table: Table
    hand: Cards
    melds: Melds
    took: bool

    @property
    def rules(self) -> TableRules:
        return self._table.rules

    # What if?

    @inline
    def after(self, laid: Melds) -> "View":
        """The view once these cards from the hand are laid."""
        return View(self._table, self.hand - laid.cards, self.melds + laid, self.took)

    @inline
    def after_take(self, laid: Melds) -> "View":
        """The view once these cards, the top one among them, are laid and the pile is picked up."""
        picked_up = self._table.pile - self._table.pile.only(self.rules.bonus_threes)
        return View(self._table, self.hand + picked_up - laid.cards, self.melds + laid, True)

    # The player and his side.

    @property
    def seat(self) -> int:
        return self._table.seat

    @property
    def side(self) -> int:
        return self._table.side

    @property
    def opened(self) -> bool:
        return bool(self.melds)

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
        """Which of his own turns in this deal this is, from 1."""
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

    # The pile and the stock.

    @property
    def pile(self) -> Cards:
        return NO_CARDS if self.took else self._table.pile

    @property
    def top(self) -> int:
        """The top card of the pile, or NO_CARD."""
        return NO_CARD if self.took else self._table.top

    @property
    def stock(self) -> int:
        """The number of cards in the stock."""
        return self._table.stock

    @property
    def frozen(self) -> bool:
        """Whether this side needs a natural pair to take the pile."""
        return self.frozen_for_all | ((not self.opened) & (not self.rules.frozen_never))

    @property
    def frozen_for_all(self) -> bool:
        holds_freezer = bool(self.pile.only(FREEZERS))
        return self.rules.frozen_always | (holds_freezer & (not self.rules.frozen_never))

    def frozen_for(self, side: int) -> bool:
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
        """The next seat of this side; the player's own if he has no partner."""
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
        return self._seat(seat).side

    def hand_size(self, seat: int) -> int:
        return self.hand.size if seat == self.seat else self._seat(seat).hand_size

    def talon_size(self, seat: int) -> int:
        """The size of the talon that waits for this seat's next turn."""
        return self._seat(seat).talon_size

    def known(self, seat: int) -> Cards:
        """What this seat picked up in earlier turns, and has not laid or discarded since."""
        return self._seat(seat).known

    def discarded(self, seat: int) -> Cards:
        """All that this seat has discarded in this deal. The count of each kind stops at 15."""
        return self._seat(seat).discarded

    def last_discard(self, seat: int) -> int:
        return self._seat(seat).last_discard

    def melds_of(self, side: int) -> Melds:
        return self.melds if side == self.side else self._side(side).melds

    def threes_of(self, side: int) -> Cards:
        """The bonus threes that this side has tabled."""
        from_pile = self._table.pile.only(self.rules.bonus_threes)
        return self._side(side).threes + (from_pile if self.took and side == self.side else NO_CARDS)

    def total_of(self, side: int) -> int:
        return self._side(side).total

    def minimum_of(self, side: int) -> int:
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
        """The cards whose place the player cannot know: in the stock, a talon, or a hand and not `known`."""
        table, rules = self._table, self.rules
        seen = self.hand + (self.melds.cards - self.earlier_melds.cards) - table.seats[self.seat].known
        seen += table.pile.only(rules.bonus_threes) if self.took else table.pile
        for side in range(rules.sides):
            seen += table.sides[side].melds.cards + table.sides[side].threes
        for seat in range(rules.players):
            seen += table.seats[seat].known
        return rules.deck - seen

    # The seat's own random stream.

    def random_below(self, limit: int) -> int:
        """A whole number from 0 to `limit - 1`."""
        if limit < 1:
            raise ValueError("random_below needs a limit of 1 or more")
        return mul_high(self._random_word(), limit)

    def chance(self, probability: float) -> bool:
        """True with this probability."""
        return shift_right(self._random_word(), 11) < probability * 2.0**53

    def random_rank(self, ranks: Ranks) -> int:
        """Any one of these; NO_CARD if there is none."""
        return ranks.subset(1 << self.random_below(len(ranks))).lowest if ranks else NO_CARD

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
    def _side(self, side: int) -> Side:
        if side < 0 or side >= self.rules.sides:
            raise IndexError("there is no such side")
        return self._table.sides[side]


@inline
def view_of(game: Game) -> View:
    """The view of the seat in turn, before it has laid anything."""
    table = game.table
    return View(table, game.hands[table.seat], table.sides[table.side].melds, False)
