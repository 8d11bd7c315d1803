"""Run granian, and tell the user where to find it."""

import errno
import http.client
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

from django.conf import settings
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

HOST = "127.0.0.1"
# A PDF keeps a thread busy for a while, and pages go on being served by the others.
WORKERS = 2
THREADS = 4


def require_free_port(port: int) -> None:
    # granian's workers share their port, and would silently share it with another granian too.
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        reason = "another program is using it" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
        raise SystemExit(f"Cannot listen on port {port}: {reason}. Choose another with --port.") from None


def serve(port: int) -> None:
    server = Granian(
        "config.wsgi:application",
        address=HOST,
        port=port,
        interface=Interfaces.WSGI,
        workers=WORKERS,
        blocking_threads=THREADS,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
        log_dictconfig=settings.LOGGING | {"loggers": {"_granian": {"handlers": []}}},
    )
    if sys.platform != "win32":
        # granian takes a hang-up as an order to reload, and so would outlive its terminal.
        hang_up = signal.getsignal(signal.SIGHUP)
        server.on_startup(lambda: signal.signal(signal.SIGHUP, hang_up))
    server.on_startup(threading.Thread(target=_announce, args=[port], daemon=True).start)
    server.serve(target_loader=_load_worker, wrap_loader=False)


def _load_worker() -> Callable[..., Any]:
    if sys.platform != "win32":
        # Ctrl-C reaches the workers too, just as the parent sends them SIGTERM. Two signals at once may both go to
        # a background thread, and then granian's main thread sleeps through them. So the parent alone stops a worker.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    from config.wsgi import application

    return application


def _stop_with_parent() -> None:
    """A worker whose parent was killed would otherwise hold the port for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)


def _announce(port: int) -> None:
    while not _answers(port):
        time.sleep(0.05)
    print(f"Musterbook is running at http://{HOST}:{port}/", flush=True)
    print(f"Its data is in {settings.DATA_DIR}. Press Ctrl-C to stop.", flush=True)
    # Asking in a child keeps WeasyPrint out of this process, which serves nothing.
    asked = subprocess.run([sys.executable, "-P", "-m", "characters.sheets.pango"], capture_output=True, text=True)
    print(asked.stdout, end="", flush=True)


def _answers(port: int) -> bool:
    try:
        with closing(http.client.HTTPConnection(HOST, port)) as connection:
            connection.request("HEAD", "/")
            connection.getresponse()
    except (OSError, http.client.HTTPException):
        return False
    return True
