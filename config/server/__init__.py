"""The web server that `musterbook serve` runs."""
