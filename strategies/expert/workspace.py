"""What `expert` keeps in mind during one turn."""

from simcore.api import Block, Cards, Melds, Ranks
from strategies.expert.features.danger import Danger


class TurnContext(Block):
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


class Thoughts(Block):
    context: TurnContext
    summed_melds: Melds
    """The melds of the position whose rows are in `NetArrays.sums`."""
    summed_banked: int
    """Its `banked_points`."""

    # `plan.py` explains the rest.
    next_step: int
    hand: Cards
    melds: Melds
    stock: int
    laid: Melds
    has_context: bool
