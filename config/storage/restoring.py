"""Replace the installation's data with a backup's, or with the embedded database's."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import connection, transaction

from config.data import DATABASE_FILE, KEY_FILE, secret_key
from config.storage import backups, files, postgresql, rows, schema
from config.storage.errors import Unusable
from config.storage.locks import MIGRATING, SERVING, database_lock, folder_lock
from config.storage.upgrading import bring_up_to_date

# What a database holds once a server has started on it, before anybody has signed up.
FURNITURE = {
    *("auth_permission", "cache", "django_content_type", "django_migrations", "django_session"),
    postgresql.SECRET_TABLE,
}


def restore(backup: Path) -> Path | None:
    """Returns the backup of what was replaced, if there was anything."""
    with database_lock(SERVING, wait=False), _checked_copy(backup) as draft:
        kept = files.dated(files.backups_folder(), "before-restore")
        if connection.vendor == "sqlite":
            _replace_sqlite(draft, kept)
        else:
            _replace_postgresql(draft, kept)
    return kept if kept.exists() else None


def move_to_postgresql() -> int:
    """Returns the number of rows. The embedded database stays as it is."""
    if connection.vendor != "postgresql":
        raise Unusable("set DATABASE_URL to the PostgreSQL database to move to")
    with folder_lock(SERVING, wait=False), database_lock(SERVING, wait=False):
        if used := _tables_in_use():
            raise Unusable(f"the PostgreSQL database is not empty ({used[0]} has rows)")
        with _checked_copy(settings.DATA_DIR / DATABASE_FILE) as draft, files.opened(draft) as source:
            bring_up_to_date()
            # Sessions are signed with the key, so with it nobody has to sign in again.
            postgresql.keep_secret_key(connection.settings_dict, secret_key(settings.DATA_DIR / KEY_FILE), replace=True)
            return rows.replace_rows(apps, source, connection)


@contextmanager
def _checked_copy(path: Path) -> Iterator[Path]:
    """A sound copy of the file, migrated to this version."""
    if not path.is_file():
        raise Unusable(f"there is no file {path}")
    with files.scratch(settings.DATA_DIR) as draft:
        files.snapshot(path, draft)
        with files.opened(draft) as copy:
            if schema.FIRST not in schema.applied(copy):
                raise Unusable(f"{path} is not a Musterbook database")
            schema.refuse_newer(copy)
            schema.migrate_copy(copy)
        yield draft


def _replace_sqlite(draft: Path, kept: Path) -> None:
    live = Path(connection.settings_dict["NAME"])
    with folder_lock(MIGRATING):
        try:
            if live.stat().st_size:
                backups.save_sqlite(kept)
        except (Unusable, sqlite3.DatabaseError):
            # Damage is the usual reason to restore. The bytes are kept for whoever tries to mend them.
            for ending in ("", "-wal"):
                if Path(f"{live}{ending}").exists():
                    with files.scratch(kept.parent) as raw:
                        shutil.copyfile(f"{live}{ending}", raw)
                        files.put_in_place(raw, Path(f"{kept}{ending}"))
        # SQLite would replay the old database's log into the new one.
        for ending in ("-wal", "-shm"):
            Path(f"{live}{ending}").unlink(missing_ok=True)
        files.put_in_place(draft, live)


def _replace_postgresql(draft: Path, kept: Path) -> None:
    try:
        schema.refuse_newer(connection)
    except Unusable:
        raise Unusable("DATABASE_URL names a newer version's database. Restore into an empty one") from None
    bring_up_to_date()
    tables = ", ".join(connection.ops.quote_name(model._meta.db_table) for model in rows.stored_models(apps))
    with files.opened(draft) as source, transaction.atomic(), connection.cursor() as cursor:
        # A server loses its lock when PostgreSQL restarts. Even then no write falls between keeping and replacing.
        cursor.execute(f"LOCK TABLE {tables} IN EXCLUSIVE MODE")
        if _tables_in_use():
            backups.save_postgresql(kept)
        rows.replace_rows(apps, source, connection)


def _tables_in_use() -> list[str]:
    tables = sorted(set(connection.introspection.table_names()) - FURNITURE)
    with connection.cursor() as cursor:
        quote = connection.ops.quote_name
        return [table for table in tables if cursor.execute(f"SELECT 1 FROM {quote(table)} LIMIT 1").fetchone()]
