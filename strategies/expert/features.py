"""A position as the rows that it switches on in the net's table. Each grid of rows crosses a few capped counts.

The grids are part of the format of a trained file: a change to one needs new nets and a migration.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from simcore.api import (
    ACE,
    BLACK_THREE,
    CANASTA_SIZE,
    EIGHT,
    JOKER,
    NATURALS,
    NO_CARD,
    NO_CARDS,
    NO_RANKS,
    RED_THREE,
    SEVEN,
    TWO,
    WILDS,
    Cards,
    Melds,
    Ranks,
    Value,
    View,
    fined_melds,
    inline,
    outline,
    three_points,
)
from strategies.expert.worth import Race, best_other_total
from strategies.tactics.sevens_and_aces import SEVENS_AND_ACES

# The phases: about to draw in place of taking the pile, about to discard, and having discarded.
DRAWING, HOLDING, THROWN = range(3)
_FREEZERS = WILDS | Ranks.of(RED_THREE)


@dataclass(frozen=True, slots=True)
class Grid(Value):
    """Rows from `first` on, with up to seven axes of these lengths."""

    first: int
    a: int
    b: int = 1
    c: int = 1
    d: int = 1
    e: int = 1
    f: int = 1
    g: int = 1

    @inline
    def at(self, a: int, b: int = 0, c: int = 0, d: int = 0, e: int = 0, f: int = 0, g: int = 0) -> int:
        """A count beyond the end of its axis takes the last place."""
        row = _step(_step(_step(0, self.a, int(a)), self.b, int(b)), self.c, int(c))
        row = _step(_step(_step(row, self.d, int(d)), self.e, int(e)), self.f, int(f))
        return self.first + _step(row, self.g, int(g))


@inline
def _step(row: int, length: int, place: int) -> int:
    return row * length + (place if place < length else length - 1)


_starts = [0]


def _grid(*lengths: int) -> Grid:
    _starts.append(_starts[-1] + math.prod(lengths))
    return Grid(_starts[-2], *lengths)


def _bands(*starts: int) -> NDArray[np.int8]:
    """For each count up to 63, how many of these it has reached."""
    return np.searchsorted(starts, np.arange(64), "right").astype(np.int8)


_FINE = _bands(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 16, 19, 23, 28)
_PILE = _bands(2, 3, 4, 5, 7, 9, 12, 16, 21, 28)
_COARSE = _bands(2, 4, 7, 11, 17)
_ROUGH = _bands(4, 8, 15)
_STOCK = _bands(1, 3, 6, 10, 16, 24, 34, 46, 58)


@inline
def _band(bands: NDArray[np.int8], count: int) -> int:
    return int(bands[min(count, 63) & 63])


@inline
def _scaled(points: float, step: float, middle: int) -> int:
    return int(min(max(points / step + middle, 0.0), 63.0))


@inline
def _level(view: View, melds: Melds) -> int:
    """Not open; two or more canastas short of going out; one short; free to go out."""
    short = view.rules.canastas_to_go_out - len(melds.canastas)
    short = max(short, view.rules.natural_canastas_to_go_out - len(melds.natural_canastas))
    return (3 - min(max(short, 0), 2)) * bool(melds)


@inline
def banked(view: View, melds: Melds) -> int:
    """Roughly what melds score. The net learns the rest, fines and special bonuses among it."""
    rules = view.rules
    naturals = (rules.natural_canasta - rules.mixed_canasta) * len(melds.natural_canastas)
    return melds.points + rules.mixed_canasta * len(melds.canastas) + naturals


@dataclass(frozen=True, slots=True)
class Setting(Value):
    """What laying cards cannot change. "They" are the side that plays next."""

    theirs: Melds
    pile: Cards
    pile_band: int
    frozen: bool
    may_freeze: bool
    closed: Ranks
    has_two_rivals: bool
    unseen: Cards
    with_partner: Cards
    with_next: Cards
    with_previous: Cards
    next_threw: Ranks
    previous_threw: Ranks
    previous_melds: Ranks
    pure: Ranks
    their_level: int
    next_share: int
    """How many of 256 unseen cards the next player holds."""
    smallest_hand: int
    own_threes: int
    their_points: int
    """The mean of what the other sides have banked."""
    their_total: int
    """The best of the others' totals, with what is banked."""


