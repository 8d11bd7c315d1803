"""My characters: starting, listing, renaming, copying and deleting them."""
