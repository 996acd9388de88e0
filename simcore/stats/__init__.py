"""Intervals and verdicts from sums. Nothing here knows about cards."""
