"""Break a deal into moments, such as a draw or a discard, so that a page can show the cards as they move."""

import enum
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from simcore.cards.kinds import NO_CARD, SYMBOLS, WILD_MELD
from simcore.cards.melds import NOTHING, Melds
from simcore.cards.packed import NO_CARDS, WILDS, Cards
from simcore.engine.pile_order import pile_in_order
from simcore.engine.state import Game, Phase
from simcore.engine.stepper import awaits_player
from simcore.engine.view import view_of
from simcore.play.layout import TO_THE_PILE, Card, Layout, Wishes


class Event(enum.Enum):
    IS_DEALT = enum.auto()
    PICKS_UP_PACKET = enum.auto()
    TABLES_THREES = enum.auto()
    REPLACES_THREES = enum.auto()
    DRAWS = enum.auto()
    PASSES = enum.auto()
    TAKES_TOP = enum.auto()
    PICKS_UP_PILE = enum.auto()
    HEARS_YES = enum.auto()
    HEARS_NO = enum.auto()
    LAYS = enum.auto()
    DISCARDS = enum.auto()
    EARNS_TALON = enum.auto()
    SHOWS_SPECIAL = enum.auto()


class Moment(NamedTuple):
    """One thing that a player does, and the table just after it."""

    event: Event
    seat: int
    cards: tuple[Card, ...]
    """The cards that move."""
    laid: Melds
    layout: Layout


def moments_of_dealing(dealt: Game, seed: str) -> list[Moment]:
    """Return the dealing, and then the tabling of each player's bonus threes where that comes before the first turn."""
    table, rules = dealt.table, dealt.table.rules
    layout = Layout.before_dealing(dealt, seed)
    deck = [card.lowest for card in list(dealt.deck)[: rules.deck_size]]
    seats = [(table.seat + turn) % rules.players for turn in range(rules.players)]
    for turn, seat in enumerate(seats):
        layout.hands[seat] = layout.draw(deck[turn * rules.hand_size :][: rules.hand_size])
        layout.packets[seat] = layout.draw(dealt.packets[seat])
    layout.pile = layout.draw(pile_in_order(table))
    if not rules.hand_and_foot:
        layout.stock -= sum(talon.size for talon in list(dealt.dealt_talons)[: rules.sides])
    moments = [Moment(Event.IS_DEALT, table.seat, (), NOTHING, layout.copy())]
    replacements = iter(deck[rules.deck_size - layout.stock + rules.hand_and_foot * dealt.buried :])
    for seat in seats if not rules.american_threes else ():
        tabled = _counted(layout.hands[seat]).only(rules.bonus_threes)
        for _ in range(tabled.size):
            while (card := next(replacements, NO_CARD)) in rules.bonus_threes:
                tabled += Cards.of(card)
        mover = _Mover(layout, seat, rules.sides, {})
        mover.draw_up_to(dealt.hands[seat], tabled, first=0)
        moments += mover.moments
    return moments


def moments_of_turn(layout: Layout, pauses: Sequence[Game], wishes: Wishes) -> list[Moment]:
    """Return the moments of a turn that starts from this layout. `pauses` are the game before and after each action."""
    table = pauses[0].table
    mover = _Mover(layout.copy(), table.seat, table.rules.sides, wishes)
    for before, after in pairwise(pauses):
        mover.follow(before, after)
    if table.rules.hand_and_foot and awaits_player(pauses[-1]) and pauses[-1].phase == Phase.PERMIT:
        mover.undo_take()
    return mover.moments


def with_cards_set_out(layout: Layout, game: Game, laid: Melds, wishes: Wishes) -> Moment:
    """Return the moment at which the player in turn has set out these cards, which are not yet played."""
    mover = _Mover(layout.copy(), game.table.seat, game.table.rules.sides, wishes)
    mover.lay(Event.LAYS, game, laid)
    return mover.moments[-1]


def _counted(cards: Iterable[Card]) -> Cards:
    return sum((Cards.of(card.kind) for card in cards), NO_CARDS)


