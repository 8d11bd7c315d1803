"""What the server's main process does while its workers serve: backups, and keeping SQLite's file whole."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from queue import SimpleQueue

from django.conf import settings
from django.db import Error, connection

from characters.models import User
from config.backups import automatic, files

TICK_SECONDS = 2
BACKUP_CHECK_SECONDS = 60 * 60
STOP_SECONDS = 30
"""A server that stops waits so long for its last backup."""

logger = logging.getLogger(__name__)


@contextmanager
def run_upkeep() -> Iterator[SimpleQueue[str]]:
    """Look after the data on a thread while the block runs. The queue gets notes for the host after the first look."""
    notes: SimpleQueue[str] = SimpleQueue()
    stopping = threading.Event()
    thread = threading.Thread(target=_keep_up, args=[stopping, notes], name="upkeep", daemon=True)
    thread.start()
    try:
        yield notes
    finally:
        stopping.set()
        _checkpoint()
        thread.join(STOP_SECONDS)
        # The last connection to close empties SQLite's log and deletes it.
        connection.close()


def _keep_up(stopping: threading.Event, notes: SimpleQueue[str]) -> None:
    files.delete_abandoned_drafts(settings.DATA_DIR)
    files.delete_abandoned_drafts(settings.BACKUPS_DIR)
    checked_at = time.time()
    _back_up(stopping=False)
    with suppress(Error), closing(connection):
        notes.put(_write_notes())
    while not stopping.wait(TICK_SECONDS):
        # Only the wall clock goes on while a laptop sleeps. It may also be set back.
        if abs(time.time() - checked_at) >= BACKUP_CHECK_SECONDS:
            checked_at = time.time()
            _back_up(stopping=False)
        _checkpoint()
    _back_up(stopping=True)


def _write_notes() -> str:
    """Say how the backups stand, and how the host gets in if nobody can."""
    notes = automatic.describe_backups()
    if not settings.SIGN_UP_IS_OPEN and not User.objects.filter(is_superuser=True, is_active=True).exists():
        notes += "\nSign-up is by invitation, and there is no administrator. Run: musterbook admin YOURNAME"
    return notes


def _back_up(*, stopping: bool) -> None:
    try:
        if settings.BACKS_UP_DAILY:
            automatic.keep_backups(stopping=stopping)
    except Exception:
        logger.exception("The automatic backup failed")  # The thread must live to try again.
    finally:
        connection.close()


def _checkpoint() -> None:
    """Move new writes from SQLite's log into its file, so that the file is whole however the server ends.

    It waits for nobody and holds up nobody. A write that it cannot move stays safe in the log.
    """
    if connection.vendor == "sqlite":
        with suppress(Error), connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")
