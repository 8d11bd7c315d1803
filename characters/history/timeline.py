"""A character's history as its page tells it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.core.cache.backends.locmem import LocMemCache

from characters.common.hashing import fingerprint
from characters.models import CharacterVersion
from characters.services.access import Access
from characters.services.history import FOR_PLAYER, PLAN, evaluate_version, visible_versions
from rulesets.core.differences import Difference, differences
from rulesets.core.evaluation import Evaluation

SHOWN = 6
"""An entry shows this many differences, and folds the rest away."""

_described = LocMemCache("history", {"TIMEOUT": 3_600, "OPTIONS": {"MAX_ENTRIES": 1_000}})
"""Describing an entry evaluates the whole career twice. The key covers all that it reads, so none can be stale."""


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
    """Describe a run of `visible_versions`, each against the one before it if this user may see that one."""
    if not versions:
        return []
    earlier = visible_versions(access).filter(id__lt=versions[-1].pk).first()
    # Two are enough, since each version is only ever compared with its neighbour.
    evaluated = lru_cache(maxsize=2)(evaluate_version)
    entries = []
    for version in reversed(versions):
        key = f"{version.pk}:{fingerprint([earlier and earlier.file, version.file, version.event, version.topic])}"
        if (description := _described.get(key)) is None:
            found = []
            if earlier and earlier.file != version.file:
                found = differences(evaluated(earlier), evaluated(version))
            description = version.event or _build_title(version, evaluated(version)), found
            _described.set(key, description)
        entries.append(TimelineEntry(version, *description))
        earlier = version
    return entries[::-1]


def _build_title(version: CharacterVersion, evaluation: Evaluation) -> str:
    if step := evaluation.steps.get(version.topic.removesuffix(FOR_PLAYER)):
        whose = " for the player, as the GM" if version.topic.endswith(FOR_PLAYER) else ""
        return f"Made choices in {step.title}{whose}"
    return {"creation": "Worked on the draft", PLAN: "Worked on the plan"}.get(version.topic, "Edited")
