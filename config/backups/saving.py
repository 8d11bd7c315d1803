"""Take a backup of the installation's database, which may be in use."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from django.db import Error, connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from characters.models import BackupMark
from config.backups import files, rows
from config.database import marker, schema
from config.database.errors import StorageError


def back_up(path: Path | None) -> Path:
    """Write a backup to a new file, into a folder or by default into the backups folder, and return its path."""
    marker.refuse_lost_database()
    schema.refuse_foreign_database(connection)
    if not schema.list_applied_migrations(connection):
        raise StorageError("this installation has no data yet")
    path = path or files.make_backups_folder()
    if path.is_dir():
        path = files.name_backup(path, "musterbook")
    if path.exists():
        raise StorageError(f"{path} already exists")
    files.require_folder(path.parent)
    add_mark(connection)
    if connection.vendor == "sqlite":
        save_sqlite(path)
        return path
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        save_postgresql(path)
    return path


def back_up_before_migrating() -> Path:
    # A migration that fails at every restart then keeps one file a day, and not one a try.
    number = len(schema.list_applied_migrations(connection)) + 1
    path = files.make_backups_folder() / f"before-migration-{number}-{datetime.now(UTC):%Y-%m-%d}.sqlite3"
    add_mark(connection)
    save_sqlite(path)
    return path


def add_mark(database: BaseDatabaseWrapper) -> None:
    """Store a new `BackupMark`. A database that takes no writes, or is too old for it, is backed up without."""
    with suppress(Error), transaction.atomic(database.alias):
        BackupMark.objects.using(database.alias).create()


def save_sqlite(path: Path) -> None:
    with files.make_draft(path.parent) as draft:
        files.copy_sqlite(Path(connection.settings_dict["NAME"]), draft)
        files.put_in_place(draft, path)


def save_postgresql(path: Path) -> None:
    """Copy PostgreSQL's tables as they are, even if ours are newer. The caller's transaction keeps them consistent."""
    schema.refuse_newer_database(connection)
    with files.make_draft(path.parent) as draft:
        with files.open_sqlite(draft) as copy:
            apps = schema.migrate_copy(copy, only=schema.list_applied_migrations(connection))
            rows.replace_rows(apps, connection, copy)
        if damage := files.find_damage(draft):
            raise StorageError(f"the file came out damaged ({damage})")
        files.put_in_place(draft, path)
