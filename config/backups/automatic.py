"""The backups that a server takes by itself."""

import logging
import os
import shutil
import socket
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone
from filelock import Timeout

from characters.models import BackupStatus, User
from config.backups import files, saving, thinning
from config.backups.fingerprint import fingerprint_data
from config.data_folder import DATABASE_FILE
from config.database.errors import STORAGE_ERRORS, StorageError, explain_failure
from config.database.locks import BACKING_UP, SERVING, lock_database

LEAST_GAP = timedelta(hours=1)
"""A server that stops takes a backup unless the last is younger than this."""

logger = logging.getLogger(__name__)


def keep_backups(*, stopping: bool = False) -> None:
    """Take a backup if one is due, and see that both folders have the last one. A fault is recorded, not raised."""
    if not settings.BACKS_UP_DAILY:
        return
    try:
        with lock_database(SERVING, shared=True, wait=False), lock_database(BACKING_UP, wait=False):
            status = BackupStatus.load()
            try:
                _update_backups(status, timezone.now(), stopping)
            except STORAGE_ERRORS as error:
                status.fault = _report(error, settings.BACKUPS_DIR)
            status.checked_at = timezone.now()
            status.save()
    except Timeout:
        pass  # Another server is seeing to it.
    except STORAGE_ERRORS as error:
        _report(error, settings.BACKUPS_DIR)


def _update_backups(status: BackupStatus, now: datetime, stopping: bool) -> None:
    is_here = _find_copy(status.name) is not None
    is_elsewhere = not is_here and _is_another_servers(status)
    is_missing = not is_here and not is_elsewhere
    if (is_missing or _is_time(status, now, stopping)) and User.objects.exists():
        # It is taken first, so a change that slips in before the backup costs one more backup and loses none.
        fingerprint = fingerprint_data()
        if is_missing or fingerprint != status.fingerprint:
            name = thinning.name_automatic_backup(now)
            _supply_folders(status, name, now)
            if written := _find_copy(name):
                logger.info("Backed up the database to %s", written)
                status.name = name
                status.saved_at = now
                status.size = written.stat().st_size
                status.fingerprint = fingerprint
            return
    if is_here:
        _supply_folders(status, status.name, now)


def _is_time(status: BackupStatus, now: datetime, stopping: bool) -> bool:
    """Tell whether the last backup is old enough. The date decides, as a laptop may never be on for 24 hours."""
    if status.saved_at is None or status.saved_at.date() != now.date():
        return True
    return stopping and abs(now - status.saved_at) >= LEAST_GAP


def _is_another_servers(status: BackupStatus) -> bool:
    """Tell whether the last backup went to the folders of another server that shares the database."""
    here = (socket.gethostname(), str(settings.BACKUPS_DIR))
    return connection.vendor == "postgresql" and bool(status.name) and (status.machine, status.folder) != here


def _supply_folders(status: BackupStatus, name: str, now: datetime) -> None:
    """Put the backup of this name into each folder that lacks it. A fault in one does not stop the other."""
    second = settings.SECOND_BACKUPS_DIR
    status.machine = socket.gethostname()
    status.folder = str(settings.BACKUPS_DIR)
    status.second_folder = str(second or "")
    status.fault = _supply_folder(settings.BACKUPS_DIR, name, now)
    status.second_fault = _supply_folder(second, name, now) if second else ""


def _supply_folder(folder: Path, name: str, now: datetime) -> str:
    """Write the backup unless it is there, and only then thin the folder. Return the fault, if there was one."""
    path = folder / name
    try:
        if folder == settings.BACKUPS_DIR:
            files.make_backups_folder()
        files.delete_abandoned_drafts(files.require_folder(folder))
        if not path.exists():
            _require_room(folder)
            if copy := _find_copy(name):
                files.copy_backup(copy, path)
            else:
                saving.back_up(path)
            thinning.thin_backups(path, now)
    except STORAGE_ERRORS as error:
        return _report(error, folder)
    return ""


def _require_room(folder: Path) -> None:
    """Refuse a backup that would leave SQLite's own disk with less room than the database takes."""
    database = settings.DATA_DIR / DATABASE_FILE
    if connection.vendor != "sqlite" or not database.exists():
        return
    live = database.stat()
    if live.st_dev == folder.stat().st_dev and shutil.disk_usage(folder).free < 2 * live.st_size:
        raise StorageError("the disk is nearly full, and the database needs the room that is left")


def _find_copy(name: str) -> Path | None:
    folders = filter(None, (settings.BACKUPS_DIR, settings.SECOND_BACKUPS_DIR))
    # `Path.is_file` would raise for a disk that has been pulled out.
    return next((folder / name for folder in folders if os.path.isfile(folder / name)), None)  # noqa: PTH113


def _report(error: Exception, folder: Path) -> str:
    reason = explain_failure(error)
    logger.error("No backup was written to %s: %s", folder, reason)
    return reason


def describe_backups() -> str:
    """Say how the backups stand, for the message at start."""
    if not settings.BACKS_UP_DAILY:
        return "Automatic backups are off."
    status = BackupStatus.load()
    if status.saved_at is None or not (_find_copy(status.name) or _is_another_servers(status)):
        return f"There is no automatic backup yet. One goes to {settings.BACKUPS_DIR} on each day with changes."
    where = _find_copy(status.name) or f"{status.name} in {status.folder} on {status.machine}"
    return f"The last backup is from {status.saved_at:%Y-%m-%d %H:%M} UTC: {where}"
