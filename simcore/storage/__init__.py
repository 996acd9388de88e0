"""The saved run: the code that writes its folder, and the code that reads it."""
