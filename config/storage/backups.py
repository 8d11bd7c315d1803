"""Take a backup of the installation's database, which may be in use."""

from datetime import UTC, datetime
from pathlib import Path

from django.db import connection, transaction

from config.storage import files, rows, schema
from config.storage.errors import Unusable


def back_up(path: Path) -> None:
    if not schema.applied(connection):
        raise Unusable("this installation has no data yet")
    if connection.vendor == "sqlite":
        save_sqlite(path)
        return
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        save_postgresql(path)


def back_up_before_migrating() -> Path:
    # A migration that fails at every restart then keeps one file a day, and not one a try.
    name = f"before-migration-{len(schema.applied(connection)) + 1}-{datetime.now(UTC):%Y-%m-%d}.sqlite3"
    path = files.backups_folder() / name
    save_sqlite(path)
    return path


def save_sqlite(path: Path) -> None:
    with files.scratch(path.parent) as draft:
        files.snapshot(Path(connection.settings_dict["NAME"]), draft)
        files.put_in_place(draft, path)


def save_postgresql(path: Path) -> None:
    """The caller's transaction makes it consistent. The file gets the database's tables, even if ours are newer."""
    schema.refuse_newer(connection)
    with files.scratch(path.parent) as draft:
        with files.opened(draft) as copy:
            rows.replace_rows(schema.migrate_copy(copy, only=schema.applied(connection)), connection, copy)
        files.put_in_place(draft, path)
