"""What to play in one position, found by playing each candidate out many times."""
