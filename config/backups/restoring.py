"""Replace the installation's data with a backup's, or with the SQLite database's."""

import shutil
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Literal

from django.apps import apps
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, Error, connection, transaction

from characters.models import BackupMark, BackupStatus
from config.backups import files, revocations, rows, saving
from config.backups.revocations import Admissions
from config.data_folder import DATABASE_FILE, KEY_FILE, read_secret_key
from config.database import marker, postgresql, schema
from config.database.errors import STORAGE_ERRORS, StorageError, find_backup_time, is_damage, list_backups
from config.database.locks import MIGRATING, SERVING, lock_data_folder, lock_database

# These have rows once a server has started on a database, before anybody has signed up.
START_TABLES = {
    *("auth_permission", "cache", "django_content_type", "django_migrations", "django_session", "secret_key"),
    BackupMark._meta.db_table,
    BackupStatus._meta.db_table,
}


Revoking = Literal["since", "nothing", "all"]
"""What a restore revokes of the links, tokens and rights in the backup."""


@dataclass
class RestoreJob:
    """One restore, and what came of it."""

    backup: Path
    revoking: Revoking
    kept: Path
    """What was replaced is saved here, if there was anything."""
    is_certain: bool = False
    """The replaced database could tell what has been revoked since."""
    witness: Path | None = None
    """If it could not, this later backup told what had been revoked by its time."""
    revoked: Counter[str] = field(default_factory=Counter)


def restore_backup(backup: Path, revoking: Revoking) -> RestoreJob:
    """Replace all data with the backup's."""
    marker.refuse_stale_database()
    with lock_database(SERVING, wait=False), ExitStack() as stack:
        try:
            draft = stack.enter_context(_copy_and_check(backup))
        except STORAGE_ERRORS as error:
            if is_damage(error):
                raise StorageError(f"{error}. Try an older backup") from None
            raise
        job = RestoreJob(backup, revoking, files.name_backup(files.make_backups_folder(), "before-restore"))
        if connection.vendor == "sqlite":
            _replace_sqlite(draft, job)
        else:
            _replace_postgresql(draft, job)
        marker.mark_database_in_use()
    return job


def copy_to_postgresql() -> int:
    """Copy the SQLite database, which stays as it is, into an empty PostgreSQL one. Return the number of rows."""
    if connection.vendor != "postgresql":
        raise StorageError("set DATABASE_URL to the PostgreSQL database to move to")
    with lock_data_folder(SERVING, wait=False), lock_database(SERVING, wait=False):
        schema.refuse_foreign_database(connection)
        if used := _list_tables_in_use():
            raise StorageError(f"the PostgreSQL database is not empty ({used[0]} has rows)")
        with _copy_and_check(settings.DATA_DIR / DATABASE_FILE) as draft, files.open_sqlite(draft) as source:
            schema.upgrade_database()
            # Sessions are signed with the key, so with it nobody has to sign in again.
            key = read_secret_key(settings.DATA_DIR / KEY_FILE)
            postgresql.store_secret_key(connection.settings_dict, key, replace=True)
            count = rows.replace_rows(apps, source, connection)
        marker.mark_database_in_use()
    return count


@contextmanager
def _copy_and_check(path: Path) -> Iterator[Path]:
    """Make a copy of the file, check that it is a sound Musterbook database, and migrate it to this version."""
    if not path.is_file():
        raise StorageError(f"there is no file {path}")
    with files.make_draft(settings.DATA_DIR) as draft:
        files.copy_sqlite(path, draft)
        with files.open_sqlite(draft) as copy:
            if schema.FIRST_MIGRATION not in schema.list_applied_migrations(copy):
                raise StorageError(f"{path} is not a Musterbook database")
            schema.refuse_newer_database(copy)
            schema.migrate_copy(copy)
            BackupStatus.objects.using(copy.alias).all().delete()  # It tells of the backup before this one.
        yield draft


def _replace_sqlite(draft: Path, job: RestoreJob) -> None:
    kept = job.kept
    live = Path(connection.settings_dict["NAME"])
    with lock_data_folder(MIGRATING):
        if not (live.stat().st_size and _try_to_save(live, kept)):
            # Damage is the usual reason to restore. The bytes are kept for whoever tries to mend them.
            for ending in ("", "-wal"):
                if (damaged := Path(f"{live}{ending}")).exists() and damaged.stat().st_size:
                    with files.make_draft(kept.parent) as raw:
                        shutil.copyfile(damaged, raw)
                        files.put_in_place(raw, Path(f"{kept}{ending}"))
        _revoke_again(draft, _read_file(live, "mode=ro"), job)
        # SQLite would replay the old database's log into the new one.
        for ending in ("-wal", "-shm"):
            Path(f"{live}{ending}").unlink(missing_ok=True)
        files.put_in_place(draft, live)


def _try_to_save(live: Path, path: Path) -> bool:
    """Back up the database that is to be replaced. Only the copy is marked, as the original may be damaged."""
    try:
        with files.make_draft(path.parent) as draft:
            files.copy_sqlite(live, draft)
            with files.open_sqlite(draft) as copy:
                saving.add_mark(copy)
            files.put_in_place(draft, path)
    except (StorageError, sqlite3.DatabaseError):
        return False
    return True


def _replace_postgresql(draft: Path, job: RestoreJob) -> None:
    schema.refuse_foreign_database(connection)
    try:
        schema.refuse_newer_database(connection)
    except StorageError:
        raise StorageError("DATABASE_URL names a newer version's database. Restore into an empty one") from None
    schema.upgrade_database()
    tables = ", ".join(connection.ops.quote_name(model._meta.db_table) for model in rows.list_stored_models(apps))
    with transaction.atomic(), connection.cursor() as cursor:
        # A server loses its lock when PostgreSQL restarts. Even then no write falls between keeping and replacing.
        cursor.execute(f"LOCK TABLE {tables} IN EXCLUSIVE MODE")
        if _list_tables_in_use():
            saving.add_mark(connection)
            saving.save_postgresql(job.kept)
        _revoke_again(draft, revocations.read_admissions(connection), job)
        with files.open_sqlite(draft) as source:
            rows.replace_rows(apps, source, connection)


def _revoke_again(draft: Path, present: Admissions | None, job: RestoreJob) -> None:
    """Revoke in the draft what has been revoked since. If the database cannot tell, a later backup may."""
    if job.revoking == "nothing":
        return
    with files.open_sqlite(draft, DEFAULT_DB_ALIAS) as database:
        backed_up = revocations.read_admissions(database)
        for path, later in chain([(None, present)], _read_later_backups(job.backup)):
            if later and later.continues(backed_up):
                job.is_certain = path is None
                job.witness = path
                job.revoked += revocations.keep_revoked(later)
                break
        if job.revoking == "all":
            job.revoked += revocations.revoke_all()


def _read_later_backups(backup: Path) -> Iterator[tuple[Path, Admissions | None]]:
    for path in list_backups():
        if path.name != backup.name and find_backup_time(path) > find_backup_time(backup):
            yield path, _read_file(path, "immutable=1")


def _read_file(path: Path, option: str) -> Admissions | None:
    with suppress(Error), files.open_sqlite(files.make_sqlite_uri(path, option)) as database:
        return revocations.read_admissions(database)
    return None


def _list_tables_in_use() -> list[str]:
    tables = sorted(set(connection.introspection.table_names()) - START_TABLES)
    with connection.cursor() as cursor:
        quote = connection.ops.quote_name
        return [table for table in tables if cursor.execute(f"SELECT 1 FROM {quote(table)} LIMIT 1").fetchone()]
