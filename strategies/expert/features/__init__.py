"""The net's input: a position, described as a list of rows of the net's embedding table.

Each feature is a grid that crosses a few small counts, such as the wilds in hand by the size of the pile. The
table has one row for every cell of every grid, and a position selects one cell of each grid that applies.

The rows fall into groups, by what can change them. That lets the net value one move after another by summing
only the rows that differ.

    house_rules.py   rows for the rules, which are fixed for the game
    opponents.py     rows for the other sides, the stock and the totals, which are fixed for the turn
    ranks.py         seven rows for each natural rank, which change when that rank is laid or discarded
    discard.py       rows for the risk of each discard, which are fixed for the turn
    own_side.py      rows for our side and the pile, which are the same whichever natural is discarded
    hand.py          rows for the shape of the hand, which depend on that natural
    outlook.py       more of both, for fines, safe discards, special hands and yes-or-no questions
    feet.py          rows that Hand and Foot has in place of some of those

`../grids.py` lays the grids out in the table, and `bands.py` turns large counts into small ones.
`preparation.py` does what is needed once a game. `context.py` works out once a turn what all the groups need,
with `stakes.py` for points, `danger.py` for the next player's hand and `time_left.py` for the stock.
`position.py` adds what a move changes, and `vectors.py` helps to describe all ranks at once.

The features are part of the format of a trained file. A change to one needs a new `arrays.FEATURES`, and an
upgrade for the nets of the older ones.
"""
