"""The roster, which is a campaign's first page, and its CSV download."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse

from characters.campaigns.comparison import compare_characters
from characters.campaigns.views.invitations import build_invitation_url
from characters.common.hashing import fingerprint
from characters.common.http import download_response, fragment_response, is_htmx
from characters.common.streams import answer_live_request
from characters.models import Character, Member, Seat
from characters.services.access import get_member
from characters.services.approval import Approval, get_approval
from characters.services.party import UNNAMED_DRAFT, visible_characters
from characters.services.snapshots import load_snapshots, read_stamps
from characters.services.steps import list_nav_items
from characters.services.topics import list_campaign_topics
from characters.ui.decorators import read_only
from characters.ui.fragments import ShownElements, render_fragment
from characters.ui.pages import render_campaign_page
from rulesets.core.packs import write_csv
from rulesets.core.search import name_sort_key


@dataclass
class RosterRow:
    """One character on the roster."""

    character: Character
    approval: Approval | None
    version: str
    is_owner_or_gm: bool
    """Whether the viewer may read its problems, whose messages may quote anything that the player wrote."""

    @property
    def progress(self) -> tuple[int, int]:
        steps = list_nav_items(self.character, self.character.evaluation)[:-2]
        return sum(step.state == "done" for step in steps), len(steps)

    @property
    def errors(self) -> list[str]:
        """The errors to show. Missing answers count only once the character has been finished."""
        errors = self.character.evaluation.errors
        return [problem.message for problem in errors if problem.broken or self.character.finished_at]


@read_only
def roster(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk)
    stamps = read_stamps(visible_characters(member))
    players = list(member.campaign.members.filter(role=Member.Role.PLAYER).values_list("user", "user__username"))
    # The roster shows nothing of play, so a stamp's last column is left out.
    tag = fingerprint(str([member.role, member.campaign.changed_at, sorted(players), [each[:-1] for each in stamps]]))
    if answer := answer_live_request(request, tag, lambda: list_campaign_topics(pk)):
        return answer

    groups: dict[str, list[RosterRow]] = {"party": [], "unnamed": [], "past": [], "npcs": []}
    for snapshot, _ in load_snapshots(member.campaign, stamps):
        character = snapshot.character
        seat = character.seat
        group = "npcs" if seat.npc else "party" if seat.standing == Seat.Standing.ACTIVE else "past"
        if not (seat.npc or character.name or character.finished_at):
            if character.is_blank:
                continue
            group = "unnamed"
        is_owner_or_gm = member.is_gm or character.owner_id == member.user_id
        groups[group].append(RosterRow(character, snapshot.approval, snapshot.tag, is_owner_or_gm))
    party = [row.character for row in groups["party"]]
    playing = {row.character.owner_id for row in groups["party"] + groups["unnamed"]}
    absent = sorted((name for user, name in players if user not in playing), key=name_sort_key)
    sort = request.GET.get("sort", "")
    comparison = compare_characters(member.campaign, party, sort) if party else None
    fragment = render_fragment(
        "campaigns/roster.jinja",
        shown=ShownElements(request),
        member=member,
        tag=tag,
        sort=sort,
        groups=groups,
        absent=absent,
        comparison=comparison,
    )
    if is_htmx(request):
        return fragment_response(fragment)
    inviting = member.is_gm and not any(character.finished_at for character in party)
    url = build_invitation_url(request, member.campaign) if inviting else ""
    context = {"roster": fragment, "tag": tag, "comparison": comparison, "invitation_url": url}
    return render_campaign_page(request, member, "campaigns/roster.html", **context)


@read_only
def roster_csv(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk)
    characters = list(visible_characters(member).exclude(UNNAMED_DRAFT).defer("undo"))
    comparison = compare_characters(member.campaign, characters, most=None)
    rows: list[list[Any]] = [
        ["Name", "Player", "Standing", "Status", "Approval", "Build", *comparison.columns.values()]
    ]
    for character, amounts in comparison.rows:
        seat = character.seat
        approval = get_approval(character)
        who = [str(character), "NPC" if seat.npc else character.player, seat.get_standing_display()]
        how = [character.status, approval.name if approval else "", character.evaluation.sheet.tagline]
        rows.append([*who, *how, *("" if amount is None else amount for amount in amounts)])
    return download_response(write_csv(rows), "text/csv; charset=utf-8", f"{member.campaign} roster", "csv")
