"""The shapes of the API's answers, and what its routes share."""

from collections.abc import Callable
from datetime import datetime
from types import GenericAlias
from typing import Annotated, Any, Literal
from uuid import UUID

from django.http import HttpRequest
from ninja import Query
from ninja.pagination import LimitOffsetPagination
from pydantic import BaseModel, BeforeValidator, Field

from characters.common.conflicts import require_unchanged
from characters.models import Character
from characters.services.access import Access, Need, get_access
from characters.services.approval import get_approval
from characters.services.character_import import load_export
from rulesets.core import limits
from rulesets.core.character import CharacterData

Revision = Annotated[int, Query(ge=0, description="The revision that you last read. Any other gives a 409.")]


class ErrorOut(BaseModel):
    detail: str


def responses(ok: Any, *errors: int, status: int = 200) -> dict[int, Any]:
    """Return the schemas of a route's answers, by status. Any route may answer 400, 401, 503 or 507."""
    return {status: ok} | dict.fromkeys((400, 401, *errors, 503, 507), ErrorOut)


FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/CharacterData"}}},
    }
}
"""A character file is read by the rules' own reader, so that every interface refuses it in the same words."""


def read_file_body(request: HttpRequest) -> Any:
    """Return the JSON of a character file. If it is an export, the files of its history are left out."""
    return load_export(request.read(limits.EXPORT_BYTES + 1))[0]


def lock_at_revision(request: HttpRequest, pk: UUID, need: Need, revision: int) -> Access:
    """Lock the character for a write. Call it inside a transaction."""
    access = get_access(request, pk, need, lock=True)
    message = f"The character is at revision {access.character.revision}, not {revision}. Read it again."
    require_unchanged(revision, access.character.revision, message)
    return access


class Paging(LimitOffsetPagination):
    class Input(LimitOffsetPagination.Input):
        offset: int = Field(0, ge=0, le=10**9)  # A database fails on an offset beyond its integers.


def list_of(schema: type[BaseModel], describe: Callable[[Any], Any]) -> Any:
    """Return the type of a paged list. `describe` is called only for the items on the page."""
    return GenericAlias(list, Annotated[schema, BeforeValidator(describe)])


class ProblemOut(BaseModel):
    at: str
    severity: Literal["error", "ask", "notice"]
    message: str


class VerdictOut(BaseModel):
    legal: bool
    values: dict[str, int | float]
    problems: list[ProblemOut]


class CharacterSummaryOut(BaseModel):
    id: UUID
    game: str
    name: str
    player: str
    revision: int
    changed_at: datetime
    finished: bool
    legal: bool
    values: dict[str, int | float]
    campaign: UUID | None
    npc: bool
    standing: Literal["active", "retired", "dead"] | None
    approval: Literal["none", "submitted", "returned", "approved", "changed"] | None


class CharacterOut(CharacterSummaryOut):
    file: CharacterData | None = Field(description="For the character's owner and its GMs only, as are the problems.")
    problems: list[ProblemOut] | None


def summarize_character(character: Character) -> dict[str, Any]:
    seat = character.current_seat
    approval = get_approval(character)
    return character.evaluation.as_json() | {
        "id": character.pk,
        "game": character.game_id,
        "name": character.name,
        "player": character.player,
        "revision": character.revision,
        "changed_at": character.changed_at,
        "finished": character.is_finished,
        "campaign": seat.campaign_id if seat else None,
        "npc": seat is not None and seat.npc,
        "standing": seat.standing if seat else None,
        "approval": approval.state if approval else None,
    }


def describe_character(character: Character, *, trusted: bool = True) -> dict[str, Any]:
    details = {"file": character.document} if trusted else {"file": None, "problems": None}
    return summarize_character(character) | details


SUMMARIES = list_of(CharacterSummaryOut, summarize_character)
