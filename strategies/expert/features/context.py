"""What the features need to know about a turn, worked out once for all the moves that are tried in it."""

from dataclasses import dataclass

from simcore.api import (
    CANASTA_SIZE,
    NATURALS,
    NO_CARDS,
    NO_RANKS,
    Cards,
    Melds,
    Ranks,
    Value,
    View,
    canastas_lacking,
    inline,
    outline,
    three_points,
)
from strategies.expert.arrays import NetArrays
from strategies.expert.features.bands import ROUGH, STOCK, band, stake_band
from strategies.expert.features.danger import Danger, danger_from_next
from strategies.expert.features.preparation import win_model
from strategies.expert.features.stakes import points_on_table
from strategies.expert.features.time_left import turns_left_for
from strategies.expert.reward import BELOW_ANY_TOTAL, best_other_total
from strategies.tactics import special_hands
from strategies.tactics.sevens_and_aces import SEVENS_AND_ACES

# The phases of a turn at which the net values a position.
BEFORE_DRAW, BEFORE_DISCARD, AFTER_DISCARD = range(3)
# These stand for the answers to two questions. To most features, each is the same as BEFORE_DRAW.
KEEPING_THREE, TABLING_THREES, SAYING_YES, SAYING_NO = range(3, 7)
# A special hand that lacks more cards than this is out of reach.
_SPECIAL_WITHIN = 5
# How far a side is on its way to going out, as `progress_of` gives it.
NOT_OPEN, FAR_FROM_OUT, ONE_CANASTA_SHORT, MAY_GO_OUT = range(4)


@dataclass(frozen=True, slots=True)
class TurnContext(Value):
    """The facts of a turn that laying cards cannot change. "Their" is the side that plays next."""

    their_melds: Melds
    pile: Cards
    """The cards that would go with the discard to whoever takes it."""
    pile_band: int
    """The rough size of the pile, with this turn's discard on it."""
    frozen: bool
    """Whether the pile is frozen for every side."""
    freezers: Ranks
    """The cards whose discard freezes the pile."""
    closed_ranks: Ranks
    has_two_neighbours: bool
    """Whether the next and the previous seat are different players."""
    unseen: Cards
    with_partner: Cards
    """The cards known to be in the partner's hand. The next two fields are the same for the neighbours."""
    with_next: Cards
    with_previous: Cards
    next_threw: Ranks
    previous_threw: Ranks
    previous_melds: Ranks
    pure_ranks: Ranks
    """The ranks that are fined when left unfinished or held: sevens and aces, under American rules."""
    their_progress: int
    next_share: int
    """The chance that the next player holds any one unseen card, in 256ths."""
    smallest_hand: int
    """The number of cards in the smaller of the neighbours' hands."""
    own_threes: int
    """The points for our side's bonus threes."""
    others_banked: int
    """The mean of the points that the other sides have on the table, threes included."""
    best_other_score: int
    """The highest score of any other side: its total and its points on the table."""
    target: int
    """The target of the `WinModel`."""
    head_start: int
    """The points that the features add to every total. See `WinModel.head_start`."""
    spread: float
    computed_share: float
    """See `NetArrays.computed_share`."""
    turns_left: int
    """How many more turns the player gets if everyone draws from the stock until it is empty."""
    smallest_ready_hand: int
    """The fewest cards that any opponent holds whose side may go out, or 0 if none may."""
    danger: Danger
    own_known: Cards
    """The cards that the others know the player to hold."""
    own_threw: Ranks
    plain_stakes: int
    """From 0 to 2, how much more a natural canasta scores than a mixed one."""
    pure_stakes: int
    """From 3 to 5, how the fine for an unfinished meld of sevens or aces compares with its prize."""
    toward_special: Cards
    """The cards in hand that belong to a special hand within reach."""


