"""Adding to a character's history."""

from datetime import datetime, timedelta

from django.utils import timezone

from characters.accounts.models import User
from characters.campaigns.binding import seat_of
from characters.history.models import Version
from characters.models import Character

SITTING = timedelta(minutes=30)


def sitting_after(character: Character, by: User | None, topic: str, now: datetime) -> str:
    """The character's `sitting` after an edit. It stays as it is while one person keeps at one thing."""
    doing, _, began = character.sitting.rpartition(" ")
    mine = f"{by.pk if by else ''} {topic}"
    return (
        character.sitting
        if doing == mine and now - datetime.fromisoformat(began) < SITTING
        else f"{mine} {now.isoformat()}"
    )


def record_edit(character: Character, by: User | None, topic: str, *, extends: bool) -> None:
    """Call it after the write."""
    if extends:
        latest = Version.objects.filter(character=character, revision=character.revision - 1)
        latest.update(file=character.file, revision=character.revision, at=character.changed_at)
    else:
        _add(character, by, topic=topic)


def record_event(character: Character, by: User | None, event: str) -> None:
    """An entry of its own, whether or not the file changed. It ends any sitting."""
    if character.sitting:
        character.sitting = ""
        character.save(update_fields=["sitting"])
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
