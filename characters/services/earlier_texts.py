"""Keeping every text that a later save shortened or replaced, so that History can give it back."""

from bisect import bisect
from collections.abc import Iterator

from django.db.models import QuerySet

from characters.models import Character, EarlierText, User
from characters.services.access import Access
from characters.services.history import visible_since
from rulesets.core import limits
from rulesets.core.character import CharacterData
from rulesets.core.questions import Lines, Pick, Text

PLAY_NOTES = "play:notes"
GM_NOTES = "gm:"
"""The start of a key that ends with the campaign's id."""


def keep_replaced_text(character: Character, key: str, label: str, old: str, new: str, by: User | None) -> None:
    """Keep `old`, unless `new` or the latest text that was kept only adds to it."""
    _, _, removed = _find_edit(new, old)
    if not removed.strip():
        return
    latest = character.earlier_texts.filter(key=key).order_by("id").last()
    if latest:
        if not _find_edit(latest.piece, old)[2]:
            return
        latest.start, latest.end, latest.piece = _find_edit(old, latest.piece)
        latest.save(update_fields=["start", "end", "piece"])
    character.earlier_texts.create(
        key=key, label=label[: limits.LINE], piece=old, removed=removed[: limits.LINE], by=by
    )


def keep_replaced_answers(character: Character, new: CharacterData, by: User | None) -> None:
    """Keep whatever writing of the character's the new file no longer holds."""
    old = character.document
    if (old.choices, old.advances) != (new.choices, new.advances):
        for key, question in character.evaluation.questions.items():
            is_written = isinstance(question, Pick) and not any(option.chosen for option in question.options)
            if (is_written or isinstance(question, Text | Lines)) and old.answer(key) != new.answer(key):
                old_text, new_text = (_as_text(each.answer(key)) for each in (old, new))
                keep_replaced_text(character, key, question.label, old_text, new_text, by)
    if old.content != new.content:
        texts = {(entry.kind, entry.id): entry.text for entry in new.content}
        for entry in old.content:
            if entry.source == "custom":
                new_text = texts.get((entry.kind, entry.id), "")
                keep_replaced_text(character, f"{entry.kind}:{entry.id}", entry.name, entry.text, new_text, by)


def visible_texts(access: Access) -> QuerySet[EarlierText]:
    """Return the texts that this user may see, newest first. A GM's notes are for that campaign's GMs alone."""
    texts = access.character.earlier_texts.order_by("-id")
    visible = texts.exclude(key__startswith=GM_NOTES)
    if not access.is_owner:
        visible = visible.filter(at__gte=visible_since(access))
    if access.is_gm:
        visible |= texts.filter(key=f"{GM_NOTES}{access.character.seat.campaign_id}")
    return visible


def read_texts(texts: QuerySet[EarlierText]) -> Iterator[tuple[EarlierText, str]]:
    """Yield each row with its whole text. `texts` are those of one key, from the newest on."""
    text = ""
    for row in texts.iterator():
        text = text[: row.start] + row.piece + text[row.end :]
        yield row, text


def _find_edit(source: str, target: str) -> tuple[int, int, str]:
    """Return the start and end of the passage in `source` to replace, and what to put there, to get `target`."""
    start = _count_same(source, target)
    same_end = _count_same(source[start:][::-1], target[start:][::-1])
    return start, len(source) - same_end, target[start : len(target) - same_end]


def _count_same(first: str, second: str) -> int:
    """Count the characters that two texts begin with alike."""
    lengths = range(1, min(len(first), len(second)) + 1)
    return bisect(lengths, False, key=lambda length: first[:length] != second[:length])


def _as_text(answer: object) -> str:
    if isinstance(answer, list):
        return "\n".join(map(_as_text, answer))
    if isinstance(answer, dict):
        return ": ".join(map(_as_text, answer.values()))
    return "" if answer is None else str(answer)