@outline
def turn_context(view: View, net: NetArrays) -> TurnContext:
    rules = view.rules
    model = win_model(view, net)
    computed_share = float(net.computed_share[0])
    extra_for_natural = rules.natural_canasta - rules.mixed_canasta
    unseen, pile = view.unseen, view.pile
    turns_left = turns_left_for(view, unseen)
    danger = danger_from_next(view, net, unseen)
    if rules.hand_and_foot:
        unseen, pile = _as_if_two_packs(unseen, rules.packs), view.under_discard
    next_seat, previous_seat = view.next_seat, view.previous_seat
    with_partner = NO_CARDS if view.partner == view.seat else view.known(view.partner)
    pure_ranks = SEVENS_AND_ACES if rules.pure_sevens_and_aces else NO_RANKS
    unknown_with_next = max(view.hand_size(next_seat) - view.known(next_seat).size, 0)
    pure_stakes = (
        3
        + (2 * rules.unfinished_pure > rules.pure_canasta)
        + (rules.unfinished_pure > 2 * rules.pure_canasta)
    )
    toward_special = special_hands.toward_near_hand(view, _SPECIAL_WITHIN if rules.special_hands else 0)
    others_banked, best_other_score = _other_sides_points(view, computed_share, turns_left)
    return TurnContext(
        their_melds=view.their_melds,
        pile=pile,
        pile_band=band(ROUGH, pile.size + 1),
        frozen=view.frozen_for_all,
        freezers=rules.freezers,
        closed_ranks=view.closed_ranks,
        has_two_neighbours=rules.players > 2,
        unseen=unseen,
        with_partner=with_partner,
        with_next=view.known(next_seat),
        with_previous=view.known(previous_seat),
        next_threw=view.discarded(next_seat).kinds,
        previous_threw=view.discarded(previous_seat).kinds,
        previous_melds=view.melds_of(view.side_of(previous_seat)).ranks,
        pure_ranks=pure_ranks,
        their_progress=progress_of(view, view.their_melds),
        next_share=int(256.0 * unknown_with_next / max(unseen.size, 1)),
        smallest_hand=min(view.hand_size(next_seat), view.hand_size(previous_seat)),
        own_threes=three_points(rules, view.threes_of(view.side)),
        others_banked=others_banked,
        best_other_score=best_other_score,
        target=model.target,
        head_start=model.head_start(max(view.total, best_other_total(view))),
        spread=model.spread,
        computed_share=computed_share,
        turns_left=turns_left,
        smallest_ready_hand=_smallest_ready_hand(view),
        danger=danger,
        own_known=view.known(view.seat),
        own_threw=view.discarded(view.seat).kinds,
        plain_stakes=(extra_for_natural > 0) + (stake_band(extra_for_natural, model.spread) >= 3),
        pure_stakes=pure_stakes,
        toward_special=toward_special,
    )


@inline
def _as_if_two_packs(cards: Cards, packs: int) -> Cards:
    """Return these cards with each count scaled to two packs, for which the grids are laid out."""
    scaled = NO_CARDS
    for card in cards.kinds:
        scaled += Cards.of(card, (2 * cards.count(card) + packs - 1) // packs)
    return scaled


@inline
def stock_band(view: View) -> int:
    """Return the band of the stock. In Hand and Foot it is about three times as large."""
    return band(STOCK, (view.stock + 2) // 3 if view.rules.hand_and_foot else view.stock)


@inline
def _smallest_ready_hand(view: View) -> int:
    smallest = 0
    for seat in range(view.rules.players):
        side = view.side_of(seat)
        if side != view.side and progress_of(view, view.melds_of(side)) == MAY_GO_OUT:
            size = max(view.hand_size(seat) + view.foot_size(seat), 1)
            smallest = min(smallest, size) if smallest else size
    return smallest


@inline
def _other_sides_points(view: View, computed_share: float, turns_left: int) -> tuple[int, int]:
    """Return the `others_banked` and the `best_other_score` of a `TurnContext`."""
    rules = view.rules
    all_banked = 0
    best_score = BELOW_ANY_TOTAL
    for side in range(rules.sides):
        if side != view.side:
            banked = points_on_table(view, side, computed_share, turns_left)
            all_banked += banked
            best_score = max(best_score, view.total_of(side) + banked)
    return int(all_banked / (rules.sides - 1)), best_score


@inline
def banked_points(view: View, context: TurnContext) -> int:
    """Return the points that our side can count on for its melds and threes."""
    return points_on_table(view, view.side, context.computed_share, context.turns_left)


@inline
def progress_of(view: View, melds: Melds) -> int:
    """Return how near a side with these melds is to going out, from NOT_OPEN to MAY_GO_OUT."""
    lacking = view.rules.canastas_to_go_out - melds.canasta_count
    lacking = max(lacking, view.rules.natural_canastas_to_go_out - melds.natural_canasta_count)
    if view.rules.hand_and_foot:
        lacking = canastas_lacking(view.rules, melds)
    if_open = MAY_GO_OUT - min(max(lacking, 0), 2)
    return if_open * bool(melds)  # With no melds this is 0, NOT_OPEN, and takes no branch.


@inline
def largest_unfinished(sizes: Cards) -> int:
    """Return 1 to 4 if the largest meld short of a canasta has 3 to 6 cards, and 0 if there is none."""
    unfinished = sizes.only(NATURALS - sizes.at_least(CANASTA_SIZE))
    # Counting the sizes that some meld has reached finds the largest without a loop or a branch.
    return (
        int(bool(unfinished.at_least(3)))
        + int(bool(unfinished.at_least(4)))
        + int(bool(unfinished.at_least(5)))
        + int(bool(unfinished.at_least(6)))
    )


@inline
def is_frozen_after(context: TurnContext, discard: int) -> bool:
    """Return whether the pile is frozen for every side once this card, or NO_CARD, is discarded."""
    return context.frozen | (discard in context.freezers)
