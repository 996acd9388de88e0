"""Find the take, the melds and the discard that the net values most.

There are too many ways to lay cards to value them all, so the search climbs: it starts from the best of a few
small openings, or from laying nothing, and adds to the plan one rank at a time while that raises its value.
"""

from simcore.api import (
    CANASTA_SIZE,
    JOKER,
    NATURALS,
    NO_CARD,
    NO_RANKS,
    NOTHING,
    TWO,
    WILD_MELD,
    Cards,
    Melds,
    Ranks,
    View,
    can_lay,
    can_stay,
    cheapest_opening,
    cheapest_take,
    discards,
    empties_hand,
    emptying_for_talon,
    goes_out,
    going_out,
    inline,
    lay,
    lay_wilds,
    layable,
    one_step,
    outline,
    reaching_foot,
    table_points,
)
from strategies.expert import plan
from strategies.expert.arrays import NetArrays
from strategies.expert.choice import Choice, no_choice, pick_noise
from strategies.expert.features.context import AFTER_DISCARD, BEFORE_DISCARD
from strategies.expert.features.preparation import win_model
from strategies.expert.net import (
    accumulate,
    best_natural,
    start_turn,
    value_of,
)
from strategies.expert.reward import going_out_reward, stock_out_reward
from strategies.tactics import books, timing
from strategies.tactics.sevens_and_aces import SEVENS_AND_ACES

# This bias outweighs any value. By its values alone, the net would too often go out into a lost game.
_DECISIVE = 100.0
# The costs of a wild, in cards, at which an opening uses wilds freely or saves them.
_SPENDING_WILDS, _SAVING_WILDS = 0.0, 4.0


@inline
def first_take(view: View) -> Melds:
    """Return a way to take the pile, or NOTHING if there is none."""
    return cheapest_take(view, _SAVING_WILDS)


@outline
def best_take(view: View, net: NetArrays, minds_score: bool, first: Melds) -> Choice:
    """Return the best way to take the pile, valued by the best play after it. That play becomes the plan."""
    best = no_choice(0.0)
    # The cost of a wild matters only to an opening that could use one.
    second = NOTHING if view.opened or not view.hand.wilds else cheapest_take(view, _SPENDING_WILDS)
    for laid in (first, NOTHING if second == first else second):
        if laid:
            after = view.after_take(laid)
            start_turn(after, net)
            if not view.rules.hand_and_foot:  # There the take is not shown until the whole turn is.
                from_hand = laid.cards - Cards.of(view.top)
                net.thoughts.context.own_known = (
                    view.known(view.seat).without(from_hand) + view.pile - Cards.of(view.top)
                )
            play = best_play(after, net, minds_score, 0.0)
            net.thoughts.has_context = play.score > best.score
            if play.score > best.score:
                best = Choice(laid, NO_CARD, play.value, play.score, best_value=play.value, noise=0.0)
                plan.keep_melds(after, net, play.laid)
    return best


@inline
def might_lay(view: View) -> bool:
    """Return False if nothing can be laid. This test is quick, and may be True when nothing can."""
    if layable(view):
        return True
    wilds = view.hand.wilds
    return wilds > 0 and (view.opened or bool(view.hand.at_least(2)) or wilds > 2)


def has_nothing_to_lay(view: View) -> bool:
    """Return True if the search would find nothing to lay. It is slower than `might_lay`, and sees more."""
    if going_out(view) or (view.rules.hand_and_foot and reaching_foot(view)):
        return False
    if view.opened:
        return not _ranks_to_try(view)
    if _risky_starts(view) or cheapest_opening(view, _SAVING_WILDS):
        return False
    return not view.rules.talon_opener_may_empty or not emptying_for_talon(view)


@inline
def _risky_starts(view: View) -> Ranks:
    """Return the melds that the hand could start at the risk of a fine. `cheapest_opening` does not try them."""
    rules, hand = view.rules, view.hand
    pure_sets = hand.at_least(3) & SEVENS_AND_ACES if rules.pure_sevens_and_aces else NO_RANKS
    return pure_sets | (Ranks.of(WILD_MELD) if rules.wild_melds and hand.wilds >= 3 else NO_RANKS)


@outline
def best_play(view: View, net: NetArrays, minds_score: bool, noise: float) -> Choice:
    """Return the best cards to lay, whether they go out or not.

    With `minds_score`, it always goes out to a clear win of the game, and never by choice to a clear loss.
    """
    best = no_choice(noise)
    may_stay = can_stay(view)
    out = going_out(view)
    if may_stay:
        best = best_staying(view, net, noise, must_open=False)
    if out and may_stay and view.stock == 0:
        best = no_choice(noise).consider(
            view, best.laid, NO_CARD, value_of_last_turn(view.after(best.laid), net)
        )
        out = _better_way_out(view, out, best.laid)
    if out or not may_stay:
        value, verdict = going_out_reward(view.after(out), win_model(view, net))
        bias = _DECISIVE * verdict if minds_score else 0.0
        best = best.consider(view, out, NO_CARD, value, bias)
    return best


