"""Look into single decisions: candidate plays, rollouts over the hidden cards, and where two settings differ."""
