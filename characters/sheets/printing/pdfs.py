"""Renders one character's PDF, which is quick enough to do within a request."""

from typing import Any

from django.http import HttpRequest

from characters.common.errors import Refused
from characters.common.errors import TooMany as TooMany
from characters.models import Character
from characters.services import rates
from characters.services.access import Access
from characters.sheets import pango
from characters.sheets.paper import Paper, Pdf, render, render_blank
from characters.sheets.printing.contents import build_printed, restrict_paper
from rulesets.core.game import Game


class NoPango(Refused):
    """The server cannot load Pango, and so makes no PDF. Pages have the browser print instead."""

    status = 503


def character_pdf(request: HttpRequest, access: Access, paper: Paper) -> Pdf:
    """Render the sheet that this reader may have. Raise `NoPango` or `TooMany` if it cannot be made now."""
    return render_sheet(request, access.character, access, paper)


def render_sheet(request: HttpRequest, character: Character, access: Access | None, paper: Paper) -> Pdf:
    """Render a sheet, without secrets unless for the owner or a GM. `access` is None for a visitor."""
    require_printing(request)
    paper = restrict_paper(paper, access)
    return render([build_printed(request, character, access, paper)], paper)


def blank_sheet_pdf(request: HttpRequest, game: Game[Any], paper: Paper) -> Pdf:
    require_printing(request)
    return render_blank(game, paper)


def require_printing(request: HttpRequest) -> None:
    """Count one PDF against the rate, or raise `NoPango` or `TooMany`."""
    if pango.find_fault():
        raise NoPango(
            "This server makes no PDFs, because it cannot load Pango. Its start-up message says why. "
            "Print the sheet from a browser instead."
        )
    rates.require(request, "pdf")