@outline
def setting_of(view: View) -> Setting:
    rules, unseen, after, before = view.rules, view.unseen, view.next_seat, view.previous_seat
    points, total = 0, -(2**50)
    for side in range(rules.sides):
        if side != view.side:
            own = banked(view, view.melds_of(side)) + three_points(rules, view.threes_of(side))
            points, total = points + own, max(total, view.total_of(side) + own)
    return Setting(
        view.their_melds,
        view.pile,
        _band(_ROUGH, view.pile.size + 1),
        view.frozen_for_all,
        not rules.frozen_never,
        view.closed_ranks,
        rules.players > 2,
        unseen,
        NO_CARDS if view.partner == view.seat else view.known(view.partner),
        view.known(after),
        view.known(before),
        view.discarded(after).kinds,
        view.discarded(before).kinds,
        view.melds_of(view.side_of(before)).ranks,
        SEVENS_AND_ACES if rules.pure_sevens_and_aces else NO_RANKS,
        _level(view, view.their_melds),
        int(256.0 * max(view.hand_size(after) - view.known(after).size, 0) / max(unseen.size, 1)),
        min(view.hand_size(after), view.hand_size(before)),
        three_points(rules, view.threes_of(view.side)),
        int(points / (rules.sides - 1)),
        total,
    )


@inline
def is_frozen(s: Setting, card: int) -> bool:
    """For every side, once this card is thrown."""
    return s.frozen | ((card in _FREEZERS) & s.may_freeze)


@inline
def _shape(melds: Melds, rank: int) -> int:
    """Below 4 for no meld; then by size, and within that by wilds."""
    size = melds.sizes.count(rank)
    return max(4 * (min(size, CANASTA_SIZE) - 2) + melds.wilds.count(rank), int(not melds))


@inline
def _status(shape: int) -> int:
    """No meld, not open, a meld, a canasta."""
    return min(shape, 2) + (shape >= 20)


_OWN_MELD = _grid(2, 8, 24, 7)
_IN_PLAY = _grid(4, 2, 5, 4, 4, 4)
_THEIR_MELD = _grid(2, 24, 7, 4)
_KNOWN = _grid(4, 4, 3, 3, 3, 2)
_CATCHING = _grid(4, 2, 3, 2, 2, 2, 4)
ROWS_A_RANK = 5


@inline
def rank_rows(view: View, s: Setting, card: int, rank: int) -> tuple[int, int, int, int, int]:
    """`card` is the discard, or NO_CARD. All ranks share these grids."""
    held, unseen = view.hand.count(rank) - (rank == card), s.unseen.count(rank)
    own, theirs = _shape(view.melds, rank), _shape(s.theirs, rank)
    pure, frozen = int(rank in s.pure), int(is_frozen(s, card))
    kind = (rank >= EIGHT) + (rank == ACE) + 3 * (pure & (rank == SEVEN))
    after, before = s.with_next.count(rank), s.with_previous.count(rank)
    in_pile, pile = s.pile.count(rank) + (rank == card), s.pile_band
    return (
        _OWN_MELD.at(pure, held, max(own, 2 * (rank in s.closed)), unseen),
        _IN_PLAY.at(kind, frozen, held, _status(own), _status(theirs), in_pile),
        _THEIR_MELD.at(pure, theirs, unseen, after + before * s.has_two_rivals),
        _KNOWN.at(
            held, _status(own), s.with_partner.count(rank), after, before, int(rank in s.previous_melds)
        ),
        _CATCHING.at(
            pile,
            frozen,
            held,
            int(own >= 4),
            int(rank in s.previous_threw),
            int(before > 0),
            (unseen + 1) >> 1,
        ),
    )


_STOCK_LEFT = _grid(10, 4, 4)
_NEXT_HAND = _grid(18, 4, 2)
_PREVIOUS_HAND = _grid(18, 4, 3)
_THEIR_START = _grid(7, 4, 4)
_THEIR_MELDS = _grid(6, 4, 7)
_THEIR_THREES = _grid(8, 4, 3)
_THEIR_WILDS = _grid(8, 10)
_TOTALS = _grid(11, 11)
_CHANCES = _grid(10, 5)


@inline
def _nearest_canasta(sizes: Cards) -> int:
    """The size of the largest meld that is not yet one, less two."""
    unfinished = sizes.only(NATURALS - sizes.at_least(CANASTA_SIZE))
    larger = int(bool(unfinished.at_least(5))) + bool(unfinished.at_least(6))
    return int(bool(unfinished.at_least(3))) + bool(unfinished.at_least(4)) + larger


