"""Settings for pytest and mypy. pytest-django loads them before any conftest.py, so the data folder is moved here."""

import atexit
import os
import shutil
import tempfile

os.environ["MUSTERBOOK_DATA"] = tempfile.mkdtemp(prefix="musterbook-tests-")
os.environ.pop("MUSTERBOOK_DEBUG", None)
atexit.register(shutil.rmtree, os.environ["MUSTERBOOK_DATA"], ignore_errors=True)

from config.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
