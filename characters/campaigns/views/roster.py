"""The campaign's first page."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from characters.campaigns.comparison import compare_characters
from characters.campaigns.views.invitations import build_invitation_url
from characters.common.hashing import fingerprint
from characters.common.http import download_response, fragment_response, is_htmx, is_up_to_date
from characters.models import Character, Member, Seat
from characters.services.access import get_member
from characters.services.approval import Approval, get_approval
from characters.services.seats import visible_characters
from characters.services.steps import list_steps
from characters.ui.fragments import render_fragment
from characters.ui.pages import render_campaign_page
from rulesets.core.packs import write_csv


@dataclass
class RosterRow:
    """One character on the roster."""

    character: Character
    approval: Approval | None
    trusted: bool
    """The viewer is its owner or a GM. A problem's message may quote anything that the player wrote."""

    @property
    def progress(self) -> tuple[int, int]:
        stops = list_steps(self.character, self.character.evaluation)[:-2]
        return sum(stop.state == "done" for stop in stops), len(stops)

    @property
    def broken(self) -> list[str]:
        """Missing answers count only once the character has been finished."""
        errors = self.character.evaluation.errors
        return [problem.message for problem in errors if problem.broken or self.character.finished_at]


@never_cache
@require_safe
def roster(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = get_member(request, pk)
    tag = _tag(me)
    if is_up_to_date(request, tag):
        return fragment_response(status=204)

    groups: dict[str, list[RosterRow]] = {"party": [], "past": [], "npcs": []}
    # They all have the one campaign, which need not be read again with each.
    for character in visible_characters(me).select_related(None).select_related("seat", "owner").defer("undo"):
        seat = character.seat
        seat.campaign = me.campaign
        group = "npcs" if seat.npc else "party" if seat.standing == Seat.Standing.ACTIVE else "past"
        groups[group].append(
            RosterRow(character, get_approval(character), me.is_gm or character.owner_id == me.user_id)
        )
    party = [line.character for line in groups["party"]]
    playing = {character.owner_id for character in party}
    players = me.campaign.members.filter(role=Member.Role.PLAYER).values_list("user", "user__username")
    waiting = [name for user, name in players if user not in playing]
    sort = request.GET.get("sort", "")
    comparison = compare_characters(me.campaign, party, sort) if party else None
    drawn = render_fragment(
        "campaigns/roster.jinja", me=me, tag=tag, sort=sort, groups=groups, waiting=waiting, comparison=comparison
    )
    if is_htmx(request):
        return fragment_response(drawn)
    inviting = me.is_gm and not any(character.finished_at for character in party)
    url = build_invitation_url(request, me.campaign) if inviting else ""
    return render_campaign_page(
        request, me, "campaigns/roster.html", roster=drawn, tag=tag, comparison=comparison, invitation_url=url
    )


def _tag(me: Member) -> str:
    """Return a mark that changes with anything that the roster shows this member."""
    columns = ("pk", "revision", "visited", "portrait_tag", "seat__changed_at")
    return fingerprint(str([me.role, me.campaign.changed_at, list(visible_characters(me).values_list(*columns))]))


@never_cache
@require_safe
def roster_csv(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = get_member(request, pk)
    comparison = compare_characters(me.campaign, list(visible_characters(me).defer("undo")), most=None)
    rows: list[list[Any]] = [
        ["Name", "Player", "Standing", "Status", "Approval", "Build", *comparison.columns.values()]
    ]
    for character, amounts in comparison.rows:
        seat, approval = character.seat, get_approval(character)
        who = [str(character), "NPC" if seat.npc else str(character.owner), seat.get_standing_display()]
        how = [character.status, approval.name if approval else "", character.evaluation.sheet.tagline]
        rows.append([*who, *how, *("" if amount is None else amount for amount in amounts)])
    return download_response(write_csv(rows), "text/csv; charset=utf-8", f"{me.campaign} roster", "csv")
