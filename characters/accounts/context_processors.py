"""Tells templates whether this server sends mail."""

from django.conf import settings
from django.http import HttpRequest


def mail(request: HttpRequest) -> dict[str, bool]:
    """Tell every template whether this server sends mail."""
    return {"sends_mail": settings.SENDS_MAIL}
