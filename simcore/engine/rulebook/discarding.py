"""Which card may end a turn."""

from simcore.cards.kinds import NO_CARD
from simcore.cards.packed import NATURALS, WILDS, Ranks
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.view import View
from simcore.jit import cold, inline, outline


@inline
def discards(view: View) -> Ranks:
    """The cards that may be discarded now. Whether the player may go out is not judged."""
    rules = view.rules
    allowed = view.hand.kinds - rules.never_discarded
    if not allowed or _has_bans(view):
        return _restricted_discards(view)
    return allowed


@inline
def _has_bans(view: View) -> bool:
    return view.rules.has_empty_pile_bans and not view.pile


@outline
def _restricted_discards(view: View) -> Ranks:
    rules, held = view.rules, view.hand.kinds
    allowed = held - (rules.bonus_threes if view.hand.size == 1 else rules.never_discarded)
    if not view.pile:
        allowed -= rules.empty_pile_bans
        if rules.empty_pile_bans_dead and allowed - view.dead_ranks:
            allowed -= view.dead_ranks
    drew_and_laid_nothing = not view.took and view.melds == view.earlier_melds
    if not allowed and drew_and_laid_nothing:
        return held & NATURALS if held & NATURALS else held & WILDS
    return allowed


@inline
def can_stay(view: View) -> bool:
    """Whether the player can discard now and still hold a card."""
    holds_any = view.hand != view.hand.only(view.rules.never_discarded)
    return view.hand._are_several and ((holds_any and not _has_bans(view)) or bool(discards(view)))


@inline
def judge_discard(view: View, card: int) -> Fault:
    """`card` is NO_CARD for a turn that ends with no discard."""
    if 0 <= card < NO_CARD and (card in view.hand) & (card not in view.rules.never_discarded) & (
        not _has_bans(view)
    ):
        return LEGAL
    return _judge_unusual_discard(view, card)


@cold
def _judge_unusual_discard(view: View, card: int) -> Fault:
    rules = view.rules
    if 0 <= card < NO_CARD and card in discards(view):
        return LEGAL
    if view.hand.size > 1 and not discards(view):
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
    return fault(
        Reason.DISCARD_BANNED if card in rules.empty_pile_bans else Reason.DISCARD_DEAD, Ranks.of(card)
    )
