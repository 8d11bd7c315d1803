"""The web side of printing: choices, who gets what on paper, the cache, and the long jobs of a GM."""
