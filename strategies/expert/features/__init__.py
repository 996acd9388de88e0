"""The net's input: a position, described as a list of rows of the net's embedding table.

Each feature is a grid that crosses a few small counts, such as the wilds in hand by the size of the pile. The
table has one row for every cell of every grid, and a position selects one cell of each grid that applies.

The rows fall into four groups, by what can change them. That lets the net value one move after another by
summing only the rows that differ.

    ranks.py       five rows for each natural rank, which change when that rank is laid or discarded
    opponents.py   rows for the other sides, the stock and the totals, which are fixed for the turn
    own_side.py    rows for the hand, the pile and the side as a whole
    discard.py     rows for the risk of the discard

`grids.py` lays the grids out in the table, `bands.py` turns large counts into small ones, and `context.py`
works out once a turn what all the groups need.

The features are part of the format of a trained file: a change to one needs new nets and a migration.
"""
