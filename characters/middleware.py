from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

LARGEST_REQUEST = 64_000_000
"""Far above the largest upload, so that a file a little too big gets its own form's message instead."""

Handler = Callable[[HttpRequest], HttpResponse]


def refuse_huge_requests(get_response: Handler) -> Handler:
    """Django would spool an upload of any size to disk before a view could refuse it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or "0"
        if length.isdecimal() and int(length) > LARGEST_REQUEST:
            return HttpResponse(render_to_string("413.html"), status=413)
        return get_response(request)

    return middleware
