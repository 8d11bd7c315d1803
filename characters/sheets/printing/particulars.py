"""What one reader's copy of a character holds. It never tells more than that reader's web pages do."""

from dataclasses import replace

from django.http import HttpRequest
from django.utils import timezone

from characters.models import Character
from characters.services import portraits
from characters.services.access import Access
from characters.services.approval import get_approval
from characters.services.dice import DiceLog
from characters.sheets.context import build_share_url
from characters.sheets.paper import Paper, Printed
from characters.sheets.printing.from_play import with_play


def allowed(paper: Paper, access: Access | None) -> Paper:
    """`access` is None for a visitor by the share link."""
    return paper if access and access.is_owner_or_gm else replace(paper, secrets=False)


def particulars(request: HttpRequest, character: Character, access: Access | None, paper: Paper) -> Printed:
    dice = DiceLog(character.creation_rolls.all()).summary
    printed = Printed(
        character.evaluation,
        portrait=portraits.load_portrait(character),
        share_url=known_link(request, character, access),
        revision=character.revision,
        date=timezone.localdate(character.changed_at),
        dice_note=f"Dice: {dice.lower()}" if dice else "",
    )
    if access is None:
        return printed
    if paper.fillable and access.is_owner_or_gm:
        printed = with_play(printed, character)
    seat, approval = access.seat, get_approval(character)
    return replace(
        printed,
        player="NPC" if seat and seat.npc else str(character.owner),
        campaign=seat.campaign.name if seat else "",
        approval=approval.on_paper if approval else "",
    )


def known_link(request: HttpRequest, character: Character, access: Access | None) -> str:
    """The link is the owner's to hand out. Even a GM is not given it."""
    return build_share_url(request, character) if access is None or access.is_owner else ""
