"""Many experiments from one file, and saved runs read back."""
