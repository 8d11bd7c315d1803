"""What the server's main process does while its workers serve: clearing up, backups and SQLite's checkpoints."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from queue import SimpleQueue

from django.conf import settings
from django.core.management import call_command
from django.db import Error, connection

from characters.models import User
from characters.services.idempotency import delete_expired_receipts
from characters.services.kept_input import delete_expired_input
from characters.services.staging import delete_abandoned_imports
from config.backups import automatic, files

TICK_SECONDS = 2
CHORES_SECONDS = 60 * 60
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
    _do_chores()
    with suppress(Error), closing(connection):
        notes.put(_write_notes())
    while not stopping.wait(TICK_SECONDS):
        # Only the wall clock goes on while a laptop sleeps. It may also be set back.
        if abs(time.time() - checked_at) >= CHORES_SECONDS:
            checked_at = time.time()
            _do_chores()
        _checkpoint()
    _run_chore(lambda: automatic.keep_backups(stopping=True), "The last backup failed")


def _do_chores() -> None:
    _run_chore(_delete_expired_rows, "Expired rows could not be deleted")
    _run_chore(automatic.keep_backups, "The automatic backup failed")


def _delete_expired_rows() -> None:
    # Pages and backups report a database that takes no writes.
    with suppress(Error):
        call_command("clearsessions")
        delete_expired_receipts()
        delete_expired_input()
        delete_abandoned_imports()


def _write_notes() -> str:
    """Say how the backups stand, and how the host gets in if nobody can."""
    notes = automatic.describe_backups()
    if not settings.SIGN_UP_IS_OPEN and not User.objects.filter(is_superuser=True, is_active=True).exists():
        notes += "\nSign-up is by invitation, and there is no administrator. Run: musterbook admin YOURNAME"
    return notes


def _run_chore(chore: Callable[[], None], failure: str) -> None:
    try:
        chore()
    except Exception:
        logger.exception(failure)  # The thread must live to try again.
    finally:
        connection.close()


def _checkpoint() -> None:
    """Move new writes from SQLite's log into its file, so that the file is whole however the server ends.

    It waits for nobody and holds up nobody. A write that it cannot move stays safe in the log.
    """
    if connection.vendor == "sqlite":
        with suppress(Error), connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")
