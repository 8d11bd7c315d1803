"""The frames that a character's pages and a campaign's pages share."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from characters.models import Member
from characters.services.access import Access


def render_character_page(request: HttpRequest, access: Access, template: str, **context: Any) -> HttpResponse:
    """Render a template that includes parts/character_header.html."""
    character = access.character
    frame = {"access": access, "character": character, "game": character.game, "sheet": character.evaluation.sheet}
    return render(request, template, frame | context)


def render_campaign_page(request: HttpRequest, member: Member, template: str, **context: Any) -> HttpResponse:
    """Render a template that extends campaigns/base.html."""
    frame = {"member": member, "campaign": member.campaign, "game": member.campaign.game}
    return render(request, template, frame | context)
