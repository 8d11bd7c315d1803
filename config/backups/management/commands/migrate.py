"""Takes the place of Django's `migrate`, so that every way of migrating gets the lock and the backup."""

import logging
from typing import Any

from django.core.management.commands import migrate
from django.db import connection

from config.backups.saving import back_up_before_migrating
from config.database import marker, schema
from config.database.changes import drop_triggers
from config.database.errors import describe_database, exit_on_failure
from config.database.locks import MIGRATING, lock_database

logger = logging.getLogger(__name__)


class Command(migrate.Command):
    def run_from_argv(self, argv: list[str]) -> None:
        with exit_on_failure(f"Cannot use {describe_database()}"):
            marker.refuse_lost_database()
            schema.refuse_foreign_database(connection)
        super().run_from_argv(argv)

    def handle(self, *args: Any, **options: Any) -> None:
        # Of servers that start together, one migrates and the others then find nothing to do.
        with lock_database(MIGRATING):
            self.backup_is_due = connection.vendor == "sqlite" and bool(schema.list_applied_migrations(connection))
            super().handle(*args, **options)

    def migration_progress_callback(self, action: str, migration: Any = None, fake: bool = False) -> None:
        is_starting = action in ("apply_start", "unapply_start")
        if is_starting and self.backup_is_due:
            with exit_on_failure("Nothing was migrated, as the database could not be backed up first"):
                logger.info("Backed up the database to %s before migrating it", back_up_before_migrating())
            self.backup_is_due = False
        if is_starting:
            # On PostgreSQL, one whose column is renamed would refuse every write. `serve` installs them again.
            drop_triggers()
        super().migration_progress_callback(action, migration, fake)
