"""Read what users type and write: numbers and names, TOML files, and tables with known keys."""
