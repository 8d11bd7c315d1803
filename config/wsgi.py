import os
from contextlib import ExitStack

from django.core.wsgi import get_wsgi_application

from config.serving.garbage import settle
from config.storage.locks import SERVING, database_lock

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
application = get_wsgi_application()
settle()

# Held for the life of the process, under any WSGI server, so that nothing replaces the database beneath it.
_held = ExitStack()
_held.enter_context(database_lock(SERVING, shared=True))
