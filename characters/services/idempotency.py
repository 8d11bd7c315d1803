"""Telling a resent request by the entry that it made, however much has been written since."""

from django.http import QueryDict

from characters.common.errors import Refused
from characters.common.hashing import fingerprint
from characters.models import Character


def request_id(data: QueryDict) -> str:
    """A resent form has the same token and the same content. Its CSRF token may have moved on."""
    sent = sorted((name, values) for name, values in data.lists() if name != "csrfmiddlewaretoken")
    return fingerprint(sent) if "token" in data else ""


def was_done(character: Character, request: str) -> bool:
    return bool(request) and character.versions.filter(request=fingerprint(request)).exists()


def mark_done(character: Character, request: str) -> None:
    """Call it after the write."""
    if request:
        character.versions.filter(revision=character.revision).update(request=fingerprint(request))


def require_unchanged(character: Character, data: QueryDict, verb: str) -> None:
    """Refuses a form that was drawn at another revision, unless it is a resend."""
    if data.get("revision") != str(character.revision) and not was_done(character, request_id(data)):
        raise Refused(f"{character} has changed since you opened this page. Look it over, and {verb} again.")
