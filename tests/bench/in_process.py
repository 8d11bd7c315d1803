"""The server's own handler, called within this process so that its queries can be counted and its work profiled."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext

from django.db import connections

HOST = "127.0.0.1"


class ViewThread(ThreadPoolExecutor):
    """The thread that runs the views. It borrows the database connection and the profiler of the waiting caller."""

    profiler = None
    connection = None

    def borrow_connection(self):
        """Call it outside the event loop, within which Django would hand out another connection."""
        self.connection = connections["default"]
        if not self.connection.allow_thread_sharing:
            self.connection.inc_thread_sharing()

    def submit(self, function, /, *arguments):
        def run():
            connections["default"] = self.connection
            with self.profiler or nullcontext():
                return function(*arguments)

        return super().submit(run)


LOOP = asyncio.new_event_loop()
VIEW_THREAD = ViewThread(1)


@contextmanager
def profiling(profiler):
    """Profile this thread or, during a request, the views' thread. The event loop's share is left out."""
    VIEW_THREAD.profiler = profiler
    try:
        with profiler or nullcontext():
            yield
    finally:
        VIEW_THREAD.profiler = None


def through(handler):
    """Return a way to send requests to a `RequestHandler` that costs next to nothing itself."""
    handler.threads = VIEW_THREAD

    def send(method, address, headers, body):
        path, _, query = address.partition("?")
        headers = headers | {"Host": HOST, "Content-Length": len(body)}
        scope = {
            "type": "http",
            "method": method,
            "path": path,
            "query_string": query.encode(),
            "headers": [(name.lower().encode(), str(value).encode()) for name, value in headers.items()],
            "client": (HOST, 0),
            "server": (HOST, 80),
        }
        VIEW_THREAD.borrow_connection()
        if profiler := VIEW_THREAD.profiler:
            profiler.disable()  # It can follow one thread at a time.
        start, *parts = LOOP.run_until_complete(_exchange(handler, scope, body))
        if profiler:
            profiler.enable()
        answered = [(name.decode(), value.decode("latin-1")) for name, value in start["headers"]]
        return start["status"], answered, b"".join(part.get("body", b"") for part in parts)

    return send


async def _exchange(handler, scope, body):
    """Give the handler a whole body, stay connected, and return the messages that it sent."""
    incoming = asyncio.Queue()
    incoming.put_nowait({"type": "http.request", "body": body})
    sent = []

    async def send(message):
        sent.append(message)

    await handler(scope, incoming.get, send)
    return sent
