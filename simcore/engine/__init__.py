"""The game: dealing, legality, the turn and scoring. Plain Python that `simcore.jit` compiles.

The rule book is `melding`, `opening`, `pile`, `discarding`, `ending` and `special`; `legality` puts them
together. Its functions are pure, and answer with a `Fault`, which is false when the play is legal.
"""

# Goes up whenever the same seed and strategies would play different games.
BEHAVIOUR_VERSION = 1
