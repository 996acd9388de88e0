"""Results for people: terminal text, plots, HTML, CSV and JSON. Nothing here plays a game."""
