"""The game of Canasta, written in plain Python that `simcore.jit` compiles to machine code.

- `state` holds a game, `view` is what one seat may know of it, and `table_rules` holds its options.
- `rulebook` judges plays with pure functions, and `solvers` finds legal plays for strategies.
- `dealing`, `turn` and `game` hold the pieces that change a game: deal, draw, take, discard, score.

There are two ways to put those pieces together, and both play the same games:

- `fused_loop` plays a whole turn, deal or game without a pause, for speed. `batch` runs it over many games.
- `stepper` stops at every decision, so that a move can come from a record or from a person.

`step` is how all other code reaches the two, and `walker` plays whole games for an observer to watch.
`classic_family` says which rules the compiler may fix.
"""

# This goes up whenever the same seed and strategies would play different games.
BEHAVIOUR_VERSION = 1
