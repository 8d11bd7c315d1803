"""Replace the installation's data with a backup's, or with the SQLite database's."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import connection, transaction

from config.backups import files, rows, saving
from config.data_folder import DATABASE_FILE, KEY_FILE, read_secret_key
from config.database import postgresql, schema
from config.database.errors import StorageError
from config.database.locks import MIGRATING, SERVING, lock_data_folder, lock_database

# These have rows once a server has started on a database, before anybody has signed up.
DJANGO_TABLES = {"auth_permission", "cache", "django_content_type", "django_migrations", "django_session"}


def restore_backup(backup: Path) -> Path | None:
    """Replace all data with the backup's. Return a backup of what was replaced, if there was anything."""
    with lock_database(SERVING, wait=False), _copy_and_check(backup) as draft:
        kept = files.name_backup(files.make_backups_folder(), "before-restore")
        if connection.vendor == "sqlite":
            _replace_sqlite(draft, kept)
        else:
            _replace_postgresql(draft, kept)
    return kept if kept.exists() else None


def copy_to_postgresql() -> int:
    """Copy the SQLite database, which stays as it is, into an empty PostgreSQL one. Return the number of rows."""
    if connection.vendor != "postgresql":
        raise StorageError("set DATABASE_URL to the PostgreSQL database to move to")
    with lock_data_folder(SERVING, wait=False), lock_database(SERVING, wait=False):
        if used := _list_tables_in_use():
            raise StorageError(f"the PostgreSQL database is not empty ({used[0]} has rows)")
        with _copy_and_check(settings.DATA_DIR / DATABASE_FILE) as draft, files.open_draft(draft) as source:
            schema.upgrade_database()
            # Sessions are signed with the key, so with it nobody has to sign in again.
            key = read_secret_key(settings.DATA_DIR / KEY_FILE)
            postgresql.store_secret_key(connection.settings_dict, key, replace=True)
            return rows.replace_rows(apps, source, connection)


@contextmanager
def _copy_and_check(path: Path) -> Iterator[Path]:
    """Make a copy of the file, check that it is a sound Musterbook database, and migrate it to this version."""
    if not path.is_file():
        raise StorageError(f"there is no file {path}")
    with files.make_draft(settings.DATA_DIR) as draft:
        files.copy_sqlite(path, draft)
        with files.open_draft(draft) as copy:
            if schema.FIRST_MIGRATION not in schema.list_applied_migrations(copy):
                raise StorageError(f"{path} is not a Musterbook database")
            schema.refuse_newer_database(copy)
            schema.migrate_copy(copy)
        yield draft


def _replace_sqlite(draft: Path, kept: Path) -> None:
    live = Path(connection.settings_dict["NAME"])
    with lock_data_folder(MIGRATING):
        try:
            if live.stat().st_size:
                saving.save_sqlite(kept)
        except (StorageError, sqlite3.DatabaseError):
            # Damage is the usual reason to restore. The bytes are kept for whoever tries to mend them.
            for ending in ("", "-wal"):
                if Path(f"{live}{ending}").exists():
                    with files.make_draft(kept.parent) as raw:
                        shutil.copyfile(f"{live}{ending}", raw)
                        files.put_in_place(raw, Path(f"{kept}{ending}"))
        # SQLite would replay the old database's log into the new one.
        for ending in ("-wal", "-shm"):
            Path(f"{live}{ending}").unlink(missing_ok=True)
        files.put_in_place(draft, live)


def _replace_postgresql(draft: Path, kept: Path) -> None:
    try:
        schema.refuse_newer_database(connection)
    except StorageError:
        raise StorageError("DATABASE_URL names a newer version's database. Restore into an empty one") from None
    schema.upgrade_database()
    tables = ", ".join(connection.ops.quote_name(model._meta.db_table) for model in rows.list_stored_models(apps))
    with files.open_draft(draft) as source, transaction.atomic(), connection.cursor() as cursor:
        # A server loses its lock when PostgreSQL restarts. Even then no write falls between keeping and replacing.
        cursor.execute(f"LOCK TABLE {tables} IN EXCLUSIVE MODE")
        if _list_tables_in_use():
            saving.save_postgresql(kept)
        rows.replace_rows(apps, source, connection)


def _list_tables_in_use() -> list[str]:
    tables = sorted(set(connection.introspection.table_names()) - DJANGO_TABLES - {postgresql.SECRET_TABLE})
    with connection.cursor() as cursor:
        quote = connection.ops.quote_name
        return [table for table in tables if cursor.execute(f"SELECT 1 FROM {quote(table)} LIMIT 1").fetchone()]
