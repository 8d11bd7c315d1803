"""The open streams of server-sent events in one worker.

A stream waits on the event loop, and holds no thread and no database connection. When one of its topics changes, its
request is answered again by the same middleware and view. The event is sent if it differs, and any other answer ends
the stream. So a stream tells nothing that its page would not, and lasts only as long as its reader's access.
"""

import asyncio
import logging
import signal
import threading
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from types import FrameType

from django.http import HttpResponseBase, StreamingHttpResponse

from characters.common.streams import EventStream
from config.database.changes import watch_changes

MOST_STREAMS = 800
"""For one worker. That leaves room for other connections among the 1,024 files that Linux lets a process open."""
MOST_STREAMS_OF_A_READER = 20
HEARTBEAT_SECONDS = 20
"""The latest event is repeated so often, so that a proxy keeps the line open and the page knows that it is up."""
CHECKS_AT_ONCE = 2
"""The other threads stay free for taps, however many streams a change wakes."""
REST_SECONDS = 0.05
"""A stream rests so long after an event, so that a burst of writes costs few checks."""
RECONNECT_SECONDS = 1

Check = Callable[[], Awaitable[HttpResponseBase]]

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Listener:
    """One open stream."""

    reader: object
    topics: set[str] = field(default_factory=set)
    woken: asyncio.Event = field(default_factory=asyncio.Event)
    is_closed: bool = False

    def close(self) -> None:
        self.is_closed = True
        self.woken.set()


class Streams:
    """Keeps streams open, and wakes them. One thread watches the database for all, while there are any."""

    def __init__(self) -> None:
        self.listeners: list[Listener] = []
        self.by_topic: defaultdict[str, set[Listener]] = defaultdict(set)
        self.checks = asyncio.Semaphore(CHECKS_AT_ONCE)
        self.is_watching = False
        self.is_stopping = False

    def keep_open(self, first: EventStream, check: Check) -> StreamingHttpResponse:
        """Return a response that goes on from a view's first event. `check` answers the same request again."""
        del first["Content-Length"]
        response = StreamingHttpResponse(self._follow(first, check), headers=first.headers)
        response.cookies = first.cookies
        return response

    def close_on_sigterm(self) -> None:
        """End all streams when the worker is told to stop, since granian waits for every open response.

        Call it on the running loop, once granian has set its own handler. That one still runs.
        """
        loop = asyncio.get_running_loop()
        previous = signal.getsignal(signal.SIGTERM)

        def stop(number: int, frame: FrameType | None) -> None:
            loop.call_soon_threadsafe(self.close_all)
            if callable(previous):
                previous(number, frame)

        signal.signal(signal.SIGTERM, stop)

    def close_all(self) -> None:
        self.is_stopping = True
        for listener in self.listeners:
            listener.close()

    async def _follow(self, latest: EventStream, check: Check) -> AsyncIterator[bytes]:
        yield latest.content
        if self.is_stopping or len(self.listeners) >= MOST_STREAMS:
            return  # The page has heard how things stand, and asks again in a while.
        listener = self._add_listener(latest.reader)
        try:
            checked_at = sent_at = time.monotonic()
            while True:
                self._subscribe(listener, latest.topics)
                heartbeat_at = sent_at + HEARTBEAT_SECONDS
                recheck_at = checked_at + latest.recheck_seconds
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(heartbeat_at, recheck_at) - time.monotonic()):
                        await listener.woken.wait()
                sent = latest.content
                if listener.woken.is_set() or time.monotonic() >= recheck_at:
                    answer = await self._check(listener, check)
                    if not isinstance(answer, EventStream):
                        return
                    latest = answer
                    checked_at = time.monotonic()
                # The heartbeat keeps its own time, or its delay would tell of a change that this reader may not see.
                if latest.content != sent or time.monotonic() >= heartbeat_at:
                    sent_at = time.monotonic()
                    yield latest.content
                    await asyncio.sleep(REST_SECONDS)
        finally:
            self._subscribe(listener, set())
            self.listeners.remove(listener)

    async def _check(self, listener: Listener, check: Check) -> HttpResponseBase | None:
        async with self.checks:
            listener.woken.clear()
            return None if listener.is_closed else await check()

    def _add_listener(self, reader: object) -> Listener:
        # The oldest make room, since those are the ones whose phone has gone to sleep without a word.
        own = [each for each in self.listeners if each.reader == reader and not each.is_closed]
        if len(own) >= MOST_STREAMS_OF_A_READER:
            own[0].close()
        listener = Listener(reader)
        self.listeners.append(listener)
        self._start_watching()
        return listener

    def _subscribe(self, listener: Listener, topics: set[str]) -> None:
        for topic in listener.topics - topics:
            self.by_topic[topic].remove(listener)
            if not self.by_topic[topic]:
                del self.by_topic[topic]
        for topic in topics - listener.topics:
            self.by_topic[topic].add(listener)
            listener.woken.set()  # It may have changed since the view read it.
        listener.topics = topics

    def _wake(self, topics: Collection[str] | None) -> None:
        groups = [self.listeners] if topics is None else [self.by_topic.get(topic, ()) for topic in topics]
        for group in groups:
            for listener in group:
                listener.woken.set()

    def _start_watching(self) -> None:
        if self.listeners and not self.is_watching:
            self.is_watching = True
            threading.Thread(target=self._watch, args=[asyncio.get_running_loop()], daemon=True).start()

    def _end_watching(self) -> None:
        self.is_watching = False
        self._start_watching()

    def _watch(self, loop: asyncio.AbstractEventLoop) -> None:
        """Pass the database's changes to the loop until nobody listens. After a fault, another thread takes over."""
        try:
            for topics in watch_changes():
                if not self.listeners:
                    break
                if topics is None or topics:
                    loop.call_soon_threadsafe(self._wake, topics)
        except Exception as error:
            logger.warning("Cannot watch the database for changes, and will try again: %s", error)
            time.sleep(RECONNECT_SECONDS)
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(self._end_watching)
