"""Searches that strategies use to find an opening, a way to take the pile, or a way to go out.

A search builds a few likely plays and has the rule book judge each, so what it returns is always legal.
"""
