"""Looking after the database: migrations, backups, restores and the move to PostgreSQL. It has no tables."""
