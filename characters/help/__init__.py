"""Help: the games' primers, and the guides from docs/."""
