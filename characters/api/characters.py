"""Saved characters: reading, writing, creation dice, advances and downloads."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from ninja import Query, Router, Status
from ninja.pagination import paginate
from pydantic import BaseModel, ConfigDict, Field

from characters.api.replacement import merge_replacement
from characters.api.schemas import (
    FILE_BODY,
    SUMMARIES,
    CharacterOut,
    Paging,
    Revision,
    describe_character,
    lock_at_revision,
    read_file_body,
    responses,
)
from characters.common.errors import Refused
from characters.common.http import download_response
from characters.models import CreationRoll
from characters.services import advancement, rates
from characters.services.access import get_access, get_user
from characters.services.character_export import export_character
from characters.services.character_import import import_file
from characters.services.dice import RANDOM
from characters.services.saving import NewDice, finish_character, save_player_edit
from characters.sheets.paper import Paper
from characters.sheets.printing.pdfs import character_pdf
from rulesets.core import limits
from rulesets.core.file import from_json
from rulesets.core.questions import DiceQuestion
from rulesets.core.words import join_words, quoted

router = Router(tags=["Characters"])
WRITE_RESPONSES = responses(CharacterOut, 404, 409)
PDF = {"responses": {200: {"content": {"application/pdf": {"schema": {"type": "string", "format": "binary"}}}}}}


class CreationRollOut(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    key: str
    faces: list[int]
    source: str
    again: bool
    at: datetime


class GrantIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    awards: dict[str, int] = Field({}, description='Such as {"xp": 12}. Empty for a level.')
    reason: str = Field("", max_length=limits.LINE)


@router.get("/characters", response=responses(SUMMARIES), summary="List your characters")
@paginate(Paging)
def list_characters(request: HttpRequest) -> Any:
    mine = get_user(request).characters.filter(deleted_at=None).select_related("seat__campaign").defer("undo")
    return mine.order_by("created_at", "pk")


@router.post(
    "/characters",
    response=responses(CharacterOut, 429, status=201),
    openapi_extra=FILE_BODY,
    summary="Import a character",
)
def import_character(request: HttpRequest) -> Any:
    """An illegal character is kept as a draft. Its dice are marked as imported."""
    rates.require(request, "transfer")
    character = import_file(get_user(request), request.read(limits.EXPORT_BYTES + 1))
    return Status(201, describe_character(character))


@router.get("/characters/{pk}", response=responses(CharacterOut, 404), summary="Read a character")
def read_character(request: HttpRequest, pk: UUID) -> Any:
    access = get_access(request, pk, "see")
    return describe_character(access.character, trusted=access.is_owner_or_gm)


@router.put("/characters/{pk}", response=WRITE_RESPONSES, openapi_extra=FILE_BODY, summary="Replace a character's file")
def replace_character(request: HttpRequest, pk: UUID, revision: Revision) -> Any:
    """New dice count as typed in. A campaign's rulings, awards and dice policy bind as they do in the wizard."""
    sent = from_json(read_file_body(request))
    with transaction.atomic():
        access = lock_at_revision(request, pk, "edit", revision)
        dice = NewDice(CreationRoll.Source.TYPED)
        save_player_edit(
            access.character, merge_replacement(access, sent), by=access.user, label="Change by the API", dice=dice
        )
    return describe_character(access.character)


@router.delete("/characters/{pk}", response=responses(None, 404, 409, status=204), summary="Put a character in the bin")
@transaction.atomic
def delete_character(request: HttpRequest, pk: UUID, revision: Revision) -> Any:
    lock_at_revision(request, pk, "edit", revision).character.set_deleted(deleted=True)
    return Status(204, None)


@router.post("/characters/{pk}/finish", response=WRITE_RESPONSES, summary="Finish a legal character")
@transaction.atomic
def mark_finished(request: HttpRequest, pk: UUID, revision: Revision) -> Any:
    access = lock_at_revision(request, pk, "edit", revision)
    finish_character(access.character, by=access.user)
    return describe_character(access.character)


@router.get(
    "/characters/{pk}/dice", response=responses(list[CreationRollOut], 404), summary="List a character's creation dice"
)
@paginate(Paging)
def list_creation_rolls(request: HttpRequest, pk: UUID) -> Any:
    return get_access(request, pk, "see").character.creation_rolls.all()


@router.post("/characters/{pk}/dice/{name}", response=WRITE_RESPONSES, summary="Have the server roll creation dice")
@transaction.atomic
def roll_dice(request: HttpRequest, pk: UUID, name: str, revision: Revision, again: bool = False) -> Any:
    """`name` is a key of the file's `dice`. Only missing faces are thrown, unless `again` asks for a reroll."""
    access = lock_at_revision(request, pk, "edit", revision)
    character = access.character
    asked = {key: each for key, each in character.evaluation.questions.items() if isinstance(each, DiceQuestion)}
    question = asked.get(f"dice.{name}")
    if question is None:
        names = join_words((key.removeprefix("dice.") for key in asked), most=20) or "none"
        raise Refused(f"The rules do not ask for {quoted(name)} as things stand. They ask for {names}.")
    if again or question.missing(question.answer):
        faces = question.completed([] if again else question.answer, RANDOM)
        dice = NewDice(rerolled={question.key} if again else set())
        save_player_edit(character, dice.enter(character.document, [(question, faces)]), by=access.user, dice=dice)
    return describe_character(character)


@router.post("/characters/{pk}/advances", response=WRITE_RESPONSES, summary="Grant a level or an award")
@transaction.atomic
def grant_advance(request: HttpRequest, pk: UUID, revision: Revision, given: GrantIn) -> Any:
    """In a campaign only a GM may. The player then spends it by replacing the file, with choices in that advance."""
    access = lock_at_revision(request, pk, "grant", revision)
    advancement.grant_advance(access.character, access.user, given.awards, reason=given.reason)
    return describe_character(access.character)


@router.delete("/characters/{pk}/advances/last", response=WRITE_RESPONSES, summary="Undo the last advance")
@transaction.atomic
def undo_advance(request: HttpRequest, pk: UUID, revision: Revision) -> Any:
    access = lock_at_revision(request, pk, "grant", revision)
    advancement.undo_advance(access.character, access.user)
    return describe_character(access.character)


@router.get("/characters/{pk}/export", response=responses(dict[str, Any], 404), summary="Export a character")
def download_export(request: HttpRequest, pk: UUID) -> HttpResponse:
    """The export is the character's file with its portrait, dice log, play state and history."""
    access = get_access(request, pk, "owner_or_gm")
    return download_response(export_character(access).content, "application/json", str(access.character), "json")


class PaperIn(BaseModel):
    size: Literal["a4", "letter"] = "a4"
    ink_saving: bool = False
    fillable: bool = False
    story: bool = True
    secrets: bool = Field(False, description="Only for the character's owner and its GMs.")
    working: bool = False


@router.get("/characters/{pk}/sheet.pdf", response=responses(None, 404, 429), openapi_extra=PDF, summary="Print")
def download_pdf(request: HttpRequest, pk: UUID, choices: Query[PaperIn]) -> HttpResponse:
    """The header Musterbook-Undrawable lists the code points, if any, that no font could draw."""
    access = get_access(request, pk, "see")
    made = character_pdf(request, access, Paper(**choices.model_dump()))
    response = download_response(made.data, "application/pdf", str(access.character), "pdf")
    if made.undrawable:
        response["Musterbook-Undrawable"] = " ".join(f"U+{ord(each):04X}" for each in made.undrawable[:100])
    return response
