"""The application that each web worker runs."""

from contextlib import ExitStack

from config.database.locks import SERVING, lock_database
from config.server.handler import RequestHandler
from config.startup import start_django, tune_gc

start_django("config.server.settings")
application = RequestHandler()
tune_gc()

# The lock is held for the life of the process, so that nothing replaces the database beneath it.
_held = ExitStack()
_held.enter_context(lock_database(SERVING, shared=True))
