"""A game between a person and bots, which can be stored and taken up again. It knows nothing of how it is shown."""
