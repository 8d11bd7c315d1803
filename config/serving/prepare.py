"""Bring the database and the static files up to date before any request is served."""

import hashlib
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from django.db import DatabaseError, connections

from config.boot import start_with_database
from config.data import refuse_folder
from config.storage.locks import folder_lock

# No page loads these, and compressing django-htmx's other builds would take most of the first start.
UNUSED_STATIC_FILES = [".*", "*.md", "htm*x-4*.js", "htmx-2.js", "hx-*.js"]


def prepare() -> None:
    start_with_database("config.serving.settings")
    try:
        call_command("clearsessions")
        with folder_lock("collecting"):
            _collect_static_files()
    except (DatabaseError, OSError) as error:
        refuse_folder(settings.DATA_DIR, error)
    finally:
        connections.close_all()


def _collect_static_files() -> None:
    """Compressing takes seconds, so it is done only when a file has changed since the last start."""
    digest = hashlib.sha256()
    for finder in finders.get_finders():
        for path in sorted(storage.path(name) for name, storage in finder.list(UNUSED_STATIC_FILES)):
            digest.update(bytes(Path(path)) + Path(path).read_bytes())
    stamp = Path(str(settings.STATIC_ROOT), f"{digest.hexdigest()}.collected")
    if not stamp.exists():
        call_command("collectstatic", interactive=False, clear=True, ignore_patterns=UNUSED_STATIC_FILES, verbosity=0)
        stamp.touch()