@inline
def setting_rows(view: View, s: Setting, race: Race) -> tuple[int, ...]:
    rules, theirs, level, after, before = (
        view.rules,
        view.their_melds,
        s.their_level,
        view.next_seat,
        view.previous_seat,
    )
    previous_level, tenth = _level(view, view.melds_of(view.side_of(before))), max(rules.target / 10, 1.0)
    ours, best = float(view.total), float(best_other_total(view))
    threes = three_points(rules, view.threes_of(view.next_side))
    return (
        _STOCK_LEFT.at(_band(_STOCK, view.stock), level, previous_level),
        _NEXT_HAND.at(_band(_FINE, view.hand_size(after)), level, view.talon_size(after)),
        _PREVIOUS_HAND.at(_band(_FINE, view.hand_size(before)), previous_level, s.with_previous.wilds),
        _THEIR_START.at(_scaled(view.minimum_of(view.next_side), 30.0, 0), level, s.with_next.wilds),
        _THEIR_MELDS.at(
            _nearest_canasta(theirs.sizes), len(theirs.canastas), len(theirs.ranks - theirs.canastas)
        ),
        _THEIR_THREES.at(_scaled(threes + 99.0, 150.0, 0), level, len(fined_melds(rules, theirs))),
        _THEIR_WILDS.at(theirs.wild_meld, s.unseen.wilds),
        _TOTALS.at(_scaled(ours, tenth, 1), _scaled(best, tenth, 1)),
        _CHANCES.at(_scaled(race.chance(ours, best), 0.1, 0), _scaled(race.noise_left(ours, best), 0.5, -1)),
    )


_HAND = _grid(3, 18, 4)
_WILDS = _grid(6, 3, 4, 4)
_BLACK_THREES = _grid(4, 6, 4)
_THE_PILE = _grid(3, 11, 2, 2, 2)
_PILE_WILDS = _grid(4, 6, 3, 3)
_TIME_LEFT = _grid(10, 4, 6)
_PARTNER = _grid(14, 4, 3)
_TO_OPEN = _grid(9, 7, 4)
_TO_CANASTA = _grid(4, 5, 4, 3)
_TO_GO_OUT = _grid(4, 6, 4, 4)
_PAIRS = _grid(7, 11, 2, 2)
_CATCHES = _grid(9, 6, 6)
_OWN_THREES = _grid(8, 4, 3)
_PROJECTED = _grid(7, 7, 6)
_WILD_MELD = _grid(8, 8, 6)
_CANASTAS = _grid(5, 3, 5)
_SPECIAL = _grid(8, 6, 2)
_JUST_OPENED = _grid(2, 2, 2, 6)
_EXPOSED = _grid(9, 4, 6)
_FINES = _grid(3, 3, 10, 2)
_LEAD = _grid(14, 4, 4)
_PILE_FITS = _grid(8, 8, 2)
_RISK = _grid(4, 6, 11, 3)
_DISCARD = _grid(4, 6, 2, 6, 2)
_TAKER = _grid(4, 6, 4, 6)
_PHASE = _grid(3, 4, 4, 4)
_NO_DISCARD = _grid(3)
ROWS = _starts[-1]
ROWS_A_POSITION = 11 * ROWS_A_RANK + 9 + 21 + 3


