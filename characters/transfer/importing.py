"""One character from a file. All is read and judged before anything is stored."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile

from characters.campaigns.binding import seat_of, table_of, witness
from characters.history.models import Version
from characters.models import Character, Throw
from characters.play import saving
from characters.portraits import images
from characters.transfer.formats import Past, Record, validated
from characters.writing import Change
from rulesets.core.character import Character as Document
from rulesets.core.evaluation import evaluate
from rulesets.core.file import RECORD, UnreadableError, from_json

UNMENDABLE = ("content", "adjustments", "advances")
"""A fault in these has no question in the wizard, so a draft that had one could never be finished."""


@dataclass
class Arrival:
    document: Document
    record: Record
    jpeg: bytes | None
    history: list[tuple[Past, dict[str, Any]]]


def read_arrival(raw: Any, *, vouched: bool = False) -> Arrival:
    """With `vouched`, a GM imports it with its campaign, and so stands behind what that campaign gave."""
    document = from_json(raw)
    if vouched:
        document = _as_claimed(
            document, Document.model_validate({key: raw[key] for key in raw.keys() & Document.model_fields})
        )
    require_mendable(document)
    record = validated(Record, raw.get(RECORD) or {}, RECORD)
    history = []
    for number, past in enumerate(record.history):
        try:
            earlier = from_json(past.file)
        except UnreadableError as error:
            raise UnreadableError(f"In {RECORD}.history.{number}: {error}") from error
        if earlier.game != document.game:
            raise UnreadableError(f"In {RECORD}.history.{number}: it is of another game.")
        history.append((past, earlier.as_json()))
    return Arrival(document, record, _portrait(record), history)


def require_mendable(document: Document) -> None:
    for problem in evaluate(document).errors:
        if problem.key in UNMENDABLE and not problem.ask:
            raise UnreadableError(problem.message)


def _as_claimed(document: Document, claimed: Document) -> Document:
    pairs = zip(document.content, claimed.content, strict=True)
    content = [claim if claim.source == "campaign" else entry for entry, claim in pairs]
    return document.with_content(content).with_adjustments(claimed.adjustments)


def _portrait(record: Record) -> bytes | None:
    if not record.portrait:
        return None
    try:
        return images.shrink(UploadedFile(io.BytesIO(record.portrait), size=len(record.portrait)))
    except ValidationError as error:
        raise UnreadableError(f"In {RECORD}.portrait: {error.messages[0]}") from error


def store(arrival: Arrival, character: Character, save: Callable[[Character, Change], Character]) -> Character:
    """`character` is new, with its owner and any seat. `save` writes it, or returns the one that a resend made."""
    record, document = arrival.record, arrival.document
    character.game_id = document.game
    throws = _logged_throws(arrival, character)
    character.revision = max(len(throws), *(past.revision for past, _ in arrival.history), 0)
    evaluation = evaluate(document.at(table_of(character)))
    # A bare file does not say whether its writer was done, so a legal one is taken to be.
    finish = evaluation.legal and (record.finished or not record.history)
    character.visited = list(evaluation.steps) if record.finished or not record.history else []
    dice = None if throws else Throw.Source.IMPORTED
    saved = save(
        character, Change(document, by=character.owner, as_gm=True, event="Imported", dice=dice, finish=finish)
    )
    if saved is not character:
        return saved

    for throw in throws:
        throw.character = character
    Throw.objects.bulk_create(throws)
    if seat := seat_of(character):
        witness(seat, throws, outside=True)
    _put_history_first(arrival, character)
    if arrival.jpeg:
        images.store(character, arrival.jpeg)
    if record.play != saving.SavedPlay():
        saving.load(character, record.play)
    return character


def _logged_throws(arrival: Arrival, character: Character) -> list[Throw]:
    """The export's own log, which keeps its rerolls, if it leads to the dice in the file. Else none."""
    standing: dict[str, list[int]] = {}
    for thrown in arrival.record.dice_log:
        standing[thrown.key] = [*([] if thrown.again else standing.get(thrown.key, [])), *thrown.faces]
    if standing != {f"dice.{name}": faces for name, faces in arrival.document.dice.items() if faces}:
        return []
    return [
        Throw(revision=number, source=Throw.Source.IMPORTED, **thrown.model_dump(exclude={"source"}))
        for number, thrown in enumerate(arrival.record.dice_log, 1)
    ]


def _put_history_first(arrival: Arrival, character: Character) -> None:
    """The history is in the order of its rows, and the import's own entry has to come last."""
    if not arrival.history:
        return
    own = character.versions.get()
    earlier = [
        Version(character=character, revision=past.revision, file=file, event=_told(past), began_at=past.at, at=past.at)
        for past, file in arrival.history
    ]
    own.delete()
    Version.objects.bulk_create([*earlier, own], batch_size=200)


def _told(past: Past) -> str:
    """Nobody here can vouch for it, so it says where it came from."""
    if past.event.endswith("imported)"):
        return past.event
    return f"{past.event} (by {past.by}, imported)" if past.by else f"{past.event} (imported)"
