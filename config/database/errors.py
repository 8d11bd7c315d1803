"""Telling the user of a command why the database let it down."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.db import Error, connection
from filelock import Timeout


class StorageError(Exception):
    """A file or database cannot be used. The message says why."""


class DamagedError(StorageError):
    """A SQLite database has lost some or all of its content."""


STORAGE_ERRORS = (StorageError, Error, sqlite3.Error, OSError)


@contextmanager
def exit_on_failure(heading: str) -> Iterator[None]:
    """End the program with the reason if the disk or the database fails."""
    try:
        yield
    except Timeout:
        raise SystemExit(f"{heading}: Musterbook is running. Stop every server, then try again.") from None
    except STORAGE_ERRORS as error:
        raise SystemExit(f"{heading}: {explain_failure(error)}") from None


def explain_failure(error: Exception) -> str:
    """Word the end of a sentence about a failure, and say what to do if the database is damaged."""
    if _read_sqlite_code(error) == sqlite3.SQLITE_IOERR_SHMSIZE:  # SQLite says only "disk I/O error".
        return "its disk is full, and the database needs a little room to open."
    reason = f"{str(error).strip().rstrip('.?')}."
    return f"{reason} {advise_restore()}" if is_damage(error) else reason


def is_damage(error: Exception) -> bool:
    code = _read_sqlite_code(error) & 0xFF  # The higher bits only add detail.
    return isinstance(error, DamagedError) or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _read_sqlite_code(error: Exception) -> int:
    return getattr(error.__cause__ or error, "sqlite_errorcode", 0)


def advise_restore() -> str:
    advice = "To go back to a backup, stop the server and run `musterbook restore FILE`."
    # What a restore replaced may itself be damaged.
    backups = [path for path in list_backups() if not path.name.startswith("before-restore")]
    return f"{advice} The newest is {backups[0]}" if backups else advice


def list_backups() -> list[Path]:
    """Return the backups in both folders, the newest first. Those that a wrong clock dated ahead come last."""
    found: dict[Path, datetime] = {}
    for folder in filter(None, (settings.BACKUPS_DIR, settings.SECOND_BACKUPS_DIR)):
        with suppress(OSError):
            found |= {path: find_backup_time(path) for path in folder.glob("*.sqlite3")}
    now = datetime.now(UTC)
    return sorted(found, key=lambda path: (found[path] <= now, found[path]), reverse=True)


def find_backup_time(path: Path) -> datetime:
    """Return when a backup was made. Its name is asked first, because copying a folder gives its files new times."""
    if named := re.search(r"(\d{4}-\d\d-\d\d)(?:-(\d{6}))?(?:-(\d{6})\b)?", path.name):
        with suppress(ValueError):
            return datetime.fromisoformat(f"{named[1]}T{named[2] or '000000'}.{named[3] or 0}Z")
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def describe_database() -> str:
    """Say where the data is, in words that fit into a message."""
    if connection.vendor == "sqlite":
        return f"the data folder {settings.DATA_DIR}"
    return f"the PostgreSQL database {connection.settings_dict['NAME']}"
