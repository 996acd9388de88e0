"""What `expert` keeps in mind during one turn."""

from dataclasses import dataclass

from simcore.api import NATURALS, NO_RANKS, Block, Cards, Melds, Ranks, Value, inline

# A pair's chance has a code. Those between these two are bands of the log of its odds, each half a unit wide.
NO_PAIR, KNOWN_PAIR = 0, 13
EVEN_ODDS = 9
# With a code below this, the chance is under one in eight.
_UNSAFE_FROM = 5
_SURE = 6


@dataclass(frozen=True, slots=True)
class Danger(Value):
    """The next player's ways to take the pile, for the natural ranks that are in our hand."""

    pair_chances: Cards
    """For each rank, the code of the chance that he holds a pair and has room to lay it with the top card."""
    lay_offs: Ranks
    """The ranks that he can take without a pair, unless the pile is frozen."""

    @inline
    def levels(self, frozen: bool) -> Cards:
        """Return for each natural rank from 1, if discarding it is safe, to _SURE, if he can surely take it."""
        chances = self.pair_chances
        # Up to the fifth level, each has two codes.
        by_pair = Cards.each(NATURALS) + Cards.each(chances.at_least(3)) + Cards.each(chances.at_least(5))
        by_pair += Cards.each(chances.at_least(7)) + Cards.each(chances.at_least(9))
        sure = chances.at_least(KNOWN_PAIR) | (NO_RANKS if frozen else self.lay_offs)
        return by_pair.only(NATURALS - sure) + Cards.each(sure, _SURE)

    @inline
    def unsafe_ranks(self, frozen: bool) -> Ranks:
        return self.pair_chances.at_least(_UNSAFE_FROM) | (NO_RANKS if frozen else self.lay_offs)


class TurnContext(Block):
    """The facts of a turn that laying cards cannot change. "Their" is the side that plays next."""

    their_melds: Melds
    their_ranks: Ranks
    their_canastas: int
    pile: Cards
    """The cards that would go with the discard to whoever takes it."""
    rough_pile: int
    """The size of the pile with this turn's discard on it, in ROUGH bands. The next two are in other bands."""
    coarse_pile: int
    medium_pile: int
    stock_band: int
    frozen: bool
    """Whether the pile is frozen for every side."""
    they_need_pair: bool
    """Whether it is frozen for the next side, before the discard."""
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
    rough_next_hand: int
    """The size of the next player's hand, in ROUGH bands. The next three are for other hands."""
    coarse_previous_hand: int
    coarse_smallest_hand: int
    """This is for the smaller of the neighbours' hands."""
    fine_partner_hand: int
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
    held_fine: int
    """The `stake_band` of the fine for holding three sevens or aces."""
    special_prize: int
    """The `prize_band` of the best special hand."""
    toward_special: Cards
    """The cards in hand that belong to a special hand within reach."""


class Thoughts(Block):
    context: TurnContext
    summed_melds: Melds
    """The melds of the position whose rows are in `NetArrays.sums`."""

    # `plan.py` explains the rest.
    next_step: int
    hand: Cards
    melds: Melds
    stock: int
    laid: Melds
    has_context: bool
