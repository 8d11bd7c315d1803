"""Who may sign up."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from characters.common.hashing import hash_secret
from characters.models import Campaign, SignUpLink

LINK_DAYS = 14
SESSION_KEY = "sign_up_link"


def new_link() -> str:
    """The path of a link that admits one person."""
    token = secrets.token_urlsafe(18)
    SignUpLink.objects.create(digest=hash_secret(token), expires_at=timezone.now() + timedelta(days=LINK_DAYS))
    return reverse("sign_up_link", args=[token])


def unused_links() -> QuerySet[SignUpLink]:
    return SignUpLink.objects.filter(expires_at__gt=timezone.now())


def cancel_links() -> int:
    count = unused_links().count()
    SignUpLink.objects.all().delete()
    return count


def present_link(request: HttpRequest, token: str) -> bool:
    """Following a link does not use it up: chat programs follow links to draw their previews."""
    valid = unused_links().filter(digest=hash_secret(token)).exists()
    if valid:
        request.session[SESSION_KEY] = hash_secret(token)
    return valid


def presented_link(request: HttpRequest) -> QuerySet[SignUpLink]:
    return unused_links().filter(digest=request.session.get(SESSION_KEY, ""))


def needs_no_link(request: HttpRequest) -> bool:
    if settings.SIGN_UP_IS_OPEN:
        return True
    token = request.session.get("accepted_invitation")
    return bool(token) and Campaign.objects.filter(invitation=token).exists()
