"""The values in which the engine and the strategies hold cards.

`kinds` numbers the kinds of card and gives their points. `packed` has `Cards` and `Ranks`, each of which fits
in one machine word. `melds` builds `Melds` from those. Reading cards from text is in `simcore.notation`.
"""
