"""Settings for pytest and mypy. pytest-django loads them before any conftest.py, so the data folder is moved here."""

import atexit
import os
import shutil
import tempfile

from tests import postgresql

# Whatever the shell holds for a real installation must reach neither the tests nor the programs that they start.
for name in list(os.environ):
    if name in ("DATABASE_URL", "EMAIL_URL") or name.startswith("MUSTERBOOK_"):
        del os.environ[name]
os.environ["MUSTERBOOK_DATA"] = tempfile.mkdtemp(prefix="musterbook-tests-")
atexit.register(shutil.rmtree, os.environ["MUSTERBOOK_DATA"], ignore_errors=True)

from config.settings import *  # noqa: E402, F403

if postgresql.is_under_test():
    from config.database.postgresql import parse_database_url

    DATABASES = {"default": parse_database_url(postgresql.url("postgres"))}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
