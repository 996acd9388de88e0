"""Watch whole games: to note their turns or their choices, or to find where another player would do otherwise."""
