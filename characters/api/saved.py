"""Saved characters: reading, writing, creation dice, advances and downloads."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from ninja import Query, Router, Status
from pydantic import BaseModel, ConfigDict, Field

from characters.access import character_for, signed_in
from characters.advancement import advancing
from characters.api.errors import require_rate
from characters.api.rewriting import rewritten
from characters.api.schemas import (
    FILE_BODY,
    Page,
    Paging,
    Revision,
    Summary,
    Whole,
    answers,
    as_last_read,
    file_body,
    summary,
    whole,
)
from characters.dice import CHANCE
from characters.downloads import download
from characters.models import Character
from characters.refusal import Refused
from characters.transfer.exporting import export_character
from characters.transfer.importing import read_arrival, store
from characters.writing import Change, write
from rulesets.core import limits
from rulesets.core.file import from_json
from rulesets.core.questions import Dice
from rulesets.core.words import join_words, quoted

router = Router(tags=["Characters"])
WRITTEN = answers(Whole, 404, 409)


class ThrowOut(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    key: str
    faces: list[int]
    source: str
    again: bool
    at: datetime


class Grant(BaseModel):
    model_config = ConfigDict(extra="forbid")

    awards: dict[str, int] = Field({}, description='Such as {"xp": 12}. Empty for a level.')
    reason: str = Field("", max_length=limits.LINE)


@router.get("/characters", response=answers(Page[Summary]), summary="List your characters")
def list_characters(request: HttpRequest, paging: Query[Paging]) -> Any:
    mine = signed_in(request).characters.filter(deleted_at=None).select_related("seat__campaign").defer("undo")
    return paging.of(mine.order_by("created_at", "pk"), summary)


@router.post(
    "/characters", response=answers(Whole, 429, status=201), openapi_extra=FILE_BODY, summary="Import a character"
)
def create(request: HttpRequest) -> Any:
    """An illegal one is kept as a draft. Its dice are marked as imported."""
    require_rate(request, "transfer")
    arrival = read_arrival(file_body(request))

    def save(character: Character, change: Change) -> Character:
        write(character, change)
        return character

    with transaction.atomic():
        return Status(201, whole(store(arrival, Character(owner=signed_in(request)), save)))


@router.get("/characters/{pk}", response=answers(Whole, 404), summary="Read a character")
def read(request: HttpRequest, pk: UUID) -> Any:
    access = character_for(request, pk, "see")
    return whole(access.character, trusted=access.trusted)


@router.put("/characters/{pk}", response=WRITTEN, openapi_extra=FILE_BODY, summary="Replace a character's file")
def replace(request: HttpRequest, pk: UUID, revision: Revision) -> Any:
    """New dice count as typed in. A campaign's rulings, awards and dice policy bind as they do in the wizard."""
    sent = from_json(file_body(request))
    with transaction.atomic():
        access = as_last_read(request, pk, "edit", revision)
        write(access.character, rewritten(access, sent))
    return whole(access.character)


@router.delete("/characters/{pk}", response=answers(None, 404, 409, status=204), summary="Put a character in the bin")
@transaction.atomic
def delete(request: HttpRequest, pk: UUID, revision: Revision) -> Any:
    as_last_read(request, pk, "edit", revision).character.set_deleted(deleted=True)
    return Status(204, None)


@router.post("/characters/{pk}/finish", response=WRITTEN, summary="Finish a legal character")
@transaction.atomic
def finish(request: HttpRequest, pk: UUID, revision: Revision) -> Any:
    access = as_last_read(request, pk, "edit", revision)
    write(access.character, Change(access.character.document, by=access.user, finish=True))
    return whole(access.character)


@router.get("/characters/{pk}/dice", response=answers(Page[ThrowOut], 404), summary="List a character's creation dice")
def dice_log(request: HttpRequest, pk: UUID, paging: Query[Paging]) -> Any:
    return paging.of(character_for(request, pk, "see").character.throws.all(), ThrowOut.model_validate)


@router.post("/characters/{pk}/dice/{name}", response=WRITTEN, summary="Have the server roll creation dice")
@transaction.atomic
def roll_dice(request: HttpRequest, pk: UUID, name: str, revision: Revision, again: bool = False) -> Any:
    """`name` is a key of the file's `dice`. Only missing faces are thrown, unless `again` asks for a reroll."""
    access = as_last_read(request, pk, "edit", revision)
    character = access.character
    asked = {key: each for key, each in character.evaluation.questions.items() if isinstance(each, Dice)}
    question = asked.get(f"dice.{name}")
    if question is None:
        names = join_words((key.removeprefix("dice.") for key in asked), most=20) or "none"
        raise Refused(f"The rules do not ask for {quoted(name)} as things stand. They ask for {names}.")
    if again or question.missing(question.answer):
        faces = question.completed([] if again else question.answer, CHANCE)
        document = character.document.with_answers({question.key: faces, **dict.fromkeys(question.resets)})
        replaced = {question.key} if again else set()
        write(character, Change(document, by=access.user, thrown_again=replaced, outdated=set(question.resets)))
    return whole(character)


@router.post("/characters/{pk}/advances", response=WRITTEN, summary="Grant a level or an award")
@transaction.atomic
def grant(request: HttpRequest, pk: UUID, revision: Revision, given: Grant) -> Any:
    """In a campaign only a GM may. The player then spends it by replacing the file, with choices in that advance."""
    access = as_last_read(request, pk, "grant", revision)
    advancing.grant(access.character, access.user, given.awards, reason=given.reason)
    return whole(access.character)


@router.delete("/characters/{pk}/advances/last", response=WRITTEN, summary="Undo the last advance")
@transaction.atomic
def undo_advance(request: HttpRequest, pk: UUID, revision: Revision) -> Any:
    access = as_last_read(request, pk, "grant", revision)
    advancing.undo_advance(access.character, access.user)
    return whole(access.character)


@router.get("/characters/{pk}/export", response=answers(dict[str, Any], 404), summary="Export a character")
def export(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Its file with portrait, dice log, play state and history."""
    access = character_for(request, pk, "trusted")
    return download(export_character(access), "application/json", str(access.character), "json")
