"""Adding to a character's history."""

from datetime import timedelta

from django.utils import timezone

from characters.accounts.models import User
from characters.campaigns.binding import seat_of
from characters.history.models import Version
from characters.models import Character

SITTING = timedelta(minutes=30)


def record_edit(character: Character, by: User | None, topic: str) -> None:
    """Call it after the write. It extends the entry before it, if that is the same person at the same thing."""
    now = character.changed_at
    latest = character.versions.filter(revision=character.revision - 1).order_by("-id").values("id")[:1]
    extended = Version.objects.filter(id__in=latest, by=by, topic=topic, began_at__gt=now - SITTING)
    if not extended.update(file=character.file, revision=character.revision, at=now):
        _add(character, by, topic=topic)


def record_event(character: Character, by: User | None, event: str) -> None:
    """An entry of its own, whether or not the file changed."""
    _add(character, by, event=event)


def _add(character: Character, by: User | None, **what: str) -> None:
    now, seat = timezone.now(), seat_of(character)
    character.versions.create(
        revision=character.revision,
        file=character.file,
        by=by,
        campaign=seat.campaign_id if seat else None,
        began_at=now,
        at=now,
        **what,
    )
