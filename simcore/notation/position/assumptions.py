"""Find one possible set of the counts that a user left out of a position: the stock, the hands and the tabled threes.

Every card that the player cannot see must lie somewhere: in another hand, the stock, a talon, the forgotten
part of the pile, or among tabled threes that were not given. Each missing count starts at a typical value,
and the guesses are then adjusted until they add up to the deck. That proves the position possible. Advice then
replaces the guesses with many likely ones. The player is in seat 0 and on side 0.
"""

from collections.abc import Sequence
from typing import NamedTuple

from simcore.cards.packed import NATURALS, THREES, Cards, Ranks
from simcore.engine.state import Game
from simcore.engine.table_rules import TableRules
from simcore.engine.view import view_of
from simcore.messages.errors import BadInput
from simcore.messages.text import counted

# A player whose side has laid much has also taken piles, and seldom holds fewer cards than this.
_SMALLEST_USUAL_HAND = 5
# A guessed hand is never adjusted to more than this many cards above the number dealt.
_LARGEST_USUAL_GAIN = 4
# In Hand and Foot a player lays what he can, so once his side has opened his hand stays near this size.
_USUAL_HAND_WITH_FOOT = 7


class GivenCounts(NamedTuple):
    """What the user said about where the unseen cards are. None stands for a count that was left out."""

    stock: int | None
    hand_sizes: Sequence[int | None]
    """The hand size of each other player, in order of play."""
    sides_with_unknown_threes: Sequence[int]
    hidden_pile: int
    """The number of unknown cards in the pile."""
    has_pile: bool
    """Whether the user said anything of the pile."""
    in_talons: int
    """The number of cards in feet, or in talons whether earned or not."""


class OpenCounts(NamedTuple):
    """Which counts were left out."""

    stock: bool = False
    seats: tuple[int, ...] = ()
    """The seats whose hand sizes were."""
    three_sides: tuple[int, ...] = ()
    """The sides whose tabled threes were."""
    in_talons: int = 0
    """The number of cards in talons, where a three that is not tabled may lie."""

    @staticmethod
    def of(given: GivenCounts) -> "OpenCounts":
        seats = tuple(seat for seat, size in enumerate(given.hand_sizes, 1) if size is None)
        return OpenCounts(given.stock is None, seats, tuple(given.sides_with_unknown_threes), given.in_talons)

    @property
    def any(self) -> bool:
        return self.stock or bool(self.seats or self.three_sides)


def hidden_pile_kinds(rules: TableRules) -> Ranks:
    """Return the kinds that a forgotten card of the pile can be.

    A card that freezes the pile is not among them: it lies crosswise, where all can see it.
    """
    return NATURALS | (THREES - rules.bonus_threes - rules.freezers)


def assume_missing_counts(game: Game, given: GivenCounts) -> int:
    """Set the game's stock, hand sizes and tabled threes, or refuse counts that cannot add up to the deck.

    Return the number of unknown cards that must be added to the pile, since they have no other place.
    """
    placement = _Placement(game, given)
    placement.balance()
    placement.refuse_if_impossible()
    placement.apply()
    return placement.extra_pile_cards


