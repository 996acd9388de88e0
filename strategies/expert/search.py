"""Finds the take, the melds and the discard that the net values most."""

from dataclasses import dataclass

from simcore.api import (
    CANASTA_SIZE,
    JOKER,
    NATURALS,
    NO_CARD,
    NO_RANKS,
    NOTHING,
    TWO,
    WILD_MELD,
    Melds,
    Ranks,
    Value,
    View,
    can_lay,
    can_stay,
    cheapest_opening,
    cheapest_take,
    going_out,
    inline,
    lay,
    lay_wilds,
    layable,
    outline,
)
from strategies.expert.features import HOLDING, THROWN, Setting, setting_of
from strategies.expert.net import (
    Anchor,
    Net,
    anchor_at,
    before_discards,
    is_training,
    race_of,
    value_of,
    value_of_throwing,
)
from strategies.expert.worth import going_out_worth
from strategies.tactics.sevens_and_aces import SEVENS_AND_ACES

_WORST = -1e9
# Outweighs any value: the net alone would too often go out into a lost game.
_DECISIVE = 100.0
# In training, values are blurred by this much; and by far more in one decision of ten.
_BLUR, _WIDE_BLUR = 0.01, 0.2
_WILDS_CHEAP, _WILDS_DEAR = 0.0, 4.0


@dataclass(frozen=True, slots=True)
class Choice(Value):
    """The best so far by `score`, which is the value as blurred."""

    laid: Melds
    card: int
    value: float
    score: float
    best_value: float
    blur: float

    @inline
    def or_else(self, view: View, laid: Melds, card: int, value: float, bias: float = 0.0) -> "Choice":
        score = value + bias + (self.blur * (view.random_below(1024) / 1024 - 0.5) if self.blur else 0.0)
        best = max(self.best_value, value) if bias >= 0 else self.best_value
        if score > self.score:
            return Choice(laid, card, value, score, value if bias > 0 else best, self.blur)
        return Choice(self.laid, self.card, self.value, self.score, best, self.blur)

    @property
    def regret(self) -> float:
        return self.best_value - self.value


@inline
def _unchosen(blur: float) -> Choice:
    return Choice(NOTHING, NO_CARD, _WORST, _WORST, _WORST, blur)


@inline
def no_choice(view: View, net: Net) -> Choice:
    blur = (_WIDE_BLUR if view.chance(0.1) else _BLUR) if is_training(net) else 0.0
    return _unchosen(blur)


@outline
def best_take(view: View, net: Net, minds_score: bool) -> Choice:
    """The cards that take the pile, valued by the best way to go on. NOTHING if there are none."""
    best = _unchosen(0.0)
    for wild_cost in (_WILDS_DEAR, _WILDS_CHEAP):
        laid = cheapest_take(view, wild_cost)
        if laid and laid != best.laid:
            after = view.after_take(laid)
            plan = best_play(after, net, setting_of(after), minds_score, best.blur)
            if plan.score > best.score:
                best = Choice(laid, NO_CARD, plan.value, plan.score, plan.value, 0.0)
        if view.opened or not laid or not view.hand.wilds:
            break
    return best


@inline
def has_choice(view: View) -> bool:
    """A quick test that is true whenever anything could be laid."""
    return bool(layable(view)) or (
        view.hand.wilds > 0 and (view.opened or bool(view.hand.at_least(2)) or view.hand.wilds > 2)
    )


def has_nothing_to_lay(view: View) -> bool:
    """Slower than `has_choice`, and true more often."""
    if going_out(view):
        return False
    if view.opened:
        return not _open_to_more(view)
    return (
        not view.rules.pure_sevens_and_aces
        and not view.rules.wild_melds
        and not cheapest_opening(view, _WILDS_DEAR)
    )


@outline
def best_play(view: View, net: Net, setting: Setting, minds_score: bool, blur: float) -> Choice:
    """What to lay, going out or not."""
    best = _unchosen(blur)
    may_stay, out = can_stay(view), going_out(view)
    if may_stay:
        best = best_staying(view, net, setting, blur, False)
    if out or not may_stay:
        value, verdict = going_out_worth(view.after(out), race_of(view, net))
        best = best.or_else(view, out, NO_CARD, value, _DECISIVE * verdict * minds_score)
    return best


@outline
def best_staying(view: View, net: Net, setting: Setting, blur: float, must_open: bool) -> Choice:
    """What to lay and stay in the deal."""
    anchor, none = anchor_at(view, net, setting), _unchosen(blur)
    if view.opened:
        return _improved(view, net, anchor, _tried(view, net, anchor, none, NOTHING))
    best = _best_opening(view, net, anchor, none)
    if best.laid and must_open:
        return _improved(view, net, anchor_at(view.after(best.laid), net, setting), best)
    waiting = value_of(view, net, anchor, HOLDING, NO_CARD)
    if best.laid:
        best = _improved(view, net, anchor_at(view.after(best.laid), net, setting), best)
    return best.or_else(view, NOTHING, NO_CARD, waiting)


