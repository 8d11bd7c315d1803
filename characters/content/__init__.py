"""Content entries that people write themselves."""
