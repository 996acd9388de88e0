"""What a strategy may use, and how one is found, configured and compiled."""
