"""Locks among the processes of one installation. Each ends with its process, however that ends."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from django.conf import settings
from django.db import connection
from filelock import ReadWriteLock, Timeout

SERVING = "serving"  # All web workers share this lock, and whatever replaces the database holds it alone.
MIGRATING = "migrating"
BACKING_UP = "backing-up"


def lock_database(name: str, *, shared: bool = False, wait: bool = True) -> AbstractContextManager[None]:
    """Hold a lock among all who use the database. Raise `Timeout` if it is taken and `wait` is false."""
    lock = _lock_postgresql if connection.vendor == "postgresql" else lock_data_folder
    return lock(name, shared=shared, wait=wait)


def lock_data_folder(name: str, *, shared: bool = False, wait: bool = True) -> AbstractContextManager[None]:
    lock = ReadWriteLock(settings.DATA_DIR / f"{name}.lock", blocking=wait, is_singleton=False)
    return lock.read_lock() if shared else lock.write_lock()


@contextmanager
def _lock_postgresql(name: str, *, shared: bool, wait: bool) -> Iterator[None]:
    from config.database import postgresql

    function = f"pg_{'' if wait else 'try_'}advisory_lock{'_shared' if shared else ''}"
    # Django closes and reopens its own connections as it likes, which would drop the lock.
    with connection.wrap_database_errors, postgresql.connect(connection.settings_dict) as own:
        if own.execute(f"SELECT {function}(%s)", [postgresql.hash_lock_name(name)]).fetchone() == (False,):
            raise Timeout(name)
        yield
