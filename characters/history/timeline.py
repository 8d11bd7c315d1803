"""A character's history as its page tells it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.core.cache.backends.locmem import LocMemCache

from characters.common.hashing import fingerprint
from characters.models import CharacterVersion
from characters.models.characters import read_version_files
from characters.services.access import Access
from characters.services.history import FOR_PLAYER, PLAN, evaluate_version, visible_versions
from rulesets.core.differences import Difference, differences
from rulesets.core.evaluation import Evaluation

SHOWN = 6
"""An entry shows this many differences, and folds the rest away."""
MOST_REPLAYED = 300
"""A page replays at most so many advances before it is sent. It then fetches its pending entries one by one."""

_described = LocMemCache("history", {"TIMEOUT": 3_600, "OPTIONS": {"MAX_ENTRIES": 1_000}})
"""Describing an entry evaluates the whole career twice. The key covers all that it reads, so none can be stale."""


@dataclass
class TimelineEntry:
    version: CharacterVersion
    title: str
    differences: list[Difference]
    is_pending: bool = False
    """Its differences have yet to be worked out."""

    @property
    def shown(self) -> list[Difference]:
        return self.differences if len(self.differences) <= SHOWN + 2 else self.differences[:SHOWN]

    @property
    def folded(self) -> list[Difference]:
        return self.differences[len(self.shown) :]


def build_timeline(access: Access, versions: Sequence[CharacterVersion], *, whole: bool) -> list[TimelineEntry]:
    """Describe a run of `visible_versions`, each against the one before it if this user may see that one.

    Unless it must be `whole`, the entries that a long career would make slow to describe are left pending.
    """
    if not versions:
        return []
    before = visible_versions(access).filter(id__lt=versions[-1].pk).first()
    newer = access.character.versions.filter(id__gte=(before or versions[-1]).pk)
    files = {pk: file for pk, file in read_version_files(newer) if pk <= versions[0].pk}
    marks = {pk: fingerprint(file) for pk, file in files.items()}
    # Two are enough, since each version is only ever compared with its neighbour.
    evaluated = lru_cache(maxsize=2)(lambda version: evaluate_version(version, files[version.pk]))
    replayed = len(files[versions[0].pk].get("advances", ()))
    entries = []
    for version, earlier in zip(versions, [*versions[1:], before], strict=True):
        key = fingerprint([version.pk, version.event, version.topic, marks[version.pk], earlier and marks[earlier.pk]])
        if (description := _described.get(key)) is None:
            changed_from = earlier if earlier and files[earlier.pk] != files[version.pk] else None
            if changed_from or not version.event:
                replayed += len(files[version.pk].get("advances", ()))
                if replayed > MOST_REPLAYED and not whole:
                    title = version.event or _build_title(version, access.character.evaluation)
                    entries.append(TimelineEntry(version, title, [], is_pending=True))
                    continue
            title = version.event or _build_title(version, evaluated(version))
            after = evaluated(version) if changed_from else None
            description = title, differences(evaluated(changed_from), after) if after else []
            _described.set(key, description)
        entries.append(TimelineEntry(version, *description))
    return entries


def _build_title(version: CharacterVersion, evaluation: Evaluation) -> str:
    if step := evaluation.steps.get(version.topic.removesuffix(FOR_PLAYER)):
        whose = " for the player, as the GM" if version.topic.endswith(FOR_PLAYER) else ""
        return f"Made choices in {step.title}{whose}"
    return {"creation": "Worked on the draft", PLAN: "Worked on the plan"}.get(version.topic, "Edited")