class _Placement:
    """The number of unseen cards in each place, starting from what was given and from typical values."""

    def __init__(self, game: Game, given: GivenCounts) -> None:
        self.game = game
        self.rules = game.table.rules
        self.given = given
        self.unseen = view_of(game).unseen
        self.unseen_threes = list(self.unseen.only(self.rules.bonus_threes))

        given_sizes = dict(enumerate(given.hand_sizes, 1))
        self.guessed_seats = [seat for seat, size in given_sizes.items() if size is None]
        self.hand_sizes = {seat: self._first_hand_size(seat, size) for seat, size in given_sizes.items()}
        # The hand sizes include the cards that are known to be in those hands, so this count does too.
        known = sum(game.table.seats[seat].known.size for seat in given_sizes)
        self.cards_to_place = self.unseen.size + known - given.hidden_pile - given.in_talons

        self.tabled_threes = self._guess_tabled_threes()
        if given.stock is None:
            self.stock = max(self.outside_hands - self.tabled_threes, self.untabled_threes)
        else:
            self.stock = given.stock
        self.extra_pile_cards = 0

    @property
    def outside_hands(self) -> int:
        """The cards that are left to place once the hands are filled."""
        return self.cards_to_place - sum(self.hand_sizes.values())

    @property
    def untabled_threes(self) -> int:
        return len(self.unseen_threes) - self.tabled_threes

    @property
    def surplus(self) -> int:
        """The cards that have no place yet. This is negative if the places need more cards than there are."""
        return self.outside_hands - self.tabled_threes - self.stock - self.extra_pile_cards

    def _fewest_cards(self, seat: int) -> int:
        player = self.game.table.seats[seat]
        may_be_empty = self.given.hand_sizes[seat - 1] == 0
        return max(player.known.size, 0 if may_be_empty else 1)

    def _first_hand_size(self, seat: int, given_size: int | None) -> int:
        if given_size is None:
            return max(_usual_hand_size(self.game, seat), self._fewest_cards(seat))
        if given_size < self._fewest_cards(seat):
            raise BadInput("known names more cards of a player than hand_sizes gives him. Check the two.")
        return given_size

    def _guess_tabled_threes(self) -> int:
        """Return how many of the unseen bonus threes are on the table, among the sides that gave none.

        The guess follows the share of the deck that has been drawn, and is the same for each of those sides.
        """
        rules, given = self.rules, self.given
        sides = len(given.sides_with_unknown_threes)
        unseen_threes = len(self.unseen_threes)
        if sides == 0:
            return 0
        if given.stock is None:
            if not rules.american_threes:
                return 0
            drawn_share = 1 - (self.outside_hands + given.in_talons) / rules.deck_size
            per_side = round(rules.deck.only(rules.bonus_threes).size * drawn_share / rules.sides)
            return min(per_side, unseen_threes // sides) * sides

        if self.guessed_seats:
            drawn_share = 1 - given.stock / rules.deck_size
            tabled = int(unseen_threes * drawn_share / sides) * sides
        else:  # Every other count was given, so the threes must make up the difference.
            tabled = self.outside_hands - given.stock
        with_no_other_place = unseen_threes - given.stock - given.in_talons
        return min(max(tabled, with_no_other_place, 0), unseen_threes)

    def balance(self) -> None:
        """Remove the surplus by adjusting the guessed hands evenly. What they cannot hold joins the pile."""
        if not self.guessed_seats:
            return
        room_in_pile = self.unseen.only(hidden_pile_kinds(self.rules)).size - self.given.hidden_pile
        while self.surplus < 0:
            seats = [seat for seat in self.guessed_seats if self._may_shrink(seat)]
            if not seats:
                return
            self.hand_sizes[max(seats, key=lambda seat: self.hand_sizes[seat])] -= 1
        while self.surplus > 0 and (self.given.has_pile or self.surplus > room_in_pile):
            seats = [seat for seat in self.guessed_seats if self._may_grow(seat)]
            if not seats:
                break
            self.hand_sizes[min(seats, key=lambda seat: self.hand_sizes[seat])] += 1
        if self.surplus <= room_in_pile:
            self.extra_pile_cards = self.surplus

    def _has_opened(self, seat: int) -> bool:
        table = self.game.table
        return bool(table.sides[table.seats[seat].side].melds)

    def _may_shrink(self, seat: int) -> bool:
        """Return whether this hand could be smaller. Only melding makes a hand smaller."""
        return self._has_opened(seat) and self.hand_sizes[seat] > self._fewest_cards(seat)

    def _may_grow(self, seat: int) -> bool:
        """Return whether this hand could be larger. Only taking the pile or drawing two makes it larger."""
        may_have_gained = self._has_opened(seat) or self.rules.draw > 1
        return may_have_gained and self.hand_sizes[seat] < self.rules.hand_size + _LARGEST_USUAL_GAIN

    def refuse_if_impossible(self) -> None:
        """Refuse counts that do not add up to the deck, or that leave a bonus three nowhere to be."""
        if self.surplus:
            cards = counted(abs(self.surplus), "card")
            if self.surplus > 0:
                problem = f"That leaves {cards} with no place"
            else:
                problem = f"That needs {cards} more than there are"
            raise BadInput(
                f"{problem}: the packs hold {self.rules.deck_size}. "
                "Check the stock, the hand sizes and the pile (? is an unknown card), or leave a size out."
            )
        room_in_hands = sum(_most_threes_held(self.game, seat) for seat in self.hand_sizes)
        if self.untabled_threes > self.stock + self.given.in_talons + room_in_hands:
            raise BadInput(
                f"{counted(self.untabled_threes, 'bonus three')} not on the table cannot all lie in a stock "
                f"of {self.stock}. Check the threes, or leave them out."
            )

    def apply(self) -> None:
        """Write the counts into the game, giving the tabled threes to their sides in turn."""
        table = self.game.table
        table.stock = self.stock
        for seat, size in self.hand_sizes.items():
            table.seats[seat].hand_size = size
        sides = self.given.sides_with_unknown_threes
        for index, three in enumerate(self.unseen_threes[: self.tabled_threes]):
            table.sides[sides[index % len(sides)]].threes += Cards.of(three)


def _most_threes_held(game: Game, seat: int) -> int:
    """Return the most bonus threes that this player could have in his hand.

    American threes stay in the hand until the player's first turn. Later he may keep one toward a straight.
    """
    rules = game.table.rules
    if not rules.american_threes:
        return 0
    if game.table.seats[seat].turns == 0:
        return rules.hand_size
    return 1 if rules.straight > 0 else 0


def _usual_hand_size(game: Game, seat: int) -> int:
    """Return a hand's likely size: the deal, plus a share of the side's talon, less a share of its melds."""
    table, rules = game.table, game.table.rules
    players_per_side = rules.players // rules.sides
    side = seat % rules.sides
    melds = table.sides[side].melds
    size = float(rules.hand_size)
    if rules.hand_and_foot and melds:
        return _USUAL_HAND_WITH_FOOT
    if rules.draw > 1:
        # Each turn adds a card to a hand and to the pile, so the others have gained about as much as seat 0.
        own_gain = game.hands[0].size + table.sides[0].melds.cards.size / players_per_side - rules.hand_size
        size += max(own_gain, table.pile.size / rules.players)
    if melds:
        talon_waits = any(
            table.seats[member].packet_size for member in range(side, rules.players, rules.sides)
        )
        # Which side opened first is not known, so each is given the mean of the talons that were earned.
        talon = 0 if talon_waits else sum(list(rules.talons)[: table.openings]) / table.openings
        size += (talon - melds.cards.size) / players_per_side
    return max(round(size), min(_SMALLEST_USUAL_HAND, rules.hand_size))
