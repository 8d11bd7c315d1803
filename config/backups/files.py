"""Writing backup files safely. A backup is one SQLite file, whichever database it came from."""

import filecmp
import os
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from urllib.parse import quote

from django.conf import settings
from django.db import connections
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.utils import ConnectionHandler
from filelock import FileLock

from config.database.errors import DamagedError, StorageError, is_damage

DRAFT_PREFIX = ".unfinished-"
DRAFT_FILE = "draft.sqlite3"
DRAFT_LOCK = "draft.lock"


def make_backups_folder() -> Path:
    """Return the first folder for backups. One that the host named is not made, as its disk may be unplugged."""
    folder: Path = settings.BACKUPS_DIR
    if folder.parent == settings.DATA_DIR:
        folder.mkdir(mode=0o700, exist_ok=True)
    return require_folder(folder)


def require_folder(folder: Path) -> Path:
    if not folder.is_dir():
        raise StorageError(f"there is no folder {folder}. Make it, or plug its disk in")
    return folder


def name_backup(folder: Path, name: str) -> Path:
    return folder / f"{name}-{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}.sqlite3"


@contextmanager
def make_draft(folder: Path) -> Iterator[Path]:
    """Make an empty private file, and delete it afterwards with whatever SQLite put beside it."""
    delete_abandoned_drafts(folder)
    with TemporaryDirectory(prefix=DRAFT_PREFIX, dir=folder) as inside, FileLock(Path(inside, DRAFT_LOCK)):
        path = Path(inside, DRAFT_FILE)
        path.touch(mode=0o600)
        yield path


def delete_abandoned_drafts(folder: Path) -> None:
    """Delete the drafts of processes that were killed. A draft that is still being written is locked."""
    with suppress(OSError):
        for draft in list(folder.glob(f"{DRAFT_PREFIX}*/{DRAFT_FILE}")):
            with suppress(OSError):  # A lock that is taken raises one too.
                with FileLock(draft.with_name(DRAFT_LOCK), blocking=False):
                    pass
                shutil.rmtree(draft.parent)


def put_in_place(draft: Path, path: Path) -> None:
    """Rename a finished draft, so that the name never stands for half a file, even after a power cut."""
    with draft.open("r+b") as file:
        _sync(file.fileno())
    draft.replace(path)
    # Windows cannot sync a folder, and nor can some network disks.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            _sync(folder)
        finally:
            os.close(folder)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        # There, fsync leaves the data in the drive's cache. Network disks refuse the full sync.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def make_sqlite_uri(path: PurePath, option: str) -> str:
    """Return the address by which SQLite opens a file. `as_uri` would give a UNC path a host, which it refuses."""
    return f"file:{quote(os.fsencode(path), safe='')}?{option}"


def copy_sqlite(source: Path, draft: Path) -> None:
    """Copy a SQLite database as of one instant, while others write to it, and check the copy."""
    with (
        closing(sqlite3.connect(make_sqlite_uri(source, "mode=ro"), uri=True, timeout=20)) as original,
        closing(sqlite3.connect(draft)) as copy,
    ):
        original.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")
    if damage := find_damage(draft):
        raise DamagedError(f"the database is damaged ({damage})")


def copy_backup(backup: Path, path: Path) -> None:
    """Copy a finished backup byte for byte, as SQLite's locks may not work on the other disk, and check the copy."""
    with make_draft(path.parent) as draft:
        shutil.copyfile(backup, draft)
        if damage := find_damage(draft):
            raise StorageError(f"the copy of {backup} is damaged ({damage})")
        if not filecmp.cmp(backup, draft, shallow=False):
            raise StorageError(f"the copy of {backup} differs from it")
        with suppress(OSError):  # Some disks cannot set a file's time.
            os.utime(draft, ns=(backup.stat().st_atime_ns, backup.stat().st_mtime_ns))
        put_in_place(draft, path)


def find_damage(path: Path) -> str:
    """Read all of a file that nobody is writing to, and return the first thing that is wrong with it, if any is."""
    try:
        with closing(sqlite3.connect(make_sqlite_uri(path, "immutable=1"), uri=True)) as database:
            [verdict] = database.execute("PRAGMA integrity_check(1)").fetchone()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return str(error)
    return "" if verdict == "ok" else " ".join(verdict.split())


@contextmanager
def open_sqlite(name: Path | str, alias: str = "") -> Iterator[DatabaseWrapper]:
    """Let Django work on a file. `put_in_place` syncs a draft once, so SQLite need not after each statement.

    Under the alias "default" the file stands in for the installation's database, on this thread only.
    """
    alias = alias or str(name)
    options = {"init_command": "PRAGMA synchronous = OFF"}
    handler = ConnectionHandler({"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": name, "OPTIONS": options}})
    displaced = connections[alias] if alias in connections.settings else None
    connections[alias] = database = DatabaseWrapper(handler.settings["default"], alias)
    try:
        yield database
    finally:
        database.close()
        if displaced:
            connections[alias] = displaced
        else:
            del connections[alias]
