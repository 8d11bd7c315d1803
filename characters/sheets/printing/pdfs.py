"""The PDFs that are quick enough to make within a request."""

from typing import Any

from django.http import HttpRequest

from characters.common.errors import Refused
from characters.common.errors import TooMany as TooMany
from characters.models import Character
from characters.services import rates
from characters.services.access import Access
from characters.sheets import pango
from characters.sheets.paper import Paper, Pdf, render, render_blank
from characters.sheets.printing.particulars import allowed, particulars
from rulesets.core.game import Game


class NoPango(Refused):
    """The message says how to install it."""

    status = 503


def character_pdf(request: HttpRequest, access: Access, paper: Paper) -> Pdf:
    """Secrets are left out unless `access` is trusted, whatever `paper` says. Raises as `before_rendering` does."""
    return _sheet(request, access.character, access, paper)


def visitor_pdf(request: HttpRequest, character: Character, paper: Paper) -> Pdf:
    """For somebody who came by the share link."""
    return _sheet(request, character, None, paper)


def blank_pdf(request: HttpRequest, game: Game[Any], paper: Paper) -> Pdf:
    before_rendering(request)
    return render_blank(game, paper)


def before_rendering(request: HttpRequest) -> None:
    """Raises NoPango or TooMany."""
    if advice := pango.missing():
        raise NoPango(advice)
    rates.require(request, "pdf")


def _sheet(request: HttpRequest, character: Character, access: Access | None, paper: Paper) -> Pdf:
    before_rendering(request)
    paper = allowed(paper, access)
    return render([particulars(request, character, access, paper)], paper)
