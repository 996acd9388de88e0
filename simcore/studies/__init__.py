"""Studies, which run many experiments from one file, and `SavedRun`, which loads any experiment or study again."""
