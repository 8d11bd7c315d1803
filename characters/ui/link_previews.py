"""The title, summary and picture that a chat program shows for a link.

Everybody in the chat sees them without opening the link, so they hold no person's name, no story and no notes.
"""

from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from characters.common.hashing import fingerprint
from characters.common.http import build_public_url
from characters.models import Campaign, Character
from characters.ui.preview_picture import SIZE, PreviewCard, draw_card

SITE_CARD = PreviewCard(
    "Musterbook", "Build a character without the book, then play from its sheet", "Character builder"
)


class LinkPreview(NamedTuple):
    """What parts/link_preview.html writes into a page's head."""

    title: str
    summary: str
    url: str
    picture_url: str
    picture_size: tuple[int, int] = SIZE


def build_share_card(character: Character) -> PreviewCard:
    game = character.game
    return PreviewCard(str(character), character.evaluation.sheet.tagline, game.name, game.id)


def build_invitation_card(campaign: Campaign) -> PreviewCard:
    return PreviewCard(campaign.name, "You are invited to play", f"{campaign.game.name} campaign", campaign.game_id)


def preview_site(request: HttpRequest, title: str = SITE_CARD.title, summary: str = SITE_CARD.subtitle) -> LinkPreview:
    return _build_preview(request, title, summary, reverse("site_picture"))


def preview_character(request: HttpRequest, character: Character) -> LinkPreview:
    card = build_share_card(character)
    # A chat program keeps a picture by its address, so the address changes with the picture.
    picture = f"{reverse('shared_picture', args=[character.share_token])}?{fingerprint([card, character.portrait_tag])}"
    return _build_preview(request, card.title, " · ".join(filter(None, (card.subtitle, card.heading))), picture)


def preview_invitation(request: HttpRequest, campaign: Campaign) -> LinkPreview:
    picture = f"{reverse('invitation_picture', args=[campaign.invitation])}?{fingerprint(campaign.name)}"
    game = campaign.game
    return _build_preview(request, f"Join {campaign.name}", f"A campaign of {game.name}. {game.pitch}", picture)


def picture_response(card: PreviewCard, portrait: bytes | None = None) -> HttpResponse:
    return HttpResponse(draw_card(card, portrait), "image/jpeg")


def _build_preview(request: HttpRequest, title: str, summary: str, picture_path: str) -> LinkPreview:
    return LinkPreview(title, summary, build_public_url(request, request.path), build_public_url(request, picture_path))