@outline
def value_of_last_turn(view: View, net: NetArrays) -> float:
    """Return the value of staying in when the stock is empty. In `view`, the cards are already laid.

    The deal then nearly always ends at once, so the score can be worked out, and the net need not guess it.
    """
    return stock_out_reward(view, win_model(view, net), discards(view))


@outline
def _better_way_out(view: View, out: Melds, staying: Melds) -> Melds:
    """Return `out`, unless it scores more to lay the cards of the best way to stay, and then the rest."""
    other = one_step(view, staying, going_out(view.after(staying)))
    is_way_out = goes_out(view.after(other)) and can_lay(view, other)
    scores_more = table_points(view.after(other), view.side) > table_points(view.after(out), view.side)
    return other if is_way_out and scores_more else out


@outline
def best_staying(view: View, net: NetArrays, noise: float, must_open: bool) -> Choice:
    """Return the best cards to lay without going out. With `must_open`, it opens if it can."""
    accumulate(view, net)
    if view.opened:
        least = _least_to_lay(view) if view.rules.hand_and_foot else NOTHING
        best = _climb(view, net, _try_laying(view, net, no_choice(noise), least))
        return _try_the_foot(view, net, best) if view.rules.hand_and_foot else best

    # Opening changes the rows of every rank, so each climb below starts from the sums after the opening.
    best = _best_opening(view, net, no_choice(noise))
    if best.laid and must_open:
        accumulate(view.after(best.laid), net)
        return _climb(view, net, best)
    value_of_waiting = value_of(view, net, BEFORE_DISCARD, NO_CARD)
    if view.rules.hand_and_foot:
        to_the_foot = _try_the_foot(view, net, no_choice(noise))
        best = to_the_foot if to_the_foot.score > best.score else best
    if best.laid:
        accumulate(view.after(best.laid), net)
        best = _climb(view, net, best)
    elif view.rules.talon_opener_may_empty and emptying_for_talon(view):
        emptying = emptying_for_talon(view)
        # This is the only way to open, so the sums are still those of the position before it.
        value = value_of(view.after(emptying), net, BEFORE_DISCARD, NO_CARD)
        best = best.consider(view, emptying, NO_CARD, value)
    return best.consider(view, NOTHING, NO_CARD, value_of_waiting)


@outline
def _least_to_lay(view: View) -> Melds:
    """Return the naturals that finish canastas, once an opponent may go out. The net alone would often keep them."""
    finishing = books.finishing_naturals(view) if timing.they_may_go_out(view) else NOTHING
    return finishing if finishing and _can_lay_and_stay(view, finishing) else NOTHING


@outline
def _try_the_foot(view: View, net: NetArrays, best: Choice) -> Choice:
    """Return the best of `best` and the ways to reach the foot: with any wilds, and sparing the longest clean melds."""
    by_any_means = reaching_foot(view)
    if by_any_means:
        best = _try_laying(view, net, best, by_any_means)
        sparing = reaching_foot(view, books.kept_clean(view, view.melds + layable(view), 1))
        if sparing and sparing != by_any_means:
            best = _try_laying(view, net, best, sparing)
    return best


@outline
def _try_laying(view: View, net: NetArrays, best: Choice, laid: Melds) -> Choice:
    """Return the better of `best` and laying these cards, unless they are illegal or go out."""
    if laid and (laid == best.laid or not _can_lay_and_stay(view, laid)):
        return best
    value = value_of(view.after(laid), net, BEFORE_DISCARD, NO_CARD)
    return best.consider(view, laid, NO_CARD, value)


@inline
def _can_lay_and_stay(view: View, laid: Melds) -> bool:
    return can_lay(view, laid) and (view.foot_is_down or not empties_hand(view.after(laid)))


def _best_opening(view: View, net: NetArrays, best: Choice) -> Choice:
    """Return the best of a few small openings.

    They are the smallest that saves wilds, the smallest that spends them, and the smallest around each other
    set and each meld that risks a fine.
    """
    hand = view.hand
    risky_ranks = _risky_starts(view)
    start_ranks = risky_ranks
    saving_wilds = cheapest_opening(view, _SAVING_WILDS)
    if saving_wilds:
        best = _try_laying(view, net, best, saving_wilds)
        start_ranks |= hand.at_least(3) - saving_wilds.ranks
        spending_wilds = cheapest_opening(view, _SPENDING_WILDS) if hand.wilds else saving_wilds
        if spending_wilds != saving_wilds:
            best = _try_laying(view, net, best, spending_wilds)

    for rank in start_ranks:
        if rank == WILD_MELD:
            start = lay_wilds(rank, min(hand.wilds, CANASTA_SIZE), hand)
        else:
            start = lay(rank, min(hand.count(rank), CANASTA_SIZE) if rank in risky_ranks else 3)
        opening = cheapest_opening(view, _SAVING_WILDS, start)
        if opening:
            best = _try_laying(view, net, best, opening)
    return best


