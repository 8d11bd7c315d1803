"""Telling a resent request by the entry that it made, however much has been written since."""

from django.http import QueryDict

from characters.digests import digest
from characters.models import Character


def request_id(data: QueryDict) -> str:
    """A resent form has the same token and the same content. Its CSRF token may have moved on."""
    sent = sorted((name, values) for name, values in data.lists() if name != "csrfmiddlewaretoken")
    return digest(sent) if "token" in data else ""


def was_done(character: Character, request: str) -> bool:
    return bool(request) and character.versions.filter(request=digest(request)).exists()


def mark_done(character: Character, request: str) -> None:
    """Call it after the write."""
    if request:
        character.versions.filter(revision=character.revision).update(request=digest(request))
