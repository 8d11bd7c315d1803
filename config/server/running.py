"""Run granian, and tell the user where to find it."""

import atexit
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
from contextlib import closing, suppress
from typing import Any

import segno
from django.conf import settings
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from config.database.errors import describe_database

LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def require_free_port(host: str, port: int) -> None:
    # granian's workers share their port, and would silently share it with another granian too.
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL:
            raise SystemExit(f"Cannot listen on {host}: it is not an address of this machine.") from None
        reason = "another program is using it" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
        raise SystemExit(f"Cannot listen on port {port}: {reason}. Choose another with --port.") from None


def run_server(host: str, port: int, *, workers: int, lan: bool) -> None:
    server = Granian(
        "config.asgi:application",
        address=host,
        port=port,
        interface=Interfaces.ASGINL,  # Django has no lifespan events.
        http=HTTPModes.http1,
        websockets=False,
        workers=workers,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
        log_dictconfig=settings.LOGGING | {"loggers": {"_granian": {"handlers": []}}},
    )
    if sys.platform != "win32":
        # granian takes a hang-up as an order to reload, and so would outlive its terminal.
        hang_up = signal.getsignal(signal.SIGHUP)
        server.on_startup(lambda: signal.signal(signal.SIGHUP, hang_up))
    server.on_startup(threading.Thread(target=_announce, args=[host, port, lan], daemon=True).start)
    server.serve(target_loader=_load_worker, wrap_loader=False)


def _load_worker() -> Callable[..., Any]:
    if sys.platform != "win32":
        # Ctrl-C reaches the workers too, just as the parent sends them SIGTERM. Two signals at once may both go to
        # a background thread, and then granian's main thread sleeps through them. So the parent alone stops a worker.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    # granian's last thread prints a Rust panic if Python ends before it does, so it is given a moment.
    atexit.register(time.sleep, 0.1)
    from config.asgi import application

    return application


def _stop_with_parent() -> None:
    """Stop this worker when its parent dies, or it would hold the port for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)


def _announce(listening_on: str, port: int, lan: bool) -> None:
    host = LOOPBACK.get(listening_on, listening_on)
    _wait_for_an_answer(host, port)
    print(f"Musterbook is running at http://{f'[{host}]' if ':' in host else host}:{port}/", flush=True)
    if lan:
        print(f"Phones on this network can open {settings.PUBLIC_URL}/ or scan this:")
        segno.make_qr(f"{settings.PUBLIC_URL}/").terminal(compact=True)
        print("The connection is not encrypted, so use it only on a network that you trust.")
    elif settings.PUBLIC_URL:
        print(f"Its public address is {settings.PUBLIC_URL}/")
    elif listening_on not in LOOPBACK.values():
        print("It answers only to the name localhost. Set MUSTERBOOK_URL to the address that people will use.")
    print(f"Its data is in {describe_database()}. Press Ctrl-C to stop.", flush=True)
    # Asking in a child keeps WeasyPrint out of this process, which serves nothing.
    asked = subprocess.run([sys.executable, "-P", "-m", "characters.sheets.pango"], capture_output=True, text=True)
    print(asked.stdout, end="", flush=True)


def _wait_for_an_answer(host: str, port: int) -> None:
    while True:
        with suppress(OSError, http.client.HTTPException), closing(http.client.HTTPConnection(host, port)) as client:
            client.request("HEAD", "/")
            client.getresponse()
            return
        time.sleep(0.05)
