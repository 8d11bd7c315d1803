"""Writing backup files safely. A backup is one SQLite file, whichever database it came from."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db import connections
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.utils import ConnectionHandler

from config.database.errors import StorageError


def make_backups_folder() -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def name_backup(folder: Path, name: str) -> Path:
    return folder / f"{name}-{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}.sqlite3"


@contextmanager
def make_draft(folder: Path) -> Iterator[Path]:
    """Make an empty private file, and delete it afterwards with whatever SQLite put beside it."""
    with TemporaryDirectory(prefix=".unfinished-", dir=folder) as inside:
        path = Path(inside, "draft.sqlite3")
        path.touch(mode=0o600)
        yield path


def put_in_place(draft: Path, path: Path) -> None:
    """Rename a finished draft, so that the name never stands for half a file, even after a power cut."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(path)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)


def copy_sqlite(source: Path, draft: Path) -> None:
    """Copy a SQLite database as of one instant, while others write to it, and check the copy."""
    with (
        closing(sqlite3.connect(f"{source.absolute().as_uri()}?mode=ro", uri=True, timeout=20)) as original,
        closing(sqlite3.connect(draft)) as copy,
    ):
        original.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")
        [verdict] = copy.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise StorageError(f"it is damaged ({' '.join(verdict.split())})")


@contextmanager
def open_draft(path: Path) -> Iterator[DatabaseWrapper]:
    """Let Django work on a draft. `put_in_place` syncs it once, so SQLite need not after each statement."""
    alias = str(path)
    options = {"init_command": "PRAGMA synchronous = OFF"}
    handler = ConnectionHandler({"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}})
    connections[alias] = database = DatabaseWrapper(handler.settings["default"], alias)
    try:
        yield database
    finally:
        database.close()
        del connections[alias]
