"""Keeping every text that a later save shortened or replaced, so that History can give it back."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import Max, Q, QuerySet, TextField, Value
from django.db.models.functions import Concat

from characters.common.changes import PASSAGE, count_same_ends, find_pieces
from characters.models import Character, EarlierText, User
from characters.services.access import Access
from characters.services.history import visible_since
from rulesets.core import limits
from rulesets.core.character import CharacterData
from rulesets.core.entries import Entry
from rulesets.core.questions import Lines, Pick, Text

PLAY_NOTES = "play:notes"
GM_NOTES = "gm:"
"""The start of a key that ends with the campaign's id."""
GIVER = "giver:"
"""The start of a key that goes on with the id of the user who gave the character away."""


class Replacement(NamedTuple):
    """One text before and after a save."""

    key: str
    label: str
    old: str
    new: str


def keep_replaced_text(character: Character, key: str, label: str, old: str, new: str, by: User | None) -> None:
    """Keep `old`, unless `new` or the latest text that was kept only adds to it."""
    _keep_texts(character, [Replacement(key, label, old, new)], by)


def keep_replaced_answers(character: Character, new: CharacterData, by: User | None) -> None:
    """Keep whatever writing of the character's the new file no longer holds."""
    _keep_texts(character, _find_replacements(character, new), by)


def _find_replacements(character: Character, new: CharacterData) -> Iterator[Replacement]:
    old = character.document
    if (old.choices, old.advances) != (new.choices, new.advances):
        for key, question in character.evaluation.questions.items():
            is_written = isinstance(question, Pick) and not any(option.chosen for option in question.options)
            if (is_written or isinstance(question, Text | Lines)) and old.answer(key) != new.answer(key):
                yield Replacement(key, question.label, _as_text(old.answer(key)), _as_text(new.answer(key)))
    if old.content != new.content:
        entries = {(entry.kind, entry.id): entry for entry in new.content}
        for entry in old.content:
            if entry.source == "custom" and (new_entry := entries.get((entry.kind, entry.id))) != entry:
                yield Replacement(entry.key, entry.name, _as_text(entry), _as_text(new_entry))


def _keep_texts(character: Character, replacements: Iterable[Replacement], by: User | None) -> None:
    """Keep the texts in a few queries, as one save can remove thousands of entries."""
    rows = {
        key: EarlierText(
            character=character,
            key=key,
            label=label[: limits.LINE],
            pieces=[old],
            removed=removed[: limits.LINE],
            by=by,
        )
        for key, label, old, new in replacements
        if (removed := _find_removed(old, new)).strip()
    }
    if not rows:
        return
    newest = character.earlier_texts.filter(key__in=rows).values("key").annotate(last=Max("id")).values("last")
    shortened = []
    for latest in EarlierText.objects.filter(id__in=newest):
        [text] = latest.pieces
        [newer] = rows[latest.key].pieces
        if not _find_removed(newer, text):
            del rows[latest.key]
        elif len(text) > PASSAGE:
            latest.pieces = list(find_pieces(text, newer))
            shortened.append(latest)
    EarlierText.objects.bulk_update(shortened, ["pieces"], batch_size=500)
    EarlierText.objects.bulk_create(rows.values())


def leave_texts_with_giver(character: Character) -> None:
    """Make the earlier texts the owner's alone, before the character is given to somebody else."""
    texts = character.earlier_texts.exclude(key__startswith=GM_NOTES).exclude(key__startswith=GIVER)
    texts.update(key=Concat(Value(f"{GIVER}{character.owner_id}:"), "key", output_field=TextField()))


def visible_texts(access: Access) -> QuerySet[EarlierText]:
    """Return the texts that this user may see, newest first."""
    since = None if access.is_owner else visible_since(access)
    return EarlierText.objects.filter(build_text_filter(access, since)).order_by("-id")


def build_text_filter(access: Access, since: datetime | None) -> Q:
    """Match the texts that this user may see, which for any but the owner are those since `visible_since`.

    A GM's notes are for that campaign's GMs alone.
    """
    visible = ~Q(key__startswith=GM_NOTES) & ~Q(key__startswith=GIVER)
    if not access.is_owner:
        visible &= Q(at__gte=since)
    if access.is_gm:
        visible |= Q(key=f"{GM_NOTES}{access.character.seat.campaign_id}")
    return Q(character=access.character.pk) & (visible | Q(key__startswith=f"{GIVER}{access.user.pk}:"))


def read_texts(texts: QuerySet[EarlierText]) -> Iterator[tuple[EarlierText, str]]:
    """Yield each row with its whole text. `texts` are those of one key, from the newest on."""
    text = ""
    for row in texts.iterator():
        text = "".join(piece if isinstance(piece, str) else text[slice(*piece)] for piece in row.pieces)
        yield row, text


def _find_removed(old: str, new: str) -> str:
    """Return the passage of `old` from the first to the last character that `new` does not have in its place."""
    start, end = count_same_ends(old, new)
    return old[start : len(old) - end]


def _as_text(answer: object) -> str:
    if isinstance(answer, Entry):
        return "\n".join(filter(None, (answer.name, answer.detail, answer.text)))
    if isinstance(answer, list):
        return "\n".join(map(_as_text, answer))
    if isinstance(answer, dict):
        return ": ".join(map(_as_text, answer.values()))
    return "" if answer is None else str(answer)
