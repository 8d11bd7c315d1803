"""Locks among the processes of one installation. Each ends with its process, however that ends."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from django.conf import settings
from django.db import connection

SERVING = "serving"
"""Shared by all web workers, and held alone by whatever replaces the database."""
MIGRATING = "migrating"

PATIENCE = 24 * 60 * 60


class Busy(Exception):
    pass


def database_lock(name: str, *, shared: bool = False, wait: bool = True) -> AbstractContextManager[None]:
    lock = _advisory_lock if connection.vendor == "postgresql" else folder_lock
    return lock(name, shared=shared, wait=wait)


@contextmanager
def folder_lock(name: str, *, shared: bool = False, wait: bool = True) -> Iterator[None]:
    """An open transaction on an empty SQLite file is a readers-and-writer lock on every system."""
    path = settings.DATA_DIR / f"{name}.lock"
    with closing(sqlite3.connect(path, timeout=PATIENCE if wait else 0, check_same_thread=False)) as file:
        try:
            file.execute("BEGIN" if shared else "BEGIN EXCLUSIVE")
            file.execute("SELECT * FROM sqlite_master").fetchall()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise Busy from None
            raise
        yield


@contextmanager
def _advisory_lock(name: str, *, shared: bool, wait: bool) -> Iterator[None]:
    from config.storage import postgresql

    function = f"pg_{'' if wait else 'try_'}advisory_lock{'_shared' if shared else ''}"
    # Django closes and reopens its own connections as it likes, which would drop the lock.
    with connection.wrap_database_errors, postgresql.connect(connection.settings_dict) as own:
        if own.execute(f"SELECT {function}(%s)", [postgresql.lock_number(name)]).fetchone() == (False,):
            raise Busy
        yield
