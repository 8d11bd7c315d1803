"""How a live page's view answers the request for its stream of events.

The view says what the page would show now, as a tag, and which topics could change that. `config/server/streams.py`
keeps the connection open, and runs the view again whenever one of those topics is written to.
"""

from collections.abc import Callable, Iterable
from typing import Literal

from django.http import HttpRequest, HttpResponse

from characters.common.http import fragment_response, is_up_to_date

RECHECK_SECONDS = 900
"""A stream's view is run again so often in any case, since a sign-in expires without a write."""

TopicKind = Literal["campaign", "character", "printing", "session", "user"]


def make_topic(kind: TopicKind, key: object) -> str:
    """Name something that can change, as the triggers in `config/database/changes.py` do."""
    return f"{kind} {key}".replace("-", "")  # SQLite stores a UUID without its hyphens.


def wants_stream(request: HttpRequest) -> bool:
    return request.method == "GET" and "stream" in request.GET


class EventStream(HttpResponse):
    """The first event of a stream. It is whole, so no middleware buffers it, and any server can send it.

    The tag must change only with what this reader may see, since every change of it is sent.
    """

    def __init__(
        self, request: HttpRequest, tag: str, topics: Iterable[str] = (), *, recheck_seconds: float = RECHECK_SECONDS
    ) -> None:
        super().__init__(f"data: {tag}\n\n", "text/event-stream", headers={"X-Accel-Buffering": "no"})
        self.reader = request.user.pk
        self.topics = {make_topic("user", self.reader), make_topic("session", request.session.session_key), *topics}
        self.recheck_seconds = recheck_seconds


def answer_live_request(request: HttpRequest, tag: str, list_topics: Callable[[], list[str]]) -> HttpResponse | None:
    """Answer a request for the stream, or one from a page that is up to date. None means that the view must draw."""
    if wants_stream(request):
        return EventStream(request, tag, list_topics())
    return fragment_response(status=204) if is_up_to_date(request, tag) else None
