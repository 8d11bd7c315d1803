"""Finding which version of Musterbook a database belongs to, and migrating it to this one."""

from collections.abc import Collection

from django.apps.registry import Apps
from django.core.management import call_command
from django.db import connection, router
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from config.database import marker
from config.database.errors import StorageError, describe_database, exit_on_failure

Migrations = Collection[tuple[str, str]]
FIRST_MIGRATION = ("accounts", "0001_initial")
# A first start makes these before any table that only Musterbook has.
FIRST_TABLES = {
    *("auth_group", "auth_group_permissions", "auth_permission"),
    *("django_content_type", "django_migrations", "django_session", "secret_key"),
}


def list_applied_migrations(database: BaseDatabaseWrapper) -> Migrations:
    return set(MigrationRecorder(database).applied_migrations())


def refuse_foreign_database(database: BaseDatabaseWrapper) -> None:
    """Refuse a database with another program's tables. A host may add tables to one that is already ours."""
    tables = set(database.introspection.table_names())
    if "accounts_user" in tables:  # Other Django sites have a table of this name too.
        with database.cursor() as cursor:
            cursor.execute("SELECT * FROM accounts_user LIMIT 0")
            if "folded_name" in (column[0] for column in cursor.description):
                return
    if foreign := sorted(tables - FIRST_TABLES):
        raise StorageError(
            f"it holds another program's tables, such as {foreign[0]}. Give Musterbook an empty database of its own"
        )


def refuse_newer_database(database: BaseDatabaseWrapper) -> None:
    if unknown := set(list_applied_migrations(database)) - set(MigrationLoader(None).disk_migrations):
        raise StorageError(
            f"it was written by a newer version of Musterbook, or by another program (migration"
            f" {'.'.join(min(unknown))} is unknown to this version)"
        )


def open_database() -> None:
    """Check that the database is the one in use and migrate it, or stop the program with the reason."""
    with exit_on_failure(f"Cannot use {describe_database()}"):
        marker.refuse_lost_database()
    upgrade_database()
    marker.mark_database_in_use()


def upgrade_database() -> None:
    """Migrate the installation's database, or stop the program with the reason."""
    with exit_on_failure(f"Cannot use {describe_database()}"):
        refuse_foreign_database(connection)
        refuse_newer_database(connection)
        call_command("migrate", interactive=False, verbosity=0)


def migrate_copy(copy: BaseDatabaseWrapper, only: Migrations | None = None) -> Apps:
    """Migrate a database that is not the installation's own, and return the models as they then are."""

    class CopyRouter:
        """Sends every query to the copy, or a data migration would work on the installation's own database."""

        def db_for_read(self, model: object, **hints: object) -> str:
            return copy.alias

        db_for_write = db_for_read

    executor = MigrationExecutor(copy)
    steps = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [(step, back) for step, back in steps if only is None or (step.app_label, step.name) in only]
    router.routers.insert(0, CopyRouter())
    try:
        return executor.migrate(None, plan).apps
    finally:
        del router.routers[0]
