"""A side's chance of winning the game from the totals between deals. Backgammon programs call this match equity.

- `self_play` samples deals of one strategy against itself.
- `deal_model` sorts those deals by the situation in which each was dealt.
- `table` works backwards from the end of the game over every pair of totals, for two sides.
- `simulation` plays the rest of the game from sampled deals, for more sides and for totals beyond the table.
- `model` joins these as `Equity`, and keeps it in the cache.

The rest measures a small change to a strategy by what it does to that chance, deal by deal.

- `curve` is the chance in one matchup, whose players need not be equal.
- `gains` adds up what versions of a strategy gain by it, and `replays` calls that from Python.
"""
