"""Adding to a character's history, and reading it."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any
from uuid import UUID

from django.db.models import F, Max, Q, QuerySet
from django.utils import timezone

from characters.common.changes import find_changes
from characters.models import Character, CharacterVersion, User
from characters.services.access import Access
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.file import from_json

SITTING = timedelta(minutes=30)
FOLD_EVERY = 8
"""Older entries are reduced to their changes at every so many revisions, so that most saves need not."""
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
        _fold_now_and_then(character)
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
    _fold_now_and_then(character)


def _fold_now_and_then(character: Character) -> None:
    """Reduce older entries to their changes. The newest may yet be extended or dropped, so two stay whole."""
    if character.revision % FOLD_EVERY:
        return
    whole = character.versions.filter(changes=None).only("character", "file").order_by("-id")[1:]
    pairs = list(pairwise(whole))
    folded = [CharacterVersion(pk=old.pk, changes=list(find_changes(new.file, old.file))) for new, old in pairs]
    CharacterVersion.objects.bulk_update(folded, ["file", "changes"])


def visible_versions(access: Access) -> QuerySet[CharacterVersion]:
    """Return the versions that this user may see, newest first."""
    versions = access.character.versions.select_related("by").order_by("-id")
    start = find_history_starts([access]).get(access.character.pk)
    return versions.none() if start is None else versions.filter(id__gte=start)


def find_history_starts(accesses: Sequence[Access]) -> dict[UUID, int]:
    """Return for each character the lowest id of a version that its user may see. It is left out if they see none.

    An owner who was given the character sees them from the gift on, and a GM those since it last joined the campaign.
    """
    is_elsewhere = Q(campaign=None) | ~Q(campaign=F("character__seat__campaign"))
    versions = CharacterVersion.objects.filter(character__in=[access.character.pk for access in accesses])
    marks = versions.values_list("character").annotate(
        gift=Max("id", filter=Q(topic=GIFT), default=0), elsewhere=Max("id", filter=is_elsewhere, default=0)
    )
    found = {pk: (gift, elsewhere) for pk, gift, elsewhere in marks}
    starts = {}
    for access in accesses:
        gift, elsewhere = found.get(access.character.pk, (0, 0))
        if allowed := [gift] * access.is_owner + [elsewhere + 1] * access.is_gm:
            starts[access.character.pk] = min(allowed)
    return starts


def visible_since(access: Access) -> datetime:
    """Return when this user's view of the history begins. For a GM, that is when the character joined."""
    return visible_versions(access).values_list("began_at", flat=True).last() or timezone.now()


def evaluate_version(version: CharacterVersion, file: dict[str, Any] | None = None) -> Evaluation:
    """Evaluate a version, whose `file` may have been read already. That holds its rulings and entries."""
    file = file or version.read_file()
    # Imported history is stored as it came, so its word for where an entry is from is checked here.
    return evaluate(from_json(file, with_campaign=True) if version.imported else CharacterData.model_validate(file))
