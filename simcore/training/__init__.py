"""Teach a strategy by self-play."""
