"""The address that tells a load balancer whether this server is well."""

import logging

from django.db import Error, connection
from django.http import HttpRequest, HttpResponse

from characters.common.http import Handler
from characters.common.storage import is_disk_full

NO_STORE = {"Cache-Control": "no-store"}

logger = logging.getLogger(__name__)


def answer_health_checks(get_response: Handler) -> Handler:
    """Answer before the checks of host and scheme, as a load balancer asks each server by its own address."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path != "/health/":
            return get_response(request)
        try:
            with connection.cursor() as cursor:
                cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
        except Error as error:
            logger.error("The database does not answer: %s", error)
            return HttpResponse("The database does not answer.\n", "text/plain", 503, headers=NO_STORE)
        if is_disk_full():
            return HttpResponse("The disk is full.\n", "text/plain", 507, headers=NO_STORE)
        return HttpResponse("ok\n", "text/plain", headers=NO_STORE)

    return middleware
