"""Settings for `musterbook serve`: static files are collected, compressed and named after their content."""

from config.settings import *  # noqa: F403
from config.settings import DATA_DIR, DEBUG

STATIC_ROOT = DATA_DIR / "musterbook-static"
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"},
}
WHITENOISE_USE_FINDERS = DEBUG
WHITENOISE_AUTOREFRESH = DEBUG
