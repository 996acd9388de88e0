"""Read a position as one player knows it, from typed keys or from a game record."""
