"""The PDFs that are quick enough to make within a request."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest

from characters.common.errors import Refused
from characters.models import Character
from characters.services import rates
from characters.services.access import Access
from characters.sheets import pango
from characters.sheets.paper import Paper, Pdf, render, render_blank
from characters.sheets.printing import copies
from characters.sheets.printing.keys import key_of
from characters.sheets.printing.particulars import allowed, particulars
from rulesets.core.game import Game


class NoPango(Refused):
    """The message says how to install it."""


class TooMany(Refused):
    """The "pdf" rate is used up."""


def character_pdf(request: HttpRequest, access: Access, paper: Paper) -> Pdf:
    """Secrets are left out unless `access` is trusted, whatever `paper` says. Raises as `before_rendering` does."""
    return _sheet(request, access.character, access, paper)


def visitor_pdf(request: HttpRequest, character: Character, paper: Paper) -> Pdf:
    """For somebody who came by the share link."""
    return _sheet(request, character, None, paper)


def blank_pdf(request: HttpRequest, game: Game[Any], paper: Paper) -> Pdf:
    return _once(request, key_of("blank", game, [], paper), lambda: render_blank(game, paper))


def before_rendering(request: HttpRequest) -> None:
    """Raises NoPango or TooMany. A copy from the cache costs nothing, so it is never counted."""
    if advice := pango.missing():
        raise NoPango(advice)
    if not rates.allow(request, "pdf"):
        raise TooMany("That is too many new PDFs at once. Wait a minute, and try again.")


def _sheet(request: HttpRequest, character: Character, access: Access | None, paper: Paper) -> Pdf:
    paper = allowed(paper, access)
    printed = [particulars(request, character, access, paper)]
    return _once(request, key_of("sheet", character.game, printed, paper), lambda: render(printed, paper), character)


def _once(request: HttpRequest, key: str, make: Callable[[], Pdf], character: Character | None = None) -> Pdf:
    if (pdf := copies.find(key)) is None:
        before_rendering(request)
        pdf = make()
        copies.keep(key, pdf, character=character)
    return pdf
