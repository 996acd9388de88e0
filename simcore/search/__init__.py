"""Try the plays of a position over its hidden cards. Nearly all of this package is compiled."""
