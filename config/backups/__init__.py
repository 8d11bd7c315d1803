"""Backups, restores and the move to PostgreSQL. It is a Django app only so that it can replace `migrate`."""
