"""Sends messages in the background, in order, and no faster than Discord allows.

Each campaign with something to send has a thread, so that one channel's wait holds up no other. What waits is kept in
memory only: a roll is safe in the log, and is of no use in a chat much later.
"""

import logging
import threading
from collections import deque
from time import monotonic, sleep
from typing import NamedTuple
from uuid import UUID

from django.db import connection

from characters.common.storage import try_write
from characters.models import DiscordHook
from characters.services.discord import client
from characters.services.discord.client import Reply, Verdict
from characters.services.discord.messages import Message

MOST_WAITING = 500
MOST_TRIES = 5
STALE_SECONDS = 600
LEFT_OUT = Reply(Verdict.FAILED, "Some posts were left out, since Discord could not take them in time.")

logger = logging.getLogger(__name__)


class Waiting(NamedTuple):
    """A message in the queue, with the time at which it joined."""

    message: Message
    since: float


class Outbox:
    """The messages that wait for one webhook. It is listed in `outboxes` for as long as its thread runs."""

    all_paused_until = 0.0
    """Discord's global limit holds for the whole server."""

    def __init__(self, campaign_id: UUID, path: str) -> None:
        self.key = (campaign_id, path)
        self.live_hook = DiscordHook.objects.filter(campaign=campaign_id, path=path, is_dead=False)
        self.waiting: deque[Waiting] = deque()
        self.paused_until = 0.0
        self.has_left_out = False
        self.thread = threading.Thread(target=self._run, name="discord", daemon=True)

    def _run(self) -> None:
        while True:
            self._pause()  # Even after the last message, or the next outbox would know nothing of the limit.
            with _lock:
                if not self.waiting:
                    del outboxes[self.key]
                    return
                waiting = self._take_next()
            try:
                self._deliver(waiting)
            except Exception:
                logger.exception("A post to Discord failed.")
            finally:
                connection.close()

    def _pause(self) -> None:
        if (seconds := max(self.paused_until, Outbox.all_paused_until) - monotonic()) > 0:
            sleep(seconds)

    def _take_next(self) -> Waiting:
        """Return the oldest message, joined with those behind it that can share its post."""
        message, since = self.waiting.popleft()
        while self.waiting and (joined := message.join(self.waiting[0].message)):
            message = joined
            self.waiting.popleft()
        return Waiting(message, since)

    def _deliver(self, waiting: Waiting) -> None:
        under_name = True
        for tries in range(1, MOST_TRIES + 1):
            # The GM may have disconnected it while we waited.
            if not self.live_hook.exists():
                return
            if monotonic() - waiting.since > STALE_SECONDS:
                reply = LEFT_OUT
                self.has_left_out = True
                break
            connection.close()
            reply = client.post(self.key[1], waiting.message.build_payload(under_name=under_name))
            self.paused_until = monotonic() + reply.wait
            if reply.is_global:
                Outbox.all_paused_until = self.paused_until
            if reply.verdict == Verdict.REJECTED and under_name:
                under_name = False  # Discord has rules for names that it does not publish.
            elif reply.verdict not in (Verdict.LIMITED, Verdict.UNAVAILABLE):
                break
            if tries < MOST_TRIES:
                self._pause()
        self._record(LEFT_OUT if self.has_left_out and not reply.problem else reply)

    def _record(self, reply: Reply) -> None:
        changed = self.live_hook.exclude(problem=reply.problem)
        if changed.exists():  # Most posts change nothing, and need not wait for the write lock.
            try_write(lambda: changed.update(problem=reply.problem, is_dead=reply.verdict == Verdict.DEAD))


outboxes: dict[tuple[UUID, str], Outbox] = {}
_lock = threading.Lock()


def send(hook: DiscordHook, message: Message) -> None:
    """Queue a message, and return at once."""
    with _lock:
        outbox = outboxes.get((hook.campaign_id, hook.path))
        if outbox is None:
            outbox = Outbox(hook.campaign_id, hook.path)
            outbox.thread.start()
            outboxes[outbox.key] = outbox
        if len(outbox.waiting) == MOST_WAITING:
            outbox.waiting.popleft()
            outbox.has_left_out = True
        outbox.waiting.append(Waiting(message, monotonic()))
