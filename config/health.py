import logging

from django.db import Error, connection
from django.http import HttpRequest, HttpResponse

from characters.common.http import Handler

PATH = "/health/"

logger = logging.getLogger(__name__)


def answer_health_checks(get_response: Handler) -> Handler:
    """It comes before the checks of host and scheme, as a load balancer asks each server by its own address."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path != PATH:
            return get_response(request)
        try:
            with connection.cursor() as cursor:
                cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
        except Error as error:
            logger.error("The database does not answer: %s", error)
            return _plain("The database does not answer.", 503)
        return _plain("ok", 200)

    return middleware


def _plain(text: str, status: int) -> HttpResponse:
    return HttpResponse(f"{text}\n", "text/plain", status, headers={"Cache-Control": "no-store"})
