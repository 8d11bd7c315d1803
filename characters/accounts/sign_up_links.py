"""Decides who may sign up, and makes the links that let one person do so."""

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


def create_link() -> str:
    """Return the path of a new link that admits one person."""
    token = secrets.token_urlsafe(18)
    SignUpLink.objects.create(digest=hash_secret(token), expires_at=timezone.now() + timedelta(days=LINK_DAYS))
    return reverse("sign_up_link", args=[token])


def find_unused_links() -> QuerySet[SignUpLink]:
    return SignUpLink.objects.filter(expires_at__gt=timezone.now())


def cancel_links() -> int:
    count = find_unused_links().count()
    SignUpLink.objects.all().delete()
    return count


def remember_link(request: HttpRequest, token: str) -> bool:
    """Keep a valid link in the session. That does not use it up, as chat programs follow links to preview them."""
    valid = find_unused_links().filter(digest=hash_secret(token)).exists()
    if valid:
        request.session[SESSION_KEY] = hash_secret(token)
    return valid


def find_remembered_link(request: HttpRequest) -> QuerySet[SignUpLink]:
    return find_unused_links().filter(digest=request.session.get(SESSION_KEY, ""))


def needs_no_link(request: HttpRequest) -> bool:
    """Tell whether sign-up is open, or the visitor has accepted a campaign's invitation."""
    if settings.SIGN_UP_IS_OPEN:
        return True
    token = request.session.get("accepted_invitation")
    return bool(token) and Campaign.objects.filter(invitation=token).exists()
