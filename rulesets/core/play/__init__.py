"""A character in play: what it has spent, what it can roll, and what each action changes."""
