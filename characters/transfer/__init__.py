"""Taking data out and bringing it in: one character, a campaign, or all that a user has."""
