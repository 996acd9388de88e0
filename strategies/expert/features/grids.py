"""The layout of the embedding table: every feature grid, with the name and the length of each axis.

The grids take their rows in the order in which they stand here, so adding, moving or resizing one changes the
meaning of every trained file. `Grid.at` takes a position's values in the order of the axes.

In the names of axes, "their" is the side that plays next, and "next" and "previous" are the neighbouring
seats. A size or a number of points has been through `bands.py`. For `progress`, see `context.progress_of`.
"""

import math
from dataclasses import dataclass

from simcore.api import Value, inline


@dataclass(frozen=True, slots=True)
class Grid(Value):
    """A run of table rows, indexed like an array with up to seven axes.

    A `Value` cannot hold a tuple, so each axis has a field of its own. An unused axis has length 1.
    """

    first_row: int
    length0: int
    length1: int = 1
    length2: int = 1
    length3: int = 1
    length4: int = 1
    length5: int = 1
    length6: int = 1

    @inline
    def at(
        self, i0: int, i1: int = 0, i2: int = 0, i3: int = 0, i4: int = 0, i5: int = 0, i6: int = 0
    ) -> int:
        """Return the table row of a cell. An index beyond the end of its axis counts as the last one."""
        cell = _add_axis(0, self.length0, int(i0))
        cell = _add_axis(cell, self.length1, int(i1))
        cell = _add_axis(cell, self.length2, int(i2))
        cell = _add_axis(cell, self.length3, int(i3))
        cell = _add_axis(cell, self.length4, int(i4))
        cell = _add_axis(cell, self.length5, int(i5))
        cell = _add_axis(cell, self.length6, int(i6))
        return self.first_row + cell


@inline
def _add_axis(cell: int, length: int, index: int) -> int:
    return cell * length + (index if index < length else length - 1)


_grid_sizes: list[int] = []


def _grid(**axes: int) -> Grid:
    """Return a grid with axes of these lengths, on the next free rows. The names are for the reader."""
    first_row = sum(_grid_sizes)
    _grid_sizes.append(math.prod(axes.values()))
    return Grid(first_row, *axes.values())


# One natural rank (ranks.py). All ranks share these grids.
OWN_MELD = _grid(pure=2, held=8, own_meld=24, unseen=7)
IN_PLAY = _grid(rank_class=4, frozen=2, held=5, own_status=4, their_status=4, in_pile=4)
THEIR_MELD = _grid(pure=2, their_meld=24, unseen=7, with_opponents=4)
KNOWN = _grid(held=4, own_status=4, with_partner=3, with_next=3, with_previous=3, previous_melded=2)
TAKE_CHANCE = _grid(
    pile_size=4, frozen=2, held=3, has_meld=2, previous_threw=2, previous_holds=2, half_unseen=4
)

# The other sides, the stock and the totals (opponents.py).
STOCK_LEFT = _grid(stock=10, their_progress=4, previous_progress=4)
NEXT_HAND = _grid(hand_size=18, their_progress=4, has_talon=2)
PREVIOUS_HAND = _grid(hand_size=18, previous_progress=4, known_wilds=3)
THEIR_OPENING = _grid(minimum=7, their_progress=4, known_wilds=4)
THEIR_MELDS = _grid(largest_unfinished=6, canastas=4, unfinished=7)
THEIR_THREES = _grid(threes=8, their_progress=4, fined_melds=3)
THEIR_WILDS = _grid(wild_meld=8, unseen_wilds=10)
TOTALS = _grid(our_total=11, best_other_total=11)
WIN_CHANCE = _grid(chance=10, luck_left=5)

# The hand, the pile and the side as a whole (own_side.py).
HAND = _grid(phase=3, hand_size=18, progress=4)
HELD_WILDS = _grid(wilds=6, jokers=3, progress=4, their_progress=4)
BLACK_THREES = _grid(held=4, pile_size=6, their_progress=4)
PILE = _grid(phase=3, pile_size=11, frozen=2, opened=2, they_opened=2)
PILE_WILDS = _grid(wilds=4, pile_size=6, black_threes=3, jokers=3)
TIME_LEFT = _grid(stock=10, progress=4, hand_size=6)
PARTNER = _grid(hand_size=14, progress=4, known_wilds=3)
TO_OPEN = _grid(points_to_spare=9, minimum=7, wilds=4)
TO_CANASTA = _grid(progress=4, largest_unfinished=5, wilds=4, finishable=3)
TO_GO_OUT = _grid(progress=4, loose_cards=6, loose_pairs=4, wilds=4)
PAIRS = _grid(pairs=7, pile_size=11, frozen=2, opened=2)
TAKING_RANKS = _grid(taking_ranks=9, pile_size=6, previous_hand_size=6)
OWN_THREES = _grid(threes=8, progress=4, they_are_close=3)
PROJECTED = _grid(ours_past_target=7, theirs_past_target=7, game_lead=6)
OWN_WILD_MELD = _grid(wild_meld=8, wilds=8, half_unseen_wilds=6)
CANASTAS = _grid(canastas=5, natural_canastas=3, their_canastas=5)
SPECIAL_HAND = _grid(pairs=8, kinds_past_eight=6, has_three_sets=2)
JUST_OPENED = _grid(just_opened=2, took=2, they_opened=2, hand_size=6)
EXPOSED = _grid(hand_points=9, their_progress=4, smallest_hand=6)
FINES = _grid(fined_melds=3, fined_sets=3, stock=10, they_may_go_out=2)
DEAL_LEAD = _grid(deal_lead=14, progress=4, their_progress=4)
PILE_FITS = _grid(fits_theirs=8, fits_ours=8, frozen=2)

# The discard (discard.py).
RISK = _grid(next_holds=4, next_may_hold=6, pile_size=11, obstacles=3)
DISCARD = _grid(card_class=4, their_meld_size=6, next_threw=2, pile_size=6, needs_pair=2)
TAKER = _grid(next_holds=4, next_hand_size=6, their_progress=4, pile_at_risk=6)

# One more for own_side.py, and three rows that stand in for the discard's when there is none.
PHASE = _grid(phase=3, their_progress=4, progress=4, hand_size=4)
NO_DISCARD = _grid(stand_in=3)

TABLE_ROWS = sum(_grid_sizes)
