"""Django's ASGI handler, fitted to synchronous views and to clients on bad Wi-Fi.

The event loop moves the bytes of every request and response, so a slow client never holds a thread. A request gets
a thread only when its whole body has arrived, so a body that was cut off reaches no view.
"""

import asyncio
import io
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.db import close_old_connections
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

from characters.common.http import LARGEST_REQUEST
from characters.common.streams import EventStream
from config.server.streams import Streams

Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]

# A PDF keeps one thread busy for a while, and the others go on serving pages.
THREADS = 4

logger = logging.getLogger(__name__)


class RequestHandler(ASGIHandler):
    """An ASGI application that runs the middleware and the view in one step, on a few long-lived threads.

    Django's own starts a thread for each request, without limit. These threads each keep one database connection.
    """

    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self.threads = ThreadPoolExecutor(THREADS)
        self.streams = Streams()

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        try:
            # Without Django's ThreadSensitiveContext, the signals of all requests share one more thread.
            await self.handle(scope, BodyReader(scope, receive).receive, send)
        except TimeoutError:
            logger.info("Dropped an upload that had stalled")
            await self.send_response(HttpResponse(status=408, headers={"Connection": "close"}), send)

    async def run_get_response(self, request: HttpRequest) -> HttpResponseBase:
        response = await self.respond_on_thread(request)
        if isinstance(response, EventStream):
            return self.streams.keep_open(response, partial(self.respond_again, vars(request)["scope"]))
        return response

    async def respond_again(self, scope: Any) -> HttpResponseBase:
        """Answer a stream's request afresh, so that its sign-in and its access are checked each time."""
        request = self.request_class(scope, io.BytesIO())
        vars(request)["is_recheck"] = True  # It gets no line in the log.
        return await self.respond_on_thread(request)

    async def respond_on_thread(self, request: HttpRequest) -> HttpResponseBase:
        respond = sync_to_async(self.respond, thread_sensitive=False, executor=self.threads)
        responding = asyncio.create_task(respond(request))
        try:
            return await asyncio.shield(responding)
        except asyncio.CancelledError:
            # The client has left, but its request came whole. Wait, or Django would close the body under the view.
            await sync_to_async((await responding).close)()
            raise

    def respond(self, request: HttpRequest) -> HttpResponseBase:
        close_old_connections()  # Django's signals call this too, but not on the thread that has the connection.
        response = self.get_response(request)
        if isinstance(response, FileResponse):
            response.block_size = self.chunk_size
        if isinstance(response, StreamingHttpResponse) and not response.is_async:
            response.streaming_content = self.iterate_on_threads(iter(response))
        return response

    async def iterate_on_threads(self, parts: Iterator[bytes]) -> AsyncIterator[bytes]:
        """Make a download's parts as the client takes them. Django would first read them all into memory."""
        make_part = sync_to_async(lambda: next(parts, None), thread_sensitive=False, executor=self.threads)
        while (part := await make_part()) is not None:
            yield part

    async def send_response(self, response: HttpResponseBase, send: Send) -> None:
        """Send the response, and give up when the client stops reading. A stream may be silent for any time."""

        async def send_in_time(message: Any) -> None:
            async with asyncio.timeout(settings.STALL_SECONDS):
                await send(message)

        try:
            await super().send_response(response, send_in_time)
        except TimeoutError:
            logger.info("Dropped a download that had stalled")


class BodyReader:
    """The body of one request, which ends early if it is too large and raises `TimeoutError` if it stalls.

    It then puts the size into Content-Length. `refuse_huge_requests` and Django's parsers go by that header, which a
    chunked body lacks.
    """

    def __init__(self, scope: Any, receive: Receive) -> None:
        self.scope = scope
        self.receive_message = receive
        self.size = 0
        self.has_ended = False
        self.is_too_large = int(dict(scope["headers"]).get(b"content-length", 0)) > LARGEST_REQUEST

    async def receive(self) -> Any:
        if self.has_ended:
            # Django now listens for a disconnect, and must not be given the rest of a body that was too large.
            return await (asyncio.Future() if self.is_too_large else self.receive_message())
        if self.is_too_large:
            self.has_ended = True
            return {"type": "http.request"}
        async with asyncio.timeout(settings.STALL_SECONDS):
            message = await self.receive_message()
        self.size += len(message.get("body", b""))
        self.is_too_large = self.size > LARGEST_REQUEST
        self.has_ended = not message.get("more_body")
        if self.has_ended or self.is_too_large:
            others = [header for header in self.scope["headers"] if header[0] != b"content-length"]
            self.scope["headers"] = [*others, (b"content-length", b"%d" % self.size)]
        return message
