"""The frames that a character's pages and a campaign's pages share."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from characters.models import Member
from characters.services.access import Access


def render_character_page(request: HttpRequest, access: Access, template: str, **more: Any) -> HttpResponse:
    """A template that includes parts/character_header.html."""
    character = access.character
    context = {"access": access, "character": character, "game": character.game, "sheet": character.evaluation.sheet}
    return render(request, template, context | more)


def render_campaign_page(request: HttpRequest, me: Member, template: str, **context: Any) -> HttpResponse:
    """A template that extends campaigns/base.html."""
    return render(request, template, {"me": me, "campaign": me.campaign, "game": me.campaign.game, **context})
