"""The games' rules, free of Django. Every folder here but `core` is one game."""
