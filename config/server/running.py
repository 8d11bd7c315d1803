"""Run granian, and tell the user where to find it."""

import asyncio
import atexit
import ctypes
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
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from queue import SimpleQueue
from typing import Any

import segno
from django.conf import settings
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from config.database.errors import describe_database
from config.server.streams import MOST_STREAMS

LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}
OTHER_CONNECTIONS = 512
"""A worker takes so many connections beside its streams of events."""


class InterruptibleEvent(threading.Event):
    """An event whose wait lets Ctrl-C through. On Windows, Python handles no signal until a wait has ended."""

    def wait(self, timeout: float | None = None) -> bool:
        if timeout is not None:
            return super().wait(timeout)
        while not super().wait(0.2):
            pass
        return True


def require_free_port(host: str, port: int) -> None:
    # granian's workers share their port, and would silently share it with another granian too.
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL:
            raise SystemExit(f"Cannot listen on {host}: it is not an address of this machine.") from None
        reason = "another program is using it" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
        raise SystemExit(f"Cannot listen on port {port}: {reason}. Choose another with --port.") from None


def run_server(host: str, port: int, *, workers: int, lan: bool, open_browser: bool) -> None:
    from config.server.upkeep import run_upkeep  # Models need Django to be set up.

    server = Granian(
        "config.asgi:application",
        address=host,
        port=port,
        interface=Interfaces.ASGINL,  # Django has no lifespan events.
        http=HTTPModes.http1,
        websockets=False,
        workers=1 if sys.platform == "win32" else workers,  # granian's workers cannot share a port there.
        backpressure=MOST_STREAMS + OTHER_CONNECTIONS,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
        log_dictconfig=settings.LOGGING | {"loggers": {"_granian": {"handlers": []}}},
    )
    if sys.platform == "win32":
        server.main_loop_interrupt = InterruptibleEvent()
    else:
        # granian takes a hang-up as an order to reload, and so would outlive its terminal. Under nohup it should.
        is_ignored = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        hang_up = signal.SIG_IGN if is_ignored else server.signal_handler_interrupt
        server.on_startup(lambda: signal.signal(signal.SIGHUP, hang_up))
    with run_upkeep() as notes:
        announcing = threading.Thread(target=_announce, args=[host, port, lan, open_browser, notes], daemon=True)
        server.on_startup(announcing.start)
        server.serve(target_loader=_load_worker, wrap_loader=False)


def _load_worker() -> Callable[..., Any]:
    if sys.platform == "win32":
        # The worker ignores Ctrl-C. If it stopped before its parent, granian would take that for a crash.
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
    else:
        # Ctrl-C reaches the workers too, just as the parent sends them SIGTERM. Two signals at once may both go to
        # a background thread, and then granian's main thread sleeps through them. So the parent alone stops a worker.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    # granian's last thread prints a Rust panic if Python ends before it does, so it is given a moment.
    atexit.register(time.sleep, 0.1)
    from config.asgi import application

    asyncio.get_event_loop().call_soon(application.streams.close_on_sigterm)
    return application


def _stop_with_parent() -> None:
    """Stop this worker when its parent dies, or it would hold the port for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)


def _announce(listening_on: str, port: int, lan: bool, open_browser: bool, notes: SimpleQueue[str]) -> None:
    host = LOOPBACK.get(listening_on, listening_on)
    _wait_for_an_answer(host, port)
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
    print(f"Musterbook is running at {url}", flush=True)
    if open_browser:
        # With some browsers, the call lasts until the browser is closed.
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    if lan:
        print(f"Phones on this network can open {settings.PUBLIC_URL}/ or scan this:")
        _print_qr_code(f"{settings.PUBLIC_URL}/")
        print("The connection is not encrypted, so use it only on a network that you trust.")
    elif settings.PUBLIC_URL:
        print(f"Its public address is {settings.PUBLIC_URL}/")
    elif listening_on not in LOOPBACK.values():
        print("It answers only to the name localhost. Set MUSTERBOOK_URL to the address that people will use.")
    print(f"Its data is in {describe_database()}. Press Ctrl-C to stop.", flush=True)
    # Asking in a child keeps WeasyPrint out of this process, which serves nothing.
    command = [sys.executable, "-P", "-X", "utf8", "-m", "characters.sheets.pango"]
    asked = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    print(asked.stdout, end="", flush=True)
    print(notes.get(), flush=True)


def _print_qr_code(url: str) -> None:
    """Draw the code in block letters, or in coloured spaces if the output's encoding has none, as cp1252 has not."""
    blocks = "▀▄█"
    has_blocks = blocks.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding) == blocks
    segno.make_qr(url).terminal(sys.stdout, compact=has_blocks)


def _wait_for_an_answer(host: str, port: int) -> None:
    while True:
        with suppress(OSError, http.client.HTTPException), closing(http.client.HTTPConnection(host, port)) as client:
            client.request("HEAD", "/")
            client.getresponse()
            return
        time.sleep(0.05)
