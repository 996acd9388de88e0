"""The built-in strategies, one a file, and the tactics that they share."""
