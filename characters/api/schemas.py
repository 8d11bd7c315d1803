"""The shapes of the API's answers, and what its routes share."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Annotated, Any, Generic, Literal, TypeVar
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Query
from pydantic import BaseModel, Field

from characters.common.conflicts import require_unchanged
from characters.models import Character
from characters.services.access import Access, Need, get_access
from characters.services.approval import get_approval
from rulesets.core import limits
from rulesets.core.character import CharacterData
from rulesets.core.file import load

MOST_ON_A_PAGE = 200
T = TypeVar("T")
Revision = Annotated[int, Query(ge=0, description="The revision that you last read. Any other gives a 409.")]


class ErrorOut(BaseModel):
    detail: str


def responses(ok: Any, *errors: int, status: int = 200) -> dict[int, Any]:
    return {status: ok} | dict.fromkeys((400, 401, *errors), ErrorOut)


FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/CharacterData"}}},
    }
}
"""A character file is read by the rules' own reader, so that every interface refuses it in the same words."""


def read_file_body(request: HttpRequest) -> Any:
    return load(request.read(limits.EXPORT_BYTES + 1))


def lock_at_revision(request: HttpRequest, pk: UUID, need: Need, revision: int) -> Access:
    """Locks the character for a write. Call it inside a transaction."""
    access = get_access(request, pk, need, lock=True)
    message = f"The character is at revision {access.character.revision}, not {revision}. Read it again."
    require_unchanged(revision, access.character.revision, message)
    return access


class Paging(BaseModel):
    limit: int = Field(50, ge=1, le=MOST_ON_A_PAGE)
    offset: int = Field(0, ge=0, le=10**9)

    def of(self, items: Sequence[Any] | QuerySet[Any], show: Callable[[Any], Any]) -> dict[str, Any]:
        count = items.count() if isinstance(items, QuerySet) else len(items)
        return {"count": count, "items": [show(item) for item in items[self.offset : self.offset + self.limit]]}


class PageOut(BaseModel, Generic[T]):
    count: int
    items: list[T]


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
    seat, approval = character.current_seat, get_approval(character)
    return character.evaluation.as_json() | {
        "id": character.pk,
        "game": character.game_id,
        "name": character.name,
        "player": str(character.owner),
        "revision": character.revision,
        "changed_at": character.changed_at,
        "finished": character.is_finished,
        "campaign": seat.campaign_id if seat else None,
        "npc": seat is not None and seat.npc,
        "standing": seat.standing if seat else None,
        "approval": approval.state if approval else None,
    }


def describe_character(character: Character, *, trusted: bool = True) -> dict[str, Any]:
    return summarize_character(character) | (
        {"file": character.document} if trusted else {"file": None, "problems": None}
    )
