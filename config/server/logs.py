"""Logs that can be shown to anybody: some addresses are keys, and those never appear."""

import logging
import re
import time

from django.http import HttpRequest, HttpResponse

from characters.common.http import Handler

TOKEN = re.compile(r"/(shared|join|webhooks/\d+|accounts/(?:invited|reset/[^/\s]+|email/confirm))/[^/\s]+")

logger = logging.getLogger("config.requests")


class RedactingFormatter(logging.Formatter):
    """A formatter that hides the secret part of share, invitation and password links, and of Discord webhooks."""

    def format(self, record: logging.LogRecord) -> str:
        if record.name.startswith("django.security"):
            # Scanners cause these all day, and the message says all that the traceback would.
            record = logging.makeLogRecord(vars(record) | {"exc_info": None, "exc_text": None})
        return TOKEN.sub(r"/\1/[hidden]", super().format(record))


def log_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if hasattr(request, "is_recheck"):
            return get_response(request)
        started = time.perf_counter()
        response = get_response(request)
        # The query is left out, as it holds what people search for, and in `next` another address.
        path = ascii(request.path)[1:-1]
        milliseconds = (time.perf_counter() - started) * 1000
        logger.info("%s %s %d %.0f ms", request.method, path, response.status_code, milliseconds)
        return response

    return middleware
