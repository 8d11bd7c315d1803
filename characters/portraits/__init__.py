"""Character portraits."""
