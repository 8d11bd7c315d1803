"""Campaigns: a GM, players, their characters, and the rules that bind them."""
