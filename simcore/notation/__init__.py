"""Read and write cards, melds, moves, positions and game records."""