@outline
def _tried(view: View, net: Net, anchor: Anchor, best: Choice, laid: Melds) -> Choice:
    if laid and (laid == best.laid or not can_lay(view, laid) or view.after(laid).hand.size < 2):
        return best
    return best.or_else(view, laid, NO_CARD, value_of(view.after(laid), net, anchor, HOLDING, NO_CARD))


def _best_opening(view: View, net: Net, anchor: Anchor, best: Choice) -> Choice:
    """Of the smallest openings: with few wilds or many, around each set, and around each meld that risks a fine."""
    rules, hand = view.rules, view.hand
    fined = hand.at_least(3) & SEVENS_AND_ACES if rules.pure_sevens_and_aces else NO_RANKS
    sparing, starts = cheapest_opening(view, _WILDS_DEAR), fined
    if sparing:
        best = _tried(view, net, anchor, best, sparing)
        starts |= hand.at_least(3) - sparing.ranks
        lavish = cheapest_opening(view, _WILDS_CHEAP) if hand.wilds else sparing
        if lavish != sparing:
            best = _tried(view, net, anchor, best, lavish)
    if rules.wild_melds and hand.wilds >= 3:
        starts |= Ranks.of(WILD_MELD)
    for rank in starts:
        if rank == WILD_MELD:
            start = lay_wilds(rank, min(hand.wilds, CANASTA_SIZE), hand)
        else:
            start = lay(rank, min(hand.count(rank), CANASTA_SIZE) if rank in fined else 3)
        opening = cheapest_opening(view, _WILDS_DEAR, start)
        if opening:
            best = _tried(view, net, anchor, best, opening)
    return best


@outline
def _improved(view: View, net: Net, anchor: Anchor, best: Choice) -> Choice:
    """Adds to what is laid, a meld at a time, for as long as that helps."""
    everything = layable(view.after(best.laid))
    start, ranks = best.laid, _open_to_more(view.after(best.laid))
    for _ in range(2):
        passed = NO_RANKS
        again = NO_RANKS
        for rank in ranks.downward:
            before = best.laid
            best = _added_to(view, net, anchor, best, rank)
            again = passed if best.laid != before else again
            passed |= Ranks.of(rank)
        ranks = again & _open_to_more(view.after(best.laid))
    # Sometimes only an empty hand makes each step worth taking.
    if len((everything.naturals.without((best.laid - start).naturals)).kinds) >= 2:
        best = _tried(view, net, anchor, best, best.laid + layable(view.after(best.laid)))
    return best


@inline
def _open_to_more(view: View) -> Ranks:
    ranks, melds, wilds = layable(view).ranks, view.melds, view.hand.wilds
    if wilds:
        mixed = melds.canastas & melds.wilds.kinds
        ranks |= view.hand.at_least(2) | (melds.sizes.at_least(4) - melds.canastas) | Ranks.of(mixed.lowest)
        if view.rules.wild_melds and wilds + melds.wild_meld >= 3:
            ranks |= Ranks.of(WILD_MELD)
    return ranks


@inline
def _added_to(view: View, net: Net, anchor: Anchor, best: Choice, rank: int) -> Choice:
    """All of a rank, all but one or two, wilds that finish its canasta, or one wild."""
    laid, hand, melds = best.laid, view.after(best.laid).hand, view.after(best.laid).melds
    if rank == WILD_MELD:
        most = min(hand.wilds, CANASTA_SIZE - melds.wild_meld if melds.wild_meld < CANASTA_SIZE else 1)
        best = _tried(view, net, anchor, best, laid + lay_wilds(rank, most, hand))
        return _tried(view, net, anchor, best, laid + lay_wilds(rank, most - 1, hand)) if most > 1 else best
    size, held = melds.sizes.count(rank), hand.count(rank)
    if view.rules.closed_canastas:
        held = min(held, CANASTA_SIZE - size)
    for number in range(held, max(held - 3, 2 - size, 0), -1):
        best = _tried(view, net, anchor, best, laid + lay(rank, number))
    missing = CANASTA_SIZE - size - held
    if 0 < missing <= min(hand.wilds, view.rules.max_wilds):
        best = _tried(view, net, anchor, best, laid + lay(rank, held) + lay_wilds(rank, missing, hand))
    if hand.wilds and (missing > 1 or (size >= CANASTA_SIZE and rank in melds.wilds)):
        best = _tried(view, net, anchor, best, laid + lay(rank, held) + lay_wilds(rank, 1, hand))
    return best


@outline
def best_discard(view: View, net: Net, setting: Setting, allowed: Ranks) -> Choice:
    anchor, best = anchor_at(view, net, setting), no_choice(view, net)
    shared = before_discards(view, net, anchor)
    for natural in allowed & NATURALS:
        best = best.or_else(view, NOTHING, natural, value_of_throwing(view, net, anchor, shared, natural))
    for card in allowed - NATURALS - Ranks.of(JOKER if TWO in allowed else NO_CARD):
        best = best.or_else(view, NOTHING, card, value_of(view, net, anchor, THROWN, card))
    return best
