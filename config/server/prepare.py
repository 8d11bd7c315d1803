"""Bring the database and the static files up to date before any request is served."""

import hashlib
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from django.db import connections

from config.database.changes import install_triggers
from config.database.errors import exit_on_failure
from config.database.locks import lock_data_folder
from config.startup import start_with_database

# No page loads these, and compressing the libraries' other builds would take most of the first start.
UNUSED_STATIC_FILES = [".*", "*.md", "redoc*", "swagger*.js.map"]


def prepare_installation() -> None:
    start_with_database("config.server.settings")
    with exit_on_failure(f"Cannot use the data folder {settings.DATA_DIR}"), lock_data_folder("collecting"):
        install_triggers()
        _collect_static_files()
    connections.close_all()


def _collect_static_files() -> None:
    """Collect and compress the static files. That takes seconds, so it is done only when one has changed."""
    digest = hashlib.sha256()
    for finder in finders.get_finders():
        for path in sorted(storage.path(name) for name, storage in finder.list(UNUSED_STATIC_FILES)):
            digest.update(bytes(Path(path)) + Path(path).read_bytes())
    stamp = Path(str(settings.STATIC_ROOT), f"{digest.hexdigest()}.collected")
    if not stamp.exists():
        call_command("collectstatic", interactive=False, clear=True, ignore_patterns=UNUSED_STATIC_FILES, verbosity=0)
        stamp.touch()
