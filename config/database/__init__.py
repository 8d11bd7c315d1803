"""The database itself: reaching PostgreSQL, locks among processes, migrations, and reporting its failures."""
