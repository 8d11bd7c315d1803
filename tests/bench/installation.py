"""A throwaway installation, with the settings of `musterbook serve`. Import what needs Django only after `install`."""

import os
import pkgutil
import platform
import sqlite3
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from tests import postgresql

DATABASES = ("SQLite", "PostgreSQL")
NO_RATES = {"MUSTERBOOK_RATES": "off"}


def install(folder, database_url=""):
    # The shell may be set up for a real installation, which must never be touched.
    for name in [name for name in os.environ if name.startswith(("MUSTERBOOK_", "EMAIL_URL", "DATABASE_URL"))]:
        del os.environ[name]
    os.environ.update(MUSTERBOOK_DATA=str(folder), DATABASE_URL=database_url)
    from django.conf import settings

    from config.server.prepare import prepare_installation

    prepare_installation()
    # In this process each use is still counted, at its usual cost, and none is refused.
    settings.RATES = {action: (10**9, seconds) for action, (_, seconds) in settings.RATES.items()}


def start_postgresql():
    """Call it before threads that use `apart`, so that they share one."""
    postgresql.url("postgres")


def apart(database, function, *arguments):
    """Calls "module:function" in a new process with a new installation, since Django has one database for life."""
    with TemporaryDirectory(prefix="musterbook-bench-") as folder:
        url = postgresql.database_for(Path(folder)) if database == "PostgreSQL" else ""
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            return pool.submit(_installed, folder, url, function, arguments).result()


def _installed(folder, url, function, arguments):
    install(folder, url)
    return pkgutil.resolve_name(function)(*arguments)


def machine():
    described = Path("/proc/cpuinfo").read_text().splitlines()
    processor = next((line.partition(": ")[2] for line in described if line.startswith("model name")), "")
    return (
        f"{len(os.sched_getaffinity(0))} cores of {processor or platform.machine()}, load {os.getloadavg()[0]:.1f}; "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    )
