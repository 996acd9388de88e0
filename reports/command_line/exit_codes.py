"""The exit codes of `canasta-sim`."""

OK = 0
FOUND_ILLEGAL = 1
"""A check has found what it looks for, such as an illegal turn."""
BAD_INPUT = 2
STRATEGY_FAILED = 3
INTERRUPTED = 130
