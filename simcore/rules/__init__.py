"""Declare the options of the game, and load rule sets from presets and from users' files."""
