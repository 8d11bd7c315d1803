"""Which version of Musterbook a database belongs to."""

from collections.abc import Collection

from django.apps.registry import Apps
from django.db import router
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from config.storage.errors import Unusable

Migrations = Collection[tuple[str, str]]
FIRST = ("accounts", "0001_initial")


def applied(database: Database) -> Migrations:
    return set(MigrationRecorder(database).applied_migrations())


def refuse_newer(database: Database) -> None:
    if unknown := set(applied(database)) - set(MigrationLoader(None).disk_migrations):
        raise Unusable(
            f"it was written by a newer version of Musterbook, or by another program (migration"
            f" {'.'.join(min(unknown))} is unknown to this version)"
        )


def migrate_copy(copy: Database, only: Migrations | None = None) -> Apps:
    """Migrate a database that is not the installation's own, and return the models as they then are."""

    class OnlyTheCopy:
        """A data migration that names no database would otherwise work on the installation's own."""

        def db_for_read(self, model: object, **hints: object) -> str:
            return copy.alias

        db_for_write = db_for_read

    executor = MigrationExecutor(copy)
    steps = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [(step, back) for step, back in steps if only is None or (step.app_label, step.name) in only]
    router.routers.insert(0, OnlyTheCopy())
    try:
        return executor.migrate(None, plan).apps
    finally:
        del router.routers[0]
