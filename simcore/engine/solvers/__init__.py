"""Searches that strategies use to find an opening, a way to take the pile, or a way to go out."""
