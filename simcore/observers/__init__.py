"""Watch whole games, to count a strategy's habits or to find where another would play otherwise."""
