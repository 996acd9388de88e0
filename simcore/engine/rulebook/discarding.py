"""The rules of discarding.

A turn ends with the discard of one card, unless the hand is empty.

- A bonus three is never discarded.
- Without `discard_wilds`, a wild may be discarded only to go out.
- The cards in `empty_pile_bans` are not to be discarded on an empty pile, as after taking it. Sevens and aces
  are banned even when going out. A dead rank, one in which any side has a canasta, is banned only if the
  player holds a card that is not dead and that no other rule forbids him to discard.
- A player who drew, laid nothing and holds no card that he may discard throws a natural if he has one, else a
  wild.

Most turns meet only the first two rules, so the functions try those first and keep the rest out of line.
"""

from simcore.cards.kinds import NO_CARD
from simcore.cards.packed import NATURALS, WILDS, Ranks
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.rulebook.going_out import empties_for_talon, empties_hand, goes_out
from simcore.engine.view import View
from simcore.jit import cold, inline, outline


@inline
def discards(view: View) -> Ranks:
    """Return the cards that may be discarded now. Whether the player may go out is not judged.

    While a strategy chooses its discard under a playbook, these are only the cards that the lines like best.
    """
    allowed = view.hand.kinds - view.rules.never_discarded - view._table.ruled_out
    if not allowed or _empty_pile_bans_apply(view):
        allowed = _restricted_discards(view)
        return (allowed - view._table.ruled_out).otherwise(allowed)
    return allowed


@inline
def _empty_pile_bans_apply(view: View) -> bool:
    return view.rules.has_empty_pile_bans and not view.pile


@outline
def _restricted_discards(view: View) -> Ranks:
    """Return the cards that may be discarded, by all the rules."""
    rules = view.rules
    held = view.hand.kinds
    forbidden = rules.bonus_threes if goes_out(view) else rules.never_discarded
    allowed = held - forbidden
    if not view.pile:
        allowed -= rules.empty_pile_bans
        if rules.empty_pile_bans_dead and allowed - view.dead_ranks:
            allowed -= view.dead_ranks
    drew_and_laid_nothing = not view.took and view.melds == view.earlier_melds
    if not allowed and drew_and_laid_nothing:
        naturals = held & NATURALS
        return naturals if naturals else held & WILDS
    return allowed


@inline
def can_stay(view: View) -> bool:
    """Return whether the player can discard now and still hold a card or a foot, so that he need not go out."""
    if view.rules.hand_and_foot:
        return view.hand._has_two_or_more or view.foot_is_down
    holds_ordinary_discard = view.hand != view.hand.only(view.rules.never_discarded)
    if not view.hand._has_two_or_more:
        return False
    if holds_ordinary_discard and not _empty_pile_bans_apply(view):
        return True
    return bool(discards(view))


def can_avoid_going_out(view: View) -> bool:
    """Return whether the player can end the turn without going out, if need be by waiting for a talon."""
    return can_stay(view) or (empties_for_talon(view) and bool(discards(view)))


@inline
def judge_discard(view: View, card: int) -> Fault:
    """Judge the discard that ends a turn. `card` is NO_CARD for a turn that ends without one."""
    if 0 <= card < NO_CARD:
        # `&` in place of `and` makes this one branch instead of three.
        is_ordinary = (card in view.hand) & (card not in view.rules.never_discarded)
        if is_ordinary & (not _empty_pile_bans_apply(view)):
            return LEGAL
    return _judge_unusual_discard(view, card)


@cold
def _judge_unusual_discard(view: View, card: int) -> Fault:
    """Judge a discard by all the rules, and find the reason if it is illegal."""
    rules = view.rules
    if 0 <= card < NO_CARD and card in discards(view):
        return LEGAL
    if not empties_hand(view) and not discards(view):
        return fault(Reason.NOTHING_TO_DISCARD)
    if card == NO_CARD:
        return fault(Reason.MUST_DISCARD) if view.hand else LEGAL
    if card < 0 or card > NO_CARD:
        return fault(Reason.DISCARD_NOT_HELD)
    if card not in view.hand:
        return fault(Reason.DISCARD_NOT_HELD, Ranks.of(card))
    if card in rules.bonus_threes:
        return fault(Reason.DISCARD_THREE, Ranks.of(card))
    if card in WILDS:
        return fault(Reason.DISCARD_WILD, Ranks.of(card))
    if card in rules.empty_pile_bans:
        return fault(Reason.DISCARD_BANNED, Ranks.of(card))
    return fault(Reason.DISCARD_DEAD, Ranks.of(card))
