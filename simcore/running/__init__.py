"""Matchups, played in chunks on threads or a cluster, reduced to sums and saved."""
