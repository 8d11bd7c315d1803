"""Streams of events, from real servers that share one database, and their limits."""

import asyncio
import http.client
import json
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

import pytest

from characters.common.streams import EventStream
from config.server import streams
from config.server.handler import THREADS
from tests.config.installation import python
from tests.server import PATIENCE, serving

FILL = """
import json
from django.test import Client
from characters.models import User
from tests.characters.support import make

def sign_in():
    client = Client()
    client.force_login(user)
    return client.session.session_key

user = User.objects.create_user("Robin")
print(json.dumps({"sheet": make(user, "cradle").get_absolute_url(), "sessions": [sign_in(), sign_in()]}))
"""
CHANGE = "UPDATE characters_character SET revision = revision + 1"
OUR_CONNECTIONS = "application_name = 'musterbook' AND datname = current_database()"


@pytest.fixture(scope="module")
def account(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    return SimpleNamespace(data=data, **json.loads(python(data, FILL)))


@pytest.fixture(scope="module")
def server(account):
    with serving(account.data) as running:
        yield running


@contextmanager
def listening(server, account, session=0):
    """Give an open stream, with its first event as `first`."""
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)) as connection:
        headers = {"Cookie": f"musterbook_session={account.sessions[session]}", "Accept-Encoding": "gzip"}
        connection.request("GET", f"{account.sheet}?stream", headers=headers)
        stream = connection.getresponse()
        stream.first = read_event(stream)
        yield stream


def read_event(stream):
    """Return the next event, or b"" at the end."""
    return stream.readline() + stream.readline()


def hears_of_a_change(stream):
    """Heartbeats repeat the first event, and one may come before the change does."""
    return any(read_event(stream) not in (b"", stream.first) for _ in range(2))


def test_every_worker_hears_of_another_programs_write(server, account):
    with ExitStack() as stack:
        opened = [stack.enter_context(listening(server, account)) for _ in range(3 * THREADS)]
        server.query(CHANGE)
        assert all(map(hears_of_a_change, opened))


def test_a_stream_is_neither_compressed_nor_buffered_by_a_proxy(server, account):
    with listening(server, account) as stream:
        assert (stream.getheader("Content-Encoding"), stream.getheader("X-Accel-Buffering")) == (None, "no")


def test_a_stream_ends_with_its_sign_in(server, account):
    with listening(server, account, session=1) as stream:
        server.query(f"DELETE FROM django_session WHERE session_key = '{account.sessions[1]}'")
        assert b"" in (read_event(stream), read_event(stream))


def test_a_server_that_stops_ends_its_streams_and_is_not_killed_for_them(account, server):
    with serving(account.data) as second, listening(second, account) as stream:
        second.process.terminate()
        # A stream whose worker is killed has no last chunk, and reading it raises.
        assert stream.read().replace(stream.first, b"") == b""


@pytest.mark.postgresql_only
def test_a_stream_hears_of_a_write_made_while_postgresql_had_dropped_its_connections(server, account):
    with listening(server, account) as stream:
        # A check that loses its connection ends the stream. The first heartbeat comes after those of opening it.
        read_event(stream)
        server.query(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {OUR_CONNECTIONS}")
        server.query(CHANGE)
        assert hears_of_a_change(stream)


class Page:
    """A page whose tag the test sets, on a worker whose database never announces anything."""

    def __init__(self, worker, reader=1, **options):
        self.tag = "first"
        self.request = SimpleNamespace(user=SimpleNamespace(pk=reader), session=SimpleNamespace(session_key="key"))
        self.options = options
        first = EventStream(self.request, self.tag, **options)
        first["Content-Length"] = len(first.content)
        self.events = aiter(worker.keep_open(first, self.check))

    async def check(self):
        return EventStream(self.request, self.tag, **self.options)

    async def listen(self):
        """Take the first event, and return the task that waits for the second, which is None at the end."""
        await anext(self.events)
        second = asyncio.ensure_future(anext(self.events, None))
        await asyncio.sleep(0)
        return second


@pytest.fixture
def worker():
    worker = streams.Streams()
    worker.is_watching = True
    return worker


def run(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, PATIENCE))


def test_a_change_between_the_first_event_and_listening_is_sent(worker):
    async def listen():
        page = Page(worker)
        page.tag = "second"
        return await (await page.listen())

    assert run(listen()) == b"data: second\n\n"


def test_a_quiet_stream_repeats_its_event(worker, monkeypatch):
    monkeypatch.setattr(streams, "HEARTBEAT_SECONDS", 0.01)

    async def listen():
        return await (await Page(worker).listen())

    assert run(listen()) == b"data: first\n\n"


def test_a_change_that_no_write_made_is_sent_in_the_end(worker):
    async def listen():
        page = Page(worker, recheck_seconds=0.02)
        second = await page.listen()
        await asyncio.sleep(0.01)
        page.tag = "expired"
        return await second

    assert run(listen()) == b"data: expired\n\n"


def test_a_stream_past_the_workers_limit_ends_after_its_first_event(worker, monkeypatch):
    monkeypatch.setattr(streams, "MOST_STREAMS", 2)

    async def listen():
        waiting = [await Page(worker, reader).listen() for reader in range(3)]
        return await waiting[2], [each.done() for each in waiting]

    assert run(listen()) == (None, [False, False, True])


def test_a_readers_oldest_stream_makes_room_for_one_past_the_limit(worker, monkeypatch):
    monkeypatch.setattr(streams, "MOST_STREAMS_OF_A_READER", 2)

    async def listen():
        waiting = [await Page(worker).listen() for _ in range(3)]
        return await waiting[0], [each.done() for each in waiting]

    assert run(listen()) == (None, [True, False, False])


def test_a_stream_that_has_ended_leaves_nothing_behind(worker):
    async def leave():
        second = await Page(worker).listen()
        second.cancel()
        await asyncio.wait([second])

    run(leave())
    assert (worker.listeners, worker.by_topic) == ([], {})
