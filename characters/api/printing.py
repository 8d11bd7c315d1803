from typing import Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from pydantic import BaseModel, Field

from characters.access import character_for
from characters.api.schemas import answers
from characters.downloads import download
from characters.sheets.paper import Paper
from characters.sheets.printing.pdfs import character_pdf

router = Router(tags=["Characters"])
PDF = {"responses": {200: {"content": {"application/pdf": {"schema": {"type": "string", "format": "binary"}}}}}}


class Choices(BaseModel):
    size: Literal["a4", "letter"] = "a4"
    ink_saving: bool = False
    fillable: bool = False
    story: bool = True
    secrets: bool = Field(False, description="Only for the character's owner and its GMs.")
    working: bool = False


@router.get("/characters/{pk}/sheet.pdf", response=answers(None, 404, 429, 503), openapi_extra=PDF, summary="Print")
def pdf(request: HttpRequest, pk: UUID, choices: Query[Choices]) -> HttpResponse:
    """The header Musterbook-Undrawable lists the code points, if any, that no font could draw."""
    access = character_for(request, pk, "see")
    made = character_pdf(request, access, Paper(**choices.model_dump()))
    response = download(made.data, "application/pdf", str(access.character), "pdf")
    if made.undrawable:
        response["Musterbook-Undrawable"] = " ".join(f"U+{ord(each):04X}" for each in made.undrawable[:100])
    return response
