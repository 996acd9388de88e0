"""The options of the game, their checks, and the presets."""
