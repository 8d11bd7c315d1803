"""The page for a game's shared list: the GM's item, one from each player, and every character's responses."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from characters.common.errors import Refused
from characters.models import Character, Member
from characters.services.access import get_member
from characters.services.saving import save_player_edit
from characters.services.seats import active_party, campaign_characters
from characters.ui.decorators import form_page, once
from characters.ui.pages import render_campaign_page
from rulesets.core import limits
from rulesets.core.game import SharedList


def _get_shared_list(member: Member) -> SharedList:
    if member.campaign.game.shared_list is None:
        raise Http404
    return member.campaign.game.shared_list


@once
def _save(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk, lock=True)
    save = _save_responses if "character" in request.POST else _change_items
    save(member, _get_shared_list(member), request.POST)
    return redirect("shared_list", pk)


@form_page(_save)
def shared_list(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk)
    shared = _get_shared_list(member)
    campaign = member.campaign
    players = {each.user_id: str(each) for each in campaign.members.select_related("user")}
    items = [
        (
            item["name"],
            "the GM" if item["by"] is None else players.get(item["by"], "a former player"),
            _may_drop(member, item),
        )
        for item in campaign.themes
    ]
    party = active_party(campaign).defer("undo")
    grid = []
    for character in party:
        responses = _get_responses(character, shared)
        grid.append((character, [(name, responses.get(name, "")) for name, *_ in items]))
    mine = [row for row in grid if row[0].owner_id == member.user_id]
    return render_campaign_page(
        request,
        member,
        "campaigns/shared_list.html",
        shared=shared,
        items=items,
        grid=grid,
        mine=mine,
        turn=_turn(member),
    )


def _turn(member: Member) -> str:
    """Returns "open" if this member may name an item now, "waiting" for the GM's first, or "taken"."""
    by = [item["by"] for item in member.campaign.themes]
    if None not in by:
        return "open" if member.is_gm else "waiting"
    return "taken" if member.is_owner or member.user_id in by or len(by) >= limits.LINES else "open"


def _may_drop(member: Member, item: dict[str, Any]) -> bool:
    return member.is_gm or item["by"] == member.user_id


def _line(text: str | None, label: str) -> str:
    try:
        return str(forms.CharField(max_length=limits.LINE, required=False).clean(text))
    except forms.ValidationError as error:
        raise Refused(f"{label}: {error.messages[0]}") from error


def _change_items(member: Member, shared: SharedList, data: QueryDict) -> None:
    campaign = member.campaign
    if "drop" in data:
        campaign.themes = [
            each for each in campaign.themes if each["name"] != data["drop"] or not _may_drop(member, each)
        ]
    else:
        name = _line(data.get("name"), shared.item.capitalize())
        if any(each["name"] == name and _may_drop(member, each) for each in campaign.themes):
            return
        if not name or any(each["name"].casefold() == name.casefold() for each in campaign.themes):
            raise Refused(f"Name a new {shared.item} that the table does not have yet.")
        if _turn(member) != "open":
            raise Refused(f"The GM names the first {shared.item}, and then each player names one.")
        first = all(each["by"] is not None for each in campaign.themes)
        campaign.themes.insert(
            0 if first else len(campaign.themes), {"name": name, "by": None if first else member.user_id}
        )
    campaign.save(update_fields=["themes", "changed_at"])


def _get_responses(character: Character, shared: SharedList) -> dict[str, str]:
    return {row[shared.item]: row[shared.response] for row in character.evaluation.questions[shared.key].answer}


def _save_responses(member: Member, shared: SharedList, data: QueryDict) -> None:
    own = campaign_characters(member.campaign, lock=True).filter(owner=member.user)
    character = next((each for each in own if str(each.pk) == data["character"]), None)
    if character is None:
        raise Refused("You can speak only for your own characters.")
    names = {item["name"] for item in member.campaign.themes}
    # Only what was changed on the page counts, so an old page wipes nothing that was written in the wizard since.
    shown = dict(zip(data.getlist("item"), data.getlist("was"), strict=False))
    pairs = zip(data.getlist("item"), data.getlist("response"), strict=False)
    stated = {item: _line(response, item) for item, response in pairs if item in names and response != shown.get(item)}
    rows = [
        {shared.item: item, shared.response: response}
        for item, response in (_get_responses(character, shared) | stated).items()
        if response or item not in stated
    ]
    document = character.document.with_answers({shared.key: rows or None})
    save_player_edit(character, document, by=member.user, label=shared.title)
