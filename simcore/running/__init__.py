"""Matchups, played in chunks on threads and reduced to sums."""