@inline
def own_rows(view: View, s: Setting, phase: int, card: int, points: int) -> tuple[int, ...]:
    """The rows for the hand, the pile and the side as a whole. `points` are the side's, as banked."""
    rules, melds, opened, theirs = view.rules, view.melds, int(view.opened), s.theirs
    hand, pile, frozen = view.hand - Cards.of(card), s.pile + Cards.of(card), int(is_frozen(s, card))
    size, wilds, level, cards = hand.size, hand.wilds, _level(view, melds), s.pile.size + 1
    fine_pile, coarse_pile, stock = _band(_PILE, cards), _band(_COARSE, cards), _band(_STOCK, view.stock)
    pairs, sets, singles = hand.at_least(2), hand.at_least(3), hand.exactly(1)
    reach = melds.sizes + hand.only(melds.ranks | sets)
    if opened:
        ready = len(reach.at_least(CANASTA_SIZE) - melds.canastas)
        goal = _TO_CANASTA.at(level, _nearest_canasta(reach), wilds, ready)
    else:
        usable = hand.only(sets | WILDS).points + 16 * min(len(pairs - sets), wilds)
        goal = _TO_OPEN.at(
            _scaled(usable - view.minimum + 0.5, 15.0, 6), _scaled(view.minimum, 30.0, 0), wilds
        )
    catches = pairs
    with_wild = singles if (wilds > 0) & rules.take_with_wild else NO_RANKS
    catches |= melds.ranks | with_wild if opened > frozen else NO_RANKS
    if rules.closed_canastas:
        catches -= melds.sizes.at_least(5 if frozen else CANASTA_SIZE)
    if rules.special_hands and not opened:
        special = _SPECIAL.at(len(pairs), max(len(hand.kinds) - 8, 0), int(len(sets) >= 3))
    else:
        is_new = int(view.opened and not view.earlier_melds)
        special = _JUST_OPENED.at(is_new, int(view.took), int(bool(theirs)), _band(_COARSE, size))
    partner = view.hand_size(view.partner) if view.partner != view.seat else 0
    ours, step = view.total + points, 0.06 * rules.target + 1
    return (
        _HAND.at(phase, _band(_FINE, size), level),
        _WILDS.at(wilds, hand.count(JOKER), level, s.their_level),
        _BLACK_THREES.at(hand.count(BLACK_THREE), coarse_pile, s.their_level),
        _THE_PILE.at(phase, fine_pile, frozen, opened, s.their_level),
        _PILE_WILDS.at(pile.wilds, coarse_pile, pile.count(BLACK_THREE), pile.count(JOKER)),
        _TIME_LEFT.at(stock, level, _band(_COARSE, size)),
        _PARTNER.at(_band(_FINE, partner), level, s.with_partner.wilds),
        goal,
        _TO_GO_OUT.at(
            level,
            len(singles - melds.ranks) + hand.count(BLACK_THREE),
            len(pairs - sets - melds.ranks),
            wilds,
        ),
        _PAIRS.at(len(pairs), fine_pile, frozen, opened),
        _CATCHES.at(len(catches - s.closed), coarse_pile, _band(_COARSE, view.hand_size(view.previous_seat))),
        _OWN_THREES.at(_scaled(s.own_threes + 99.0, 150.0, 0), level, s.their_level >> 1),
        _PROJECTED.at(
            _scaled(ours - rules.target, step, 5),
            _scaled(s.their_total - rules.target, step, 5),
            _scaled(ours - s.their_total, step, 3),
        ),
        _WILD_MELD.at(melds.wild_meld, wilds, s.unseen.wilds >> 1),
        _CANASTAS.at(len(melds.canastas), len(melds.natural_canastas), len(theirs.canastas)),
        special,
        _EXPOSED.at(_band(_PILE, hand.points >> 4), s.their_level, _band(_COARSE, s.smallest_hand)),
        _FINES.at(len(fined_melds(rules, melds)), len(sets & s.pure), stock, s.their_level == 3),
        _LEAD.at(_scaled(points - s.their_points, step, 7), level, s.their_level),
        _PILE_FITS.at(
            _band(_PILE, pile.only(theirs.ranks).size + 1),
            _band(_PILE, pile.only(melds.ranks | pairs).size + 1),
            frozen,
        ),
        _PHASE.at(phase, s.their_level, level, _band(_ROUGH, size)),
    )


@inline
def steady(own: tuple[int, ...]) -> tuple[int, ...]:
    """Those of `own_rows` that are the same whichever natural is thrown."""
    return own[:7] + own[11:15] + own[18:19] + own[20:]


@inline
def shifting(own: tuple[int, ...]) -> tuple[int, ...]:
    return own[7:11] + own[15:18] + own[19:20]


@inline
def discard_rows(view: View, s: Setting, card: int) -> tuple[int, int, int]:
    """How likely the next player is to take this discard, against what he would get."""
    cards, theirs = s.pile.size + 1, s.theirs
    if card == NO_CARD:
        return _NO_DISCARD.at(0), _NO_DISCARD.at(1), _NO_DISCARD.at(2)
    needs_pair = int(is_frozen(s, card) or view.frozen_for(view.next_side))
    meld, hold, likely = theirs.sizes.count(card), 0, 0
    if card <= ACE:
        hold = 3 if meld and not needs_pair else min(s.with_next.count(card), 2)
        likely = 1 + (s.unseen.count(card) * s.next_share >> 6) if s.unseen.count(card) else 0
    kind = (card >= BLACK_THREE) + (card >= TWO) + (card >= JOKER)
    return (
        _RISK.at(hold, likely, _band(_PILE, cards), needs_pair + (not theirs)),
        _DISCARD.at(kind, max(meld - 2, 0), int(card in s.next_threw), _band(_COARSE, cards), needs_pair),
        _TAKER.at(
            hold,
            _band(_COARSE, view.hand_size(view.next_seat)),
            s.their_level,
            _band(_COARSE, cards) * (card <= ACE),
        ),
    )
