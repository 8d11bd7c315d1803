"""The wizard's Undo: a short stack of what each change overwrote.

Dice are left out. Were they undone, a player could throw twice and keep the better.
"""

from collections.abc import Collection
from typing import Any

from rulesets.core.character import CharacterData

DEPTH = 20
Stack = list[dict[str, Any]]


def push(stack: Stack, before: CharacterData, after: CharacterData, label: str, *, merge: bool) -> Stack:
    was: dict[str, Any] = {}
    for section in ("choices", "rulings"):
        old, new = getattr(before, section), getattr(after, section)
        if changed := {key: old.get(key) for key in old.keys() | new.keys() if old.get(key) != new.get(key)}:
            was[section] = changed
    if before.advances != after.advances:
        was["advances"] = before.advances
    if before.content != after.content:
        was["content"] = before.as_json().get("content", [])
    if not was or (merge and stack and stack[-1]["label"] == label):
        return stack
    return [*stack, {"label": label, "was": was}][-DEPTH:]


def forget_choices(stack: Stack, keys: Collection[str]) -> Stack:
    """Forgets the earlier answers to these choices."""
    if not keys:
        return stack
    kept = []
    for item in stack:
        choices = {key: answer for key, answer in item["was"].get("choices", {}).items() if key not in keys}
        if was := {section: old for section, old in (item["was"] | {"choices": choices}).items() if old != {}}:
            kept.append(item | {"was": was})
    return kept


def apply_last(document: CharacterData, stack: Stack) -> CharacterData:
    file = document.as_json()
    for section, was in stack[-1]["was"].items():
        if isinstance(was, dict):
            file[section] = {key: value for key, value in (file.get(section, {}) | was).items() if value is not None}
        else:
            file[section] = was
    return CharacterData.model_validate(file).with_rules(document.campaign_rules)
