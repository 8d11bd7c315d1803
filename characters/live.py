"""Answers to the polling of a live region. static/js/live.js is the other half."""

from django.http import HttpResponse


def live(response: HttpResponse) -> HttpResponse:
    """Marks a fragment, so that a sign-in page is never swapped in for one."""
    response["Musterbook-Live"] = "1"
    return response


def nothing_new() -> HttpResponse:
    return live(HttpResponse(status=204))
