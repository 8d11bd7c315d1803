"""What happens when the disk is full, or the database is busy or read-only: writes say so, and reads go on."""

import errno
import logging
import shutil
import sqlite3
import time
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

from django.conf import settings
from django.contrib.messages import get_messages
from django.contrib.sessions import middleware as sessions
from django.core.cache.backends import db
from django.db import DatabaseError, connection, transaction
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from characters.common.http import API_ROOT, is_htmx

LOCK_WAIT_MS = 20_000
BOOKKEEPING_WAIT_MS = 250
LEAST_FREE_BYTES = 1_000_000

Result = TypeVar("Result")

logger = logging.getLogger(__name__)


class StorageFault(NamedTuple):
    """The answer to a write that the disk or the database would not take."""

    status: int
    message: str
    headers: dict[str, str]


FULL = StorageFault(507, "The server's disk is full, so that was not saved. Tell whoever runs this server.", {})
READ_ONLY = StorageFault(503, "The database is read-only, so that was not saved. Tell whoever runs this server.", {})
BUSY = StorageFault(503, "The database is busy, so that was not saved. Try again in a moment.", {"Retry-After": "5"})
DAMAGED = StorageFault(
    503, "The database is damaged. Whoever runs this server can go back to a backup with “musterbook restore”.", {}
)
FAULTS: dict[tuple[str, object], StorageFault] = {
    ("errno", errno.ENOSPC): FULL,
    ("errno", errno.EDQUOT): FULL,
    ("sqlite_errorcode", sqlite3.SQLITE_FULL): FULL,
    ("sqlite_errorcode", sqlite3.SQLITE_IOERR_SHMSIZE): FULL,
    ("sqlite_errorcode", sqlite3.SQLITE_READONLY): READ_ONLY,
    ("sqlite_errorcode", sqlite3.SQLITE_BUSY): BUSY,
    ("sqlite_errorcode", sqlite3.SQLITE_BUSY_RECOVERY): BUSY,
    ("sqlite_errorcode", sqlite3.SQLITE_BUSY_SNAPSHOT): BUSY,
    ("sqlite_errorcode", sqlite3.SQLITE_CORRUPT): DAMAGED,
    ("sqlite_errorcode", sqlite3.SQLITE_NOTADB): DAMAGED,
    ("sqlstate", "53100"): FULL,
    ("sqlstate", "25006"): READ_ONLY,
    ("sqlstate", "55P03"): BUSY,  # The wait for a lock timed out.
    ("sqlstate", "40P01"): BUSY,  # PostgreSQL ended a deadlock.
}
"""The faults, by the attribute and the code with which the system, SQLite or PostgreSQL reports each."""

_last_seen: dict[str, float] = {}


def find_fault(error: BaseException | None) -> StorageFault | None:
    """Return the storage fault that caused an error, if one did, and log it."""
    if error is None:
        return None
    fault = next((fault for (name, code), fault in FAULTS.items() if getattr(error, name, None) == code), None)
    if fault:
        logger.warning("%s: %s", "Restore a backup" if fault is DAMAGED else "A write failed", error)
        _last_seen[fault.message] = time.monotonic()
    fault = fault or find_fault(error.__cause__ or error.__context__)
    if fault:
        # A failed BEGIN leaves its cursor in these frames. If the garbage collector freed it on the thread that holds
        # SQLite's lock, that thread would wait for the cursor's connection, which may be waiting for the lock.
        traceback.clear_frames(error.__traceback__)
    return fault


def is_disk_full() -> bool:
    """Tell whether the data folder has no room, or a write found none in the last minute.

    Only a failed write reveals the state of a quota, or of PostgreSQL's disk.
    """
    if FULL.message in _last_seen and time.monotonic() - _last_seen[FULL.message] < 60:
        return True
    return shutil.disk_usage(settings.DATA_DIR).free < LEAST_FREE_BYTES


@receiver(connection_created)
def _limit_lock_wait(connection: Any, **kwargs: Any) -> None:
    """Make PostgreSQL give up on a lock when SQLite would. By default it waits for ever."""
    if connection.vendor == "postgresql":
        connection.connection.execute(f"SET lock_timeout = {LOCK_WAIT_MS}")


def try_write(write: Callable[[], Result]) -> Result | None:
    """Run bookkeeping in a transaction. Return None if a storage fault stops it, or a lock would hold it up."""
    setting = "PRAGMA busy_timeout" if connection.vendor == "sqlite" else "SET lock_timeout"
    with connection.cursor() as cursor:
        cursor.execute(f"{setting} = {BOOKKEEPING_WAIT_MS}")
        try:
            with transaction.atomic():
                return write()
        except Exception as error:
            if find_fault(error):
                return None
            raise
        finally:
            cursor.execute(f"{setting} = {LOCK_WAIT_MS}")


def answer_fault(request: HttpRequest, error: Exception) -> HttpResponse | None:
    """Answer a storage fault with a page, or with its message alone for a script. Return None for other errors."""
    fault = find_fault(error)
    if fault is None:
        return None
    if is_htmx(request) or request.path.startswith(f"/{API_ROOT}"):
        return HttpResponse(fault.message, "text/plain; charset=utf-8", fault.status, headers=fault.headers)
    page = render_to_string("not_saved.html", {"message": fault.message, "is_damaged": fault is DAMAGED})
    return HttpResponse(page, status=fault.status, headers=fault.headers)


class StorageFaultMiddleware(MiddlewareMixin):
    """Answers a view's storage fault with its reason, where Django would answer 500."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return answer_fault(request, error)


class SessionMiddleware(sessions.SessionMiddleware):
    """Saves the session after the view, where `StorageFaultMiddleware` sees no error."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        save = partial(super().process_response, request, response)
        # Messages pass through the session, and are not worth a failed page. A link's redirect does need its session.
        has_new_message = getattr(get_messages(request), "added_new", False)
        if request.session.modified and request.method == "GET" and (response.status_code == 200 or has_new_message):
            return try_write(save) or response
        try:
            return save()
        except Exception as error:
            if answer := answer_fault(request, error):
                return answer
            raise


class DatabaseCache(db.DatabaseCache):
    """Raises storage faults. Django's own hides them, and allauth would then say that a rate is used up."""

    def add(self, *args: Any, **kwargs: Any) -> bool:
        with connection.execute_wrapper(_raise_fault), transaction.atomic():
            return super().add(*args, **kwargs)

    def set(self, *args: Any, **kwargs: Any) -> None:
        with connection.execute_wrapper(_raise_fault), transaction.atomic():
            super().set(*args, **kwargs)


def _raise_fault(execute: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return execute(*arguments)
    except DatabaseError as error:
        if find_fault(error):
            raise OSError("The cache could not be written.") from error
        raise
