import logging

from django.conf import settings
from django.core.mail import send_mail
from django.http import HttpRequest
from django.template.loader import render_to_string

from characters.common.http import build_public_url
from characters.models import User

logger = logging.getLogger(__name__)


def send_link(request: HttpRequest, user: User, to: str, subject: str, letter: str, path: str, days: int) -> bool:
    """Returns whether the mail server took it."""
    context = {"name": user.username, "link": build_public_url(request, path), "days": days}
    try:
        send_mail(subject, render_to_string(f"account/mail/{letter}.txt", context), None, [to])
    except OSError as error:
        logger.error("Mail for account %d was not sent: %r", user.pk, error)
        return False
    return True


def context(request: HttpRequest) -> dict[str, bool]:
    return {"sends_mail": settings.SENDS_MAIL}
