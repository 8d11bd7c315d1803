"""Gathers what goes on one reader's copy of a character. It never tells more than that reader's web pages do.

Throughout, `access` is None for a visitor who came by the share link.
"""

from dataclasses import replace

from django.http import HttpRequest
from django.utils import timezone

from characters.models import Character
from characters.services import portraits
from characters.services.access import Access
from characters.services.approval import get_approval
from characters.services.dice import DiceLog
from characters.services.play_state import read_form_values
from characters.sheets.context import build_share_url
from characters.sheets.paper import Paper, Printed
from rulesets.core.play.kit import Kit
from rulesets.core.sheet import Line, Section
from rulesets.core.values import Term, Value


def restrict_paper(paper: Paper, access: Access | None) -> Paper:
    """Turn off the secrets, unless the reader is the owner or a GM."""
    return paper if access and access.is_owner_or_gm else replace(paper, secrets=False)


def build_printed(request: HttpRequest, character: Character, access: Access | None, paper: Paper) -> Printed:
    dice = DiceLog(character.creation_rolls.all()).summary
    printed = Printed(
        character.evaluation,
        portrait=portraits.load_portrait(character),
        share_url=get_share_url(request, character, access),
        revision=character.revision,
        date=timezone.localdate(character.changed_at),
        dice_note=f"Dice: {dice.lower()}" if dice else "",
    )
    if access is None:
        return printed
    if paper.fillable and access.is_owner_or_gm:
        printed = _add_play(printed, character)
    seat = access.seat
    approval = get_approval(character)
    return replace(
        printed,
        player="NPC" if seat and seat.npc else character.player,
        campaign=seat.campaign.name if seat else "",
        approval=approval.on_paper if approval else "",
    )


def get_share_url(request: HttpRequest, character: Character, access: Access | None) -> str:
    """Return the share link if this reader has it already. It is the owner's to hand out, so a GM is not given it."""
    return build_share_url(request, character) if access is None or access.is_owner else ""


def _add_play(printed: Printed, character: Character) -> Printed:
    """Add the pools and notes from play, which on paper are only for the owner and GMs."""
    pools, notes, kit = read_form_values(character)
    lines = []
    for number, pool in enumerate(pool for pool in kit.pools.values() if pool.own or pool.item or pool.track):
        # Its own key is the player's text, and a dot in a field's name means a parent field.
        value = Value(f"own:{number}", pool.label, (Term("Size", pool.size),))
        pools[value.key] = pool.shown
        lines.append(Line(pool.label, "" if pool.track else f"({pool.size_shown})", value, pool=True))
    lines += _list_stat_damage(kit)
    sections = [Section("From play", "list", lines)] if lines else []
    return replace(printed, pools=pools, notes=notes, sections=sections)


def _list_stat_damage(kit: Kit) -> list[Line]:
    hurt = (pool for pool in kit.pools.values() if pool.score and not pool.full)
    return [Line(pool.label, pool.shown, note=f"damaged, from {pool.size_shown}") for pool in hurt]
