"""The campaign's first page."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from characters.campaigns.access import campaign_page, membership
from characters.campaigns.approval import Approval, approval_of
from characters.campaigns.models import Member, Seat
from characters.campaigns.npcs import NpcForm
from characters.campaigns.party import compare
from characters.campaigns.people import invitation_url
from characters.campaigns.seating import seated
from characters.digests import digest
from characters.downloads import download
from characters.live import live, nothing_new
from characters.models import Character
from characters.wizard.steps import itinerary
from rulesets.core.packs import write_csv


@dataclass
class Line:
    """One character on the roster."""

    character: Character
    approval: Approval | None
    trusted: bool
    """The viewer is its owner or a GM. A problem's message may quote anything that the player wrote."""

    @property
    def progress(self) -> tuple[int, int]:
        stops = itinerary(self.character, self.character.evaluation)[:-2]
        return sum(stop.state == "done" for stop in stops), len(stops)

    @property
    def broken(self) -> list[str]:
        """Missing answers count only once the character has been finished."""
        errors = self.character.evaluation.errors
        return [problem.message for problem in errors if problem.broken or self.character.finished_at]


def visible(me: Member) -> QuerySet[Character]:
    characters = seated(me.campaign)
    return characters if me.is_gm else characters.filter(seat__npc=False)


@never_cache
@require_safe
def roster(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = membership(request, pk)
    polled = "tag" in request.GET
    watched = ("pk", "revision", "visited", "portrait_tag", "seat__changed_at")
    tag = digest(str([me.role, me.campaign.changed_at, *visible(me).values_list(*watched)]))
    if request.GET.get("tag") == tag:
        return nothing_new()

    characters = list(visible(me).defer("undo", "requests"))
    groups: dict[str, list[Line]] = {}
    for character in characters:
        seat = character.seat
        line = Line(character, approval_of(character), me.is_gm or character.owner_id == me.user_id)
        groups.setdefault(
            "npcs" if seat.npc else "party" if seat.standing == Seat.Standing.ACTIVE else "past", []
        ).append(line)
    party = [line.character for line in groups.get("party", ())]
    playing = {character.owner_id for character in party}
    players = me.campaign.members.filter(role=Member.Role.PLAYER).select_related("user")
    sort = request.GET.get("sort", "")
    context: dict[str, Any] = {
        **groups,
        "tag": tag,
        "sort": sort,
        "comparison": compare(me.campaign, party, sort) if party else None,
        "waiting": [member for member in players if member.user_id not in playing],
    }
    if polled:
        return live(campaign_page(request, me, "campaigns/roster_live.html", **context))
    if me.is_gm:
        context["npc_form"] = NpcForm(me.campaign)
        if not any(character.finished_at for character in party):
            context["invitation_url"] = invitation_url(request, me.campaign)
    return campaign_page(request, me, "campaigns/roster.html", **context)


@never_cache
@require_safe
def roster_csv(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = membership(request, pk)
    comparison = compare(me.campaign, list(visible(me).defer("undo")), most=None)
    rows: list[list[Any]] = [
        ["Name", "Player", "Standing", "Status", "Approval", "Build", *comparison.columns.values()]
    ]
    for character, amounts in comparison.rows:
        seat, approval = character.seat, approval_of(character)
        who = [str(character), "NPC" if seat.npc else str(character.owner), seat.get_standing_display()]
        how = [character.status, approval.name if approval else "", character.evaluation.sheet.tagline]
        rows.append([*who, *how, *("" if amount is None else amount for amount in amounts)])
    return download(write_csv(rows), "text/csv; charset=utf-8", f"{me.campaign} roster", "csv")
