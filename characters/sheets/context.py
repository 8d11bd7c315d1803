"""Template context that several of the sheet's pages share."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse

from characters.common.http import build_public_url
from characters.models import Character
from characters.services.access import Access

MOST_LETTERS_NAMED = 12


def sheet_context(character: Character, access: Access | None) -> dict[str, Any]:
    """Return what the head of a sheet's page shows.

    `access` is None for a visitor by the share link, whose addresses never hold the character's id.
    """

    def address(own: str, shared: str) -> str:
        return reverse(own, args=[character.pk]) if access else reverse(shared, args=[character.share_token])

    visitors_portrait = address("portrait", "shared_portrait") if character.portrait_tag else ""
    return {
        "character": character,
        "game": character.game,
        "sheet": character.evaluation.sheet,
        "access": access,
        "portrait_url": character.portrait_url if access else visitors_portrait,
        "sheet_url": address("sheet", "shared"),
        "pdf_url": address("pdf", "shared_pdf"),
        "paper_url": address("paper", "shared_paper"),
        "print_url": address("print", "shared_print"),
        "text_url": address("text", "shared_text"),
    }


def missing_letters_context(undrawable: str) -> dict[str, Any]:
    """Return what printing/missing_letters.html shows."""
    named = [(each, f"U+{ord(each):04X}") for each in undrawable[:MOST_LETTERS_NAMED]]
    return {"missing": named, "more_missing": len(undrawable) - len(named)}


def build_share_url(request: HttpRequest, character: Character) -> str:
    return build_public_url(request, reverse("shared", args=[character.share_token])) if character.share_token else ""
