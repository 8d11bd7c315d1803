"""Helpers that know nothing of characters or campaigns."""
