"""What `musterbook serve` does."""
