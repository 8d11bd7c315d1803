import os
from contextlib import ExitStack

from django.core.wsgi import get_wsgi_application

from config.database.locks import SERVING, lock_database
from config.startup import tune_gc

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
application = get_wsgi_application()
tune_gc()

# Held for the life of the process, under any WSGI server, so that nothing replaces the database beneath it.
_held = ExitStack()
_held.enter_context(lock_database(SERVING, shared=True))