@outline
def _climb(view: View, net: NetArrays, best: Choice) -> Choice:
    """Return `best` with more cards added, one rank at a time, wherever that raises its score."""
    start = best.laid
    all_naturals = layable(view.after(start)).naturals
    ranks = _ranks_to_try(view.after(start))
    first_ranks = _best_uses_of_wilds(view.after(start))
    # The second pass returns to the ranks that were tried before the plan last changed.
    for _ in range(2):
        tried = NO_RANKS
        tried_before_change = NO_RANKS
        while ranks:
            rank = (ranks & first_ranks).otherwise(ranks).highest
            ranks -= Ranks.of(rank)
            before = best.laid
            best = _try_rank(view, net, best, rank)
            if best.laid != before:
                tried_before_change = tried
            tried |= Ranks.of(rank)
        ranks = tried_before_change & _ranks_to_try(view.after(best.laid))

    # Emptying the hand can be good even though each single step toward it is bad.
    held_back = all_naturals.without((best.laid - start).naturals)
    if len(held_back.kinds) >= 2:
        best = _try_laying(view, net, best, best.laid + layable(view.after(best.laid)))
    return best


@inline
def _best_uses_of_wilds(view: View) -> Ranks:
    """Return the ranks that have first claim on the wilds: the wild meld, and those nearest to a canasta."""
    sizes = view.melds.sizes + view.hand.only(NATURALS)
    unfinished = NATURALS - sizes.at_least(CANASTA_SIZE)
    lacking_one = sizes.at_least(CANASTA_SIZE - 1) & unfinished
    lacking_two = sizes.at_least(CANASTA_SIZE - 2) & unfinished
    return lacking_one.otherwise(lacking_two) | Ranks.of(WILD_MELD)


@inline
def _ranks_to_try(view: View) -> Ranks:
    """Return the ranks in which laying more is worth a try."""
    ranks = layable(view).ranks
    melds = view.melds
    wilds = view.hand.wilds
    if wilds:
        nearly_canastas = melds.sizes.at_least(4) - melds.canastas
        # For getting rid of a wild, one mixed canasta is as good as another.
        a_mixed_canasta = Ranks.of((melds.canastas & melds.wilds.kinds).lowest)
        ranks |= view.hand.at_least(2) | nearly_canastas | a_mixed_canasta
        if view.rules.wild_melds and wilds + melds.wild_meld >= 3:
            ranks |= Ranks.of(WILD_MELD)
    return ranks


@inline
def _try_rank(view: View, net: NetArrays, best: Choice, rank: int) -> Choice:
    """Return the best of `best` and a few ways to add cards of one rank to it."""
    if rank == WILD_MELD:
        return _try_wild_meld(view, net, best)
    laid = best.laid
    after = view.after(laid)
    hand = after.hand
    size = after.melds.sizes.count(rank)
    held = hand.count(rank)
    if view.rules.closed_canastas:
        held = min(held, CANASTA_SIZE - size)

    # Try all the naturals, all but one and all but two, as long as the meld gets three cards.
    fewest = max(held - 2, 3 - size, 1)
    for count in range(held, fewest - 1, -1):
        best = _try_laying(view, net, best, laid + lay(rank, count))

    # Try all the naturals with the wilds that finish the canasta, and with one wild.
    missing = CANASTA_SIZE - size - held
    if 0 < missing <= min(hand.wilds, view.rules.max_wilds):
        finishing = one_step(view, laid, lay(rank, held) + lay_wilds(rank, missing, hand))
        best = _try_laying(view, net, best, finishing)
    if hand.wilds and (missing > 1 or (size >= CANASTA_SIZE and rank in after.melds.wilds)):
        with_one_wild = one_step(view, laid, lay(rank, held) + lay_wilds(rank, 1, hand))
        best = _try_laying(view, net, best, with_one_wild)
        # If one wild helps, a second may too.
        if best.laid == with_one_wild and missing > 2 and hand.wilds > 1:
            with_two_wilds = one_step(view, laid, lay(rank, held) + lay_wilds(rank, 2, hand))
            best = _try_laying(view, net, best, with_two_wilds)
    return best


@inline
def _try_wild_meld(view: View, net: NetArrays, best: Choice) -> Choice:
    """Return the best of `best`, adding all the wilds that the wild meld needs, and adding one fewer."""
    laid = best.laid
    after = view.after(laid)
    size = after.melds.wild_meld
    most = min(after.hand.wilds, CANASTA_SIZE - size if size < CANASTA_SIZE else 1)
    best = _try_laying(view, net, best, laid + lay_wilds(WILD_MELD, most, after.hand))
    if most > 1:
        best = _try_laying(view, net, best, laid + lay_wilds(WILD_MELD, most - 1, after.hand))
    return best


@outline
def best_discard(view: View, net: NetArrays, allowed: Ranks) -> Choice:
    """Return the best of the `allowed` discards. A joker is not tried if a two could go in its place."""
    best = no_choice(pick_noise(view, net, share=1.0))
    others = allowed - Ranks.of(JOKER) if TWO in allowed else allowed
    if allowed & NATURALS and not best.noise:
        natural, value = best_natural(view, net, allowed & NATURALS)
        best = best.consider(view, NOTHING, natural, value)
        others -= NATURALS
    for card in others:
        best = best.consider(view, NOTHING, card, value_of(view, net, AFTER_DISCARD, card))
    return best
