"""The rule book: pure functions that judge a play or score a deal.

Each judge returns a `Fault`, which is false when the play is legal. `legality` puts the others together.
"""