class _Mover:
    """Moves one seat's cards on a layout as the game says that they moved, and notes each moment."""

    def __init__(self, layout: Layout, seat: int, sides: int, wishes: Wishes) -> None:
        self.moments: list[Moment] = []
        self._layout, self._seat, self._side, self._wishes = layout, seat, seat % sides, wishes
        self._before_take: tuple[int, Layout] | None = None
        """The number of moments and the layout before a take that a partner's no could still undo."""

    def follow(self, before: Game, after: Game) -> None:
        """Make the moves of one action."""
        goes_on = awaits_player(after)
        if before.phase in (Phase.TURN, Phase.KEEP_THREE):
            self._pick_up_packet(after)
            self._draw(after, first=0)
        elif before.phase == Phase.TAKE and after.move.take:
            self._take(before, after)
        elif before.phase == Phase.TAKE:
            self._draw(after, first=before.table.rules.draw)
        elif before.phase == Phase.PERMIT and after.partner_answer < 0:
            if after.phase == Phase.TAKE:
                self.undo_take()
            self._note(Event.HEARS_NO)
        elif after.move.special:
            self._note(Event.SHOWS_SPECIAL)
        elif before.phase != Phase.SHOW_SPECIAL and not (
            goes_on and after.phase in (Phase.ASK, Phase.PERMIT)
        ):
            self._finish(before, after)
        if after.move.passes and not goes_on:
            self._note(Event.PASSES)

    def undo_take(self) -> None:
        """In Hand and Foot a player asks to go out before he takes the pile, so nobody has seen the take yet."""
        if self._before_take:
            count, self._layout = self._before_take
            del self.moments[count:]

    def draw_up_to(self, hand: Cards, tabled: Cards, first: int) -> None:
        """Draw `first` cards, table these threes and replace them, so that the hand comes to be this one."""
        held = self._layout.hands[self._seat]
        coming = sorted(hand + tabled - _counted(held), key=lambda kind: kind not in tabled)
        event, count = Event.DRAWS, first
        while True:
            if drawn := self._layout.draw(coming[:count]):
                held += drawn
                self._note(event, drawn)
            coming, threes = coming[count:], tabled.without(tabled.without(_counted(held)))
            if not threes:
                return
            self._table(threes)
            event, count, tabled = Event.REPLACES_THREES, threes.size, tabled - threes

    def lay(self, event: Event, game: Game, laid: Melds, top: int | None = None) -> None:
        """Lay cards from the hand. If they take the pile, its `top` card must have been put in the hand."""
        closes_at_seven, moved = game.table.rules.hand_and_foot and game.table.rules.shelves_canastas, []
        for rank, part in self._layout.parts_of(self._side, laid, closes_at_seven, top):
            cards = [self._layout.pull(self._seat, kind, self._wishes, SYMBOLS[rank]) for kind in part.cards]
            self._layout.add_to_meld(self._side, rank, cards, closes_at_seven)
            moved += cards
        self._note(event, moved, laid)

    def _draw(self, after: Game, first: int) -> None:
        self.draw_up_to(after.hands[self._seat], self._untabled(after), first)

    def _untabled(self, after: Game) -> Cards:
        return after.table.sides[self._side].threes.without(_counted(self._layout.threes[self._side]))

    def _table(self, threes: Cards) -> None:
        cards = [self._layout.pull(self._seat, kind, {}, "") for kind in threes]
        self._layout.threes[self._side] += cards
        self._note(Event.TABLES_THREES, cards)

    def _pick_up_packet(self, after: Game) -> bool:
        packet = self._layout.packets[self._seat]
        if not packet or after.packets[self._seat]:
            return False
        self._layout.hands[self._seat] += packet
        self._layout.packets[self._seat] = []
        self._note(Event.PICKS_UP_PACKET, packet)
        return True

    def _take(self, before: Game, after: Game) -> None:
        self._before_take = (len(self.moments), self._layout.copy())
        pile, hand, taken = self._layout.pile, self._layout.hands[self._seat], view_of(before).takeable
        top, wishes = pile.pop(), self._wishes
        hand.insert(0, top)
        self._wishes = {**wishes, top.name: SYMBOLS[WILD_MELD if top.kind in WILDS else top.kind]}
        self.lay(Event.TAKES_TOP, before, after.move.take, top.kind)
        self._wishes = wishes
        if rest := [pile.pop() for _ in range(taken.size - 1)]:
            # Cards that everyone saw come first, so that a bot plays them before any like them that nobody has seen.
            hand[:0] = rest
            self._note(Event.PICKS_UP_PILE, rest)
        if threes := taken.only(before.table.rules.bonus_threes):
            self._table(threes)

    def _finish(self, before: Game, after: Game) -> None:
        """Lay the cards of a play. Then walk into the foot, or discard."""
        self._before_take = None
        if before.phase == Phase.PERMIT:
            self._note(Event.HEARS_YES)
        has_walked = before.table.rules.hand_and_foot and before.table.has_walked
        if laid := after.move.foot_meld if has_walked else after.move.meld:
            self.lay(Event.LAYS, before, laid)
        layout, discard = self._layout, after.move.discard
        if before.table.rules.hand_and_foot and self._pick_up_packet(after):
            self._draw(after, first=0)
        elif discard != NO_CARD:
            layout.pile.append(layout.pull(self._seat, discard, self._wishes, TO_THE_PILE))
            self._note(Event.DISCARDS, layout.pile[-1:])
        if after.packets[self._seat] and not layout.packets[self._seat]:
            layout.packets[self._seat] = layout.draw(after.packets[self._seat])
            layout.stock = after.table.stock  # The talon may have been set aside in the deal.
            self._note(Event.EARNS_TALON, layout.packets[self._seat])

    def _note(self, event: Event, cards: Iterable[Card] = (), laid: Melds = NOTHING) -> None:
        self.moments.append(Moment(event, self._seat, tuple(cards), laid, self._layout.copy()))
