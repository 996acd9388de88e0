"""Finds a way to go out, if there is one."""

from simcore.cards.kinds import ACE, BLACK_THREE, CANASTA_SIZE, NO_CARD, SEVEN, TWO, WILD_MELD
from simcore.cards.melds import NOTHING, Melds, lay, lay_wilds
from simcore.cards.packed import NATURALS, NO_CARDS, NO_RANKS, WILDS, Cards, Ranks
from simcore.engine.rulebook.going_out import barring_melds
from simcore.engine.rulebook.legality import judge_meld
from simcore.engine.rulebook.melding import wild_room
from simcore.engine.rulebook.scoring import NO_HANDS, score_side
from simcore.engine.state import WENT_OUT
from simcore.engine.view import View
from simcore.jit import inline, outline


def can_go_out(view: View) -> bool:
    """Whether the player can go out now, by `going_out(view)` and perhaps a discard."""
    return bool(going_out(view)) or (view.hand.size <= 1 and not judge_meld(view, NOTHING))


@inline
def going_out(view: View) -> Melds:
    """Cards to lay that go out, leaving at most the discard; NOTHING if there is no way.

    Of several ways, it finishes the canastas that it can and spoils natural ones last.
    """
    rules, hand = view.rules, view.hand
    stranded = hand.exactly(1) - view.melds.naturals.kinds
    black_threes = hand.count(BLACK_THREE)
    if len(stranded) + (black_threes if black_threes < 3 else 0) > 1:
        return NOTHING
    if len(hand.exactly(2) - view.melds.ranks) > hand.wilds:
        return NOTHING
    within_reach = (view.melds.sizes + hand).at_least(CANASTA_SIZE - min(hand.wilds, rules.max_wilds))
    if len(within_reach) + rules.wild_melds < rules.canastas_to_go_out or view.refused:
        return NOTHING
    return _best_way_out(view, stranded)


@outline
def _best_way_out(view: View, stranded: Ranks) -> Melds:
    rules = view.rules
    # An opening may need one meld to stay free of wilds.
    needs_anchor = not view.opened and (rules.opening_needs_wild_free_meld or rules.splash)
    anchors = view.hand.at_least(3) if needs_anchor else NO_RANKS
    best, best_points = NOTHING, 0
    for last in range(NO_CARD, -1, -1):
        if (stranded and last not in stranded) or (last != NO_CARD and last not in view.hand):
            continue
        cards = view.hand - Cards.of(last)
        for in_wild_meld in range(min(cards.wilds, 15) + 1 if rules.wild_melds else 1):
            for choice in range(len(anchors) + 1):
                laid = _lay_all(view, cards, in_wild_meld, anchors.subset(1 << choice >> 1))
                if laid.cards == cards and not judge_meld(view, laid):
                    points = score_side(rules, view.melds + laid, NO_CARDS, NO_HANDS, WENT_OUT).points
                    if points > best_points or not best:
                        best, best_points = laid, points
        # Keeping a discard can do better only by sparing a natural canasta a wild.
        if (
            last == NO_CARD
            and best
            and not best.wilds.only((view.melds.cards + view.hand).at_least(CANASTA_SIZE))
        ):
            break
    return best


def _lay_all(view: View, cards: Cards, in_wild_meld: int, anchor: Ranks) -> Melds:
    """Lay the naturals and find places for the wilds: where they are needed, then useful, then harmless."""
    twos = min(in_wild_meld, cards.count(TWO))
    laid = Melds.of(cards - cards.only(WILDS)) + lay(WILD_MELD, 0, twos, in_wild_meld - twos)
    melds = view.melds + laid
    room = wild_room(view, laid)
    room = room.only(NATURALS - anchor - _kept_natural(view, melds, room.kinds - anchor))

    barring = barring_melds(view.rules, melds)
    wanted = Cards.each(melds.sizes.exactly(2) | (barring & Ranks.of(ACE)))
    if SEVEN in barring:
        wanted = wanted.without(Cards.of(SEVEN)) + Cards.of(SEVEN, CANASTA_SIZE - melds.sizes.count(SEVEN))
    for rank in wanted.kinds:
        laid = _give(laid, cards, room, rank, wanted.count(rank))

    for missing in range(1, view.rules.max_wilds + 1):
        for rank in (view.melds + laid).sizes.exactly(CANASTA_SIZE - missing).downward:
            if missing <= min((room - laid.wilds).count(rank), (cards - laid.cards).wilds):
                laid = _give(laid, cards, room, rank, missing)

    natural = melds.natural_canastas
    for rank in (room.kinds - natural).downward:
        laid = _give(laid, cards, room, rank, 3)
    for rank in natural:
        laid = _give(laid, cards, room, rank, 3)
    return laid


def _kept_natural(view: View, melds: Melds, with_room: Ranks) -> Ranks:
    """The natural canastas that could take a wild, and must not if the side is to go out."""
    exposed = melds.natural_canastas & with_room
    needed = view.rules.natural_canastas_to_go_out - len(melds.natural_canastas - exposed)
    return exposed.subset((1 << max(needed, 0)) - 1)


def _give(laid: Melds, cards: Cards, room: Cards, rank: int, number: int) -> Melds:
    spare = cards - laid.cards
    return laid + lay_wilds(rank, min(number, (room - laid.wilds).count(rank), spare.wilds), spare)
