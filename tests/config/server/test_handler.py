"""Long-lived streams through the server's handler."""

import asyncio
from http import HTTPStatus

import pytest
from asgiref.testing import ApplicationCommunicator
from django.contrib.auth.decorators import login_not_required
from django.http import StreamingHttpResponse
from django.urls import path

from config.server.handler import THREADS, RequestHandler
from tests.server import PATIENCE

pytestmark = pytest.mark.urls(__name__)


@login_not_required
def stream(request):
    async def events():
        try:
            while True:
                yield await request.scope["events"].get()
        finally:
            request.scope["ended"].set()

    return StreamingHttpResponse(events(), content_type="text/event-stream")


urlpatterns = [path("stream/", stream)]


async def open_stream(handler):
    scope = {"type": "http", "method": "GET", "path": "/stream/", "headers": [(b"host", b"localhost")]}
    client = ApplicationCommunicator(handler, scope | {"events": asyncio.Queue(), "ended": asyncio.Event()})
    await client.send_input({"type": "http.request"})
    assert (await client.receive_output(PATIENCE))["status"] == HTTPStatus.OK
    return client


def test_open_streams_hold_no_threads():
    async def listen():
        handler = RequestHandler()
        clients = [await open_stream(handler) for _ in range(3 * THREADS)]
        for client in clients:
            client.scope["events"].put_nowait(b"data: 1\n\n")
        return [(await client.receive_output(PATIENCE))["body"] for client in clients]

    assert asyncio.run(listen()) == [b"data: 1\n\n"] * 3 * THREADS


def test_a_silent_stream_is_not_taken_for_a_stalled_one(settings):
    settings.STALL_SECONDS = 0.05

    async def listen():
        client = await open_stream(RequestHandler())
        await asyncio.sleep(4 * settings.STALL_SECONDS)
        client.scope["events"].put_nowait(b"data: late\n\n")
        return (await client.receive_output(PATIENCE))["body"]

    assert asyncio.run(listen()) == b"data: late\n\n"


def test_a_stream_ends_when_its_client_leaves():
    async def leave():
        client = await open_stream(RequestHandler())
        await client.send_input({"type": "http.disconnect"})
        return await asyncio.wait_for(client.scope["ended"].wait(), PATIENCE)

    assert asyncio.run(leave())
