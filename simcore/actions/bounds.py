"""Rule out drafts that no further cards could make legal. Every test here errs on the hopeful side."""

from simcore.actions.draft import Draft
from simcore.cards.kinds import BLACK_THREE, CANASTA_SIZE, JOKER, TWO, WILD_MELD
from simcore.cards.packed import NATURALS, WILDS, Cards, Ranks
from simcore.engine.faults import Fault, Reason
from simcore.engine.rulebook.discarding import can_stay
from simcore.engine.rulebook.melding import MIN_MELD_SIZE, MIN_NATURALS
from simcore.engine.view import View
from simcore.jit import inline, outline


@outline
def is_hopeless(view: View, draft: Draft, problem: Fault, open_ranks: Ranks) -> bool:
    """Return True only if no cards on the melds of `open_ranks` could make this draft part of a legal turn."""
    rules, on_table = view.rules, draft.on_table(view)
    usable = _usable_cards(on_table, open_ranks - view.closed_ranks)
    may_open = view.opened or _could_open(view, draft, problem, usable, open_ranks)
    after = view.after_take(draft.laid) if draft.is_taking else on_table
    if may_open and can_stay(after) and BLACK_THREE not in draft.laid.cards:
        return False

    # The hand must be emptied. After a take there is a second step in which to do that.
    if not draft.is_taking and _stranded(on_table, usable) > 1:
        return True
    if rules.talon_opener_may_empty and may_open and not view.earlier_melds:
        return False
    may_be_concealed = rules.concealed > 0 and not view.has_melded and not draft.is_taking
    return not ((may_open or may_be_concealed) and _could_have_canastas(after))


@inline
def _usable_cards(view: View, ranks: Ranks) -> Cards:
    """Return the most that the hand could lay on the melds of these ranks, with the highest cards preferred."""
    hand, begun = view.hand, view.melds.ranks
    usable = (begun | hand.at_least(MIN_MELD_SIZE)) & ranks
    pairs = (hand.exactly(MIN_NATURALS) & ranks) - begun  # Each of these needs a wild.
    for _ in range(min(hand.wilds, len(pairs))):
        usable |= Ranks.of((pairs - usable).highest)
    wilds = min(hand.wilds, view.rules.max_wilds * len(usable))
    if view.rules.shelves_canastas or (view.rules.wild_melds and WILD_MELD in ranks):
        wilds = hand.wilds
    jokers = min(wilds, hand.count(JOKER))
    return hand.only(usable) + Cards.of(JOKER, jokers) + Cards.of(TWO, wilds - jokers)


@inline
def _stranded(view: View, usable: Cards) -> int:
    """Return how many cards of the hand must stay there, however the rest are laid."""
    left = view.hand - usable
    black_threes = left.count(BLACK_THREE)
    has_meld_of_threes = black_threes + view.melds.cards.count(BLACK_THREE) >= MIN_MELD_SIZE
    return left.size - (black_threes if has_meld_of_threes else 0)


@inline
def _could_open(view: View, draft: Draft, problem: Fault, usable: Cards, open_ranks: Ranks) -> bool:
    """Return False if the draft and the usable cards hold no opening."""
    rules, laid = view.rules, draft.laid
    most = laid.cards + usable
    if draft.is_taking and not rules.top_counts:
        most = most.without(Cards.of(view.top, 1 if rules.pair_counts else MIN_MELD_SIZE))
    elif problem.reason == Reason.OPENING_MIXED_CANASTA.value:
        return False
    if view.points_of(most) < view.minimum and not (rules.splash and most.at_least(CANASTA_SIZE)):
        return False
    if rules.wild_melds and (laid.wild_meld or (WILD_MELD in open_ranks and usable.only(WILDS))):
        return True
    if rules.opening_needs_wild_free_meld:
        return bool(most.at_least(MIN_MELD_SIZE) - laid.wilds.kinds)
    return not rules.opening_needs_three_naturals or bool(most.at_least(MIN_MELD_SIZE))


@inline
def _could_have_canastas(view: View) -> bool:
    """Return False if the hand cannot give the side as many canastas as it needs to go out."""
    rules, melds, hand = view.rules, view.melds, view.hand
    lacking = rules.canastas_to_go_out - melds.canasta_count
    if lacking <= 0 or rules.shelves_canastas:
        return True
    sizes = (melds.sizes + hand).only(NATURALS - melds.canastas)
    within_reach = len(sizes.at_least(CANASTA_SIZE - min(hand.wilds, rules.max_wilds)))
    return within_reach + (rules.wild_melds and melds.wild_meld + hand.wilds >= CANASTA_SIZE) >= lacking
