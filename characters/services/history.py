"""Adding to a character's history, and reading it."""

from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from characters.models import Character, CharacterVersion, User
from characters.services.access import Access
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import Evaluation, evaluate

SITTING = timedelta(minutes=30)
GIFT = "given away"
"""The topic of the entry in which a GM gives the character to somebody else."""
PLAN = "plan"
"""The topic of edits to the plan."""
FOR_PLAYER = " for the player"
"""This ends the topic of the choices that a GM makes in a player's advance."""


def next_sitting(character: Character, by: User | None, topic: str, now: datetime) -> str:
    """Return the character's `sitting` after an edit. It stays as it is while one person keeps at one thing."""
    doing, _, began = character.sitting.rpartition(" ")
    mine = f"{by.pk if by else ''} {topic}"
    return (
        character.sitting
        if doing == mine and now - datetime.fromisoformat(began) < SITTING
        else f"{mine} {now.isoformat()}"
    )


def record_edit(character: Character, by: User | None, topic: str, *, extends: bool) -> None:
    """Add a saved edit to the history, as a new entry or by extending the latest."""
    if extends:
        latest = CharacterVersion.objects.filter(character=character, revision=character.revision - 1)
        latest.update(file=character.file, revision=character.revision, at=character.changed_at)
    else:
        _add_version(character, by, topic=topic)


def forget_empty_edit(character: Character) -> None:
    """Take the sitting's entry out of the history if the file is as it was before that sitting."""
    versions = list(character.versions.order_by("-id")[:2])
    if character.sitting and len(versions) == 2 and versions[0].file == versions[1].file:
        versions[0].delete()
        character.sitting = ""
        character.save(update_fields=["sitting"])


def record_event(character: Character, by: User | None, event: str, *, topic: str = "") -> None:
    """Add an entry of its own, whether or not the file changed. It ends any sitting."""
    if character.sitting:
        character.sitting = ""
        character.save(update_fields=["sitting"])
    _add_version(character, by, event=event, topic=topic)


def _add_version(character: Character, by: User | None, **what: str) -> None:
    now = timezone.now()
    seat = character.current_seat
    character.versions.create(
        revision=character.revision,
        file=character.file,
        by=by,
        campaign=seat.campaign_id if seat else None,
        began_at=now,
        at=now,
        **what,
    )


def visible_versions(access: Access) -> QuerySet[CharacterVersion]:
    """Return the versions, newest first.

    An owner who was given the character sees them from the gift on, and a GM those since it last joined the campaign.
    """
    versions = access.character.versions.select_related("by").order_by("-id")
    ids = versions.values_list("id", flat=True)
    starts = []
    if access.is_owner:
        gift = ids.filter(topic=GIFT).first()
        if gift is None:
            return versions
        starts.append(gift)
    if access.is_gm and access.seat:
        last_elsewhere = ids.exclude(campaign=access.seat.campaign_id).first() or 0
        starts.append(last_elsewhere + 1)
    return versions.filter(id__gte=min(starts)) if starts else versions.none()


def visible_since(access: Access) -> datetime:
    """Return when this user's view of the history begins. For a GM, that is when the character joined."""
    return visible_versions(access).values_list("began_at", flat=True).last() or timezone.now()


def evaluate_version(version: CharacterVersion) -> Evaluation:
    """Evaluate a version. A stored file holds its rulings and entries, so it needs no campaign."""
    return evaluate(CharacterData.model_validate(version.file))
