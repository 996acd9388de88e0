"""Cards, sets of ranks and melds; and reading and writing them."""
