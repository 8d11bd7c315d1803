"""Every version of a character that is worth going back to."""
