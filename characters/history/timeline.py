"""A character's history as its page tells it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.core.cache.backends.locmem import LocMemCache

from characters.common.hashing import fingerprint
from characters.models import CharacterVersion
from characters.services.access import Access
from characters.services.history import evaluate_version, visible_versions
from rulesets.core.differences import Difference, differences
from rulesets.core.evaluation import Evaluation

SHOWN = 6
"""Differences in an entry before the rest are folded away."""

_tellings = LocMemCache("history", {"TIMEOUT": 3_600, "OPTIONS": {"MAX_ENTRIES": 1_000}})
"""Telling an entry replays the whole career twice. The key is all that the telling reads, so none can be stale."""


@dataclass
class TimelineEntry:
    version: CharacterVersion
    title: str
    differences: list[Difference]

    @property
    def shown(self) -> list[Difference]:
        return self.differences if len(self.differences) <= SHOWN + 2 else self.differences[:SHOWN]

    @property
    def folded(self) -> list[Difference]:
        return self.differences[len(self.shown) :]


def build_timeline(access: Access, versions: Sequence[CharacterVersion]) -> list[TimelineEntry]:
    """`versions` is a run of `visible(access)`. Each is told against the one before it, if this user may see that."""
    if not versions:
        return []
    earlier = visible_versions(access).filter(id__lt=versions[-1].pk).first()
    # Two are enough, since each version is only ever compared with its neighbour.
    evaluated, told = lru_cache(maxsize=2)(evaluate_version), []
    for version in reversed(versions):
        key = f"{version.pk}:{fingerprint([earlier and earlier.file, version.file, version.event, version.topic])}"
        if (telling := _tellings.get(key)) is None:
            found = []
            if earlier and earlier.file != version.file:
                found = differences(evaluated(earlier), evaluated(version))
            telling = version.event or _title(version, evaluated(version)), found
            _tellings.set(key, telling)
        told.append(TimelineEntry(version, *telling))
        earlier = version
    return told[::-1]


def _title(version: CharacterVersion, evaluation: Evaluation) -> str:
    if step := evaluation.steps.get(version.topic):
        return f"Made choices in {step.title}"
    return "Worked on the draft" if version.topic == "creation" else "Edited"
