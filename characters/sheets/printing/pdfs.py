"""Renders one character's PDF, which is quick enough to do within a request."""

from django.http import HttpRequest

from characters.common.errors import Refused
from characters.common.errors import TooMany as TooMany
from characters.models import Character
from characters.services import rates
from characters.services.access import Access
from characters.sheets import pango
from characters.sheets.paper import Paper, Pdf, render
from characters.sheets.printing.contents import build_printed, restrict_paper


class NoPango(Refused):
    """The server lacks Pango. The message says how to install it."""

    status = 503


def character_pdf(request: HttpRequest, access: Access, paper: Paper) -> Pdf:
    """Render the sheet that this reader may have. Raise `NoPango` or `TooMany` if it cannot be made now."""
    return render_sheet(request, access.character, access, paper)


def render_sheet(request: HttpRequest, character: Character, access: Access | None, paper: Paper) -> Pdf:
    """Render a sheet, without secrets unless for the owner or a GM. `access` is None for a visitor."""
    require_printing(request)
    paper = restrict_paper(paper, access)
    return render([build_printed(request, character, access, paper)], paper)


def require_printing(request: HttpRequest) -> None:
    """Count one PDF against the rate, or raise `NoPango` or `TooMany`."""
    if fault := pango.find_fault():
        raise NoPango(pango.explain_fault(fault))
    rates.require(request, "pdf")
