"""The page for a game's shared list: the GM's item, one from each player, and every character's responses."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from characters.common.conflicts import Merge, compare_changes
from characters.common.errors import Refused, Stale
from characters.models import Character, Member
from characters.models.characters import mark_imported
from characters.services.access import get_member
from characters.services.party import active_party, campaign_characters
from characters.services.saving import apply_grant, save_player_edit
from characters.ui.decorators import form_page, once
from characters.ui.pages import render_campaign_page
from rulesets.core import limits
from rulesets.core.game import SharedList

Changes = dict[str, tuple[str, str]]
"""For each item, the response that the page showed and the one that was typed."""


def _get_shared_list(member: Member) -> SharedList:
    if member.campaign.game.shared_list is None:
        raise Http404
    return member.campaign.game.shared_list


@once
def _save(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Save all that the page holds, whichever of its buttons was pressed."""
    member = get_member(request, pk, lock=True)
    campaign = member.campaign
    shared = _get_shared_list(member)
    for character_pk, responses in _read_responses(request.POST).items():
        _save_responses(member, shared, character_pk, responses)
    for item in campaign.shared_items[:]:
        if item["name"] == request.POST.get("drop") and _may_drop(member, item):
            _withdraw_item(member, shared, item)
    name = _clean_line(request.POST.get("name", ""), shared.item.capitalize())
    if name or "add" in request.POST:
        _add_item(member, shared, name)
    campaign.save(update_fields=["shared_items", "changed_at"])
    return redirect("shared_list", pk)


@form_page(_save, "Nothing was saved.")
def shared_list(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk)
    campaign = member.campaign
    shared = _get_shared_list(member)
    authors = {None: "the GM"} | {each.user_id: str(each) for each in campaign.members.select_related("user")}
    items = [
        (item, authors.get(item["by"]) or _name_absent_author(item), _may_drop(member, item))
        for item in campaign.shared_items
    ]
    names = [item["name"] for item in campaign.shared_items]
    posted = _read_responses(request.POST)
    grid = []
    own_rows = []
    for character in active_party(campaign).defer("undo"):
        saved = _get_responses(character, shared)
        grid.append((character, [saved.get(name, "") for name in names]))
        if character.owner_id == member.user_id:
            typed = {name: response for name, (_, response) in posted.get(str(character.pk), {}).items()}
            shown = {name: saved.get(name, "") for name in names} | typed
            own_rows.append((character, [(name, saved.get(name, ""), text) for name, text in shown.items()]))
    context = {"shared": shared, "items": items, "grid": grid, "own_rows": own_rows, "turn": _get_turn(member)}
    return render_campaign_page(request, member, "campaigns/shared_list.html", **context)


def _name_absent_author(item: dict[str, Any]) -> str:
    """Name the author of an item who is no member. After an import, that is `player` until they are handed it back."""
    return mark_imported(item["player"]) if item.get("player") else "a former player"


def _get_turn(member: Member) -> str:
    """Return "open" if this member may name an item now, "waiting" for the GM's first, or "taken"."""
    authors = [item["by"] for item in member.campaign.shared_items]
    if None not in authors:
        return "open" if member.is_gm else "waiting"
    return "taken" if member.is_owner or member.user_id in authors or len(authors) >= limits.LINES else "open"


def _may_drop(member: Member, item: dict[str, Any]) -> bool:
    return member.is_gm or item["by"] == member.user_id


def _clean_line(text: str, label: str) -> str:
    try:
        return str(forms.CharField(max_length=limits.LINE, required=False).clean(text))
    except forms.ValidationError as error:
        raise Refused(f"{label}: {error.messages[0]}") from error


def _add_item(member: Member, shared: SharedList, name: str) -> None:
    items = member.campaign.shared_items
    if any(item["name"] == name and _may_drop(member, item) for item in items):
        return
    if not name or any(item["name"].casefold() == name.casefold() for item in items):
        raise Refused(f"Name a new {shared.item} that the table does not have yet.")
    if _get_turn(member) != "open":
        raise Refused(f"The GM names the first {shared.item}, and then each player names one.")
    if any(item["by"] is None for item in items):
        items.append({"name": name, "by": member.user_id})
    else:
        items.insert(0, {"name": name, "by": None})


def _withdraw_item(member: Member, shared: SharedList, item: dict[str, Any]) -> None:
    """Take an item off the list, and off every sheet. Each character's history keeps what it had said."""
    member.campaign.shared_items.remove(item)
    for character in campaign_characters(member.campaign, lock=True, binned=True):
        rows = character.document.answer(shared.key)
        if not isinstance(rows, list):
            continue
        kept = [row for row in rows if not isinstance(row, dict) or row.get(shared.item) != item["name"]]
        if kept != rows:
            document = character.document.with_answers({shared.key: kept or None})
            apply_grant(character, document, by=member.user, event=f"Withdrew the {shared.item} {item['name']}")


def _get_responses(character: Character, shared: SharedList) -> dict[str, str]:
    return {row[shared.item]: row[shared.response] for row in character.evaluation.questions[shared.key].answer}


def _read_responses(data: QueryDict) -> dict[str, Changes]:
    """Return the responses that were changed on the page, by character. The rest may be newer in the wizard."""
    changes: dict[str, Changes] = {}
    columns = (data.getlist(name) for name in ("character", "item", "was", "response"))
    for character_pk, item, was, response in zip(*columns, strict=False):
        if response != was:
            changes.setdefault(character_pk, {})[item] = (was, response)
    return changes


def _save_responses(member: Member, shared: SharedList, character_pk: str, changes: Changes) -> None:
    own = campaign_characters(member.campaign, lock=True).filter(owner=member.user)
    character = next((each for each in own if str(each.pk) == character_pk), None)
    if character is None:
        raise Refused("You can speak only for your own characters.")
    responses = _get_responses(character, shared)
    for item, (was, response) in changes.items():
        saved = responses.get(item, "")
        if compare_changes(seen=was, mine=response, saved=saved) is Merge.CLASH:
            raise Stale(f"{item} was changed elsewhere, to “{saved}”. Saving again keeps yours.")
        responses[_clean_line(item, shared.item.capitalize())] = _clean_line(response, item)
    kept = {item: text for item, text in responses.items() if text or item not in changes}
    rows = [{shared.item: item, shared.response: text} for item, text in kept.items()]
    document = character.document.with_answers({shared.key: rows or None})
    save_player_edit(character, document, by=member.user, label=shared.title)
