"""A file in the data folder that names the database in use, so that no stale or emptied one passes for it."""

from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from config.database.errors import StorageError, advise_restore

MARKER_FILE = "database-in-use"
SQLITE = "SQLite"


def mark_database_in_use() -> None:
    if _read_marker() != _name_database():
        with suppress(OSError):  # A full disk still lets the server start.
            _get_path().write_text(_name_database(), "utf-8")


def refuse_stale_database() -> None:
    """Refuse the SQLite file once the installation is on PostgreSQL, as when DATABASE_URL has been forgotten."""
    if connection.vendor == "sqlite" and (marked := _read_marker()) not in ("", SQLITE):
        raise StorageError(
            f"its data is in {marked}, and DATABASE_URL is not set. Set it as for the server."
            f" To go back to SQLite, take a backup with it set, delete {_get_path()}, and restore that backup"
        )


def refuse_lost_database() -> None:
    """Refuse a database that is stale, or that holds nothing although the installation has had data."""
    refuse_stale_database()
    marked = _read_marker()
    if not marked or not _is_empty():
        return
    if marked == _name_database():
        reason = f"the database has been emptied or deleted. {advise_restore()}"
    elif marked == SQLITE:
        reason = "the data is still in SQLite. Run `musterbook move-to-postgresql`, or unset DATABASE_URL."
    else:
        reason = f"the data is in {marked}. Check DATABASE_URL. {advise_restore()}"
    raise StorageError(f"{reason}\nTo start again with no data, delete {_get_path()}")


def _is_empty() -> bool:
    # SQLite would delete the log of an empty file on opening it, and the log may be all that is left.
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).stat().st_size:
        return True
    return not MigrationRecorder(connection).has_table()


def _name_database() -> str:
    return SQLITE if connection.vendor == "sqlite" else f"the PostgreSQL database {connection.settings_dict['NAME']}"


def _read_marker() -> str:
    return _get_path().read_text("utf-8", "replace").strip() if _get_path().exists() else ""


def _get_path() -> Path:
    return Path(settings.DATA_DIR, MARKER_FILE)
