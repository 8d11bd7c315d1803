"""Reading a character's history."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from django.core.cache.backends.locmem import LocMemCache
from django.db.models import QuerySet
from django.utils import timezone

from characters.access import Access
from characters.digests import digest
from characters.history.models import Version
from rulesets.core.character import CharacterData
from rulesets.core.differences import Difference, differences
from rulesets.core.evaluation import Evaluation, evaluate

SHOWN = 6
"""Differences in an entry before the rest are folded away."""

_tellings = LocMemCache("history", {"TIMEOUT": 3_600, "OPTIONS": {"MAX_ENTRIES": 1_000}})
"""Telling an entry replays the whole career twice. The key is all that the telling reads, so none can be stale."""


def visible(access: Access) -> QuerySet[Version]:
    """Newest first. The owner sees all, and a GM only what has happened since the character last joined them."""
    versions = access.character.versions.select_related("by").order_by("-id")
    if access.owns:
        return versions
    if not (access.gm and access.seat):
        return versions.none()
    elsewhere = versions.exclude(campaign=access.seat.campaign_id).values_list("id", flat=True).first()
    return versions.filter(id__gt=elsewhere or 0)


def visible_since(access: Access) -> datetime:
    """For a GM, when the character joined."""
    return visible(access).values_list("began_at", flat=True).last() or timezone.now()


def as_it_stood(version: Version) -> Evaluation:
    """A stored file holds its rulings and entries, so its numbers need no table."""
    return evaluate(CharacterData.model_validate(version.file))


@dataclass
class Happening:
    version: Version
    title: str
    differences: list[Difference]

    @property
    def shown(self) -> list[Difference]:
        return self.differences if len(self.differences) <= SHOWN + 2 else self.differences[:SHOWN]

    @property
    def folded(self) -> list[Difference]:
        return self.differences[len(self.shown) :]


def happenings(access: Access, versions: Sequence[Version]) -> list[Happening]:
    """`versions` is a run of `visible(access)`. Each is told against the one before it, if this user may see that."""
    if not versions:
        return []
    earlier = visible(access).filter(id__lt=versions[-1].pk).first()
    # Two are enough, since each version is only ever compared with its neighbour.
    evaluated, told = lru_cache(maxsize=2)(as_it_stood), []
    for version in reversed(versions):
        key = f"{version.pk}:{digest([earlier and earlier.file, version.file, version.event, version.topic])}"
        if (telling := _tellings.get(key)) is None:
            found = []
            if earlier and earlier.file != version.file:
                found = differences(evaluated(earlier), evaluated(version))
            telling = version.event or _title(version, evaluated(version)), found
            _tellings.set(key, telling)
        told.append(Happening(version, *telling))
        earlier = version
    return told[::-1]


def _title(version: Version, evaluation: Evaluation) -> str:
    if step := evaluation.steps.get(version.topic):
        return f"Made choices in {step.title}"
    return "Worked on the draft" if version.topic == "creation" else "Edited"
