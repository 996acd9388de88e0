"""Judge the plays of a position from their rollouts: which is best, why, and what another one costs."""
