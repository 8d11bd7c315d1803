"""A table's themes: the GM's first, one from each player, and where every character stands."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from characters.common.errors import Refused
from characters.models import Character, Member
from characters.services.access import get_member
from characters.services.saving import Change, write
from characters.services.seats import active_party, campaign_characters
from characters.ui.pages import render_campaign_page
from rulesets.core import limits


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def themes(request: HttpRequest, pk: UUID) -> HttpResponse:
    posted = request.method == "POST"
    me = get_member(request, pk)
    if not me.campaign.game.themes:
        raise Http404
    if posted:
        try:
            with transaction.atomic():
                me = get_member(request, pk, lock=True)
                (_state_stances if "character" in request.POST else _change_themes)(me, request.POST)
        except Refused as refusal:
            messages.error(request, str(refusal))
        return redirect("themes", pk)

    campaign = me.campaign
    players = {member.user_id: str(member) for member in campaign.members.select_related("user")}
    listed = [
        (
            theme["name"],
            "the GM" if theme["by"] is None else players.get(theme["by"], "a former player"),
            _may_drop(me, theme),
        )
        for theme in campaign.themes
    ]
    party = active_party(campaign).defer("undo")
    grid = []
    for character in party:
        stances = _stances(character)
        grid.append((character, [(name, stances.get(name, "")) for name, *_ in listed]))
    mine = [row for row in grid if row[0].owner_id == me.user_id]
    return render_campaign_page(
        request, me, "campaigns/themes.html", themes=listed, grid=grid, mine=mine, turn=_turn(me)
    )


def _turn(me: Member) -> str:
    """ "open" if this member may name a theme now, "waiting" for the GM's first, or "taken"."""
    by = [theme["by"] for theme in me.campaign.themes]
    if None not in by:
        return "open" if me.is_gm else "waiting"
    return "taken" if me.is_owner or me.user_id in by or len(by) >= limits.LINES else "open"


def _may_drop(me: Member, theme: dict[str, Any]) -> bool:
    return me.is_gm or theme["by"] == me.user_id


def _line(text: str | None, label: str) -> str:
    try:
        return str(forms.CharField(max_length=limits.LINE, required=False).clean(text))
    except forms.ValidationError as error:
        raise Refused(f"{label}: {error.messages[0]}") from error


def _change_themes(me: Member, data: QueryDict) -> None:
    campaign = me.campaign
    if "drop" in data:
        campaign.themes = [each for each in campaign.themes if each["name"] != data["drop"] or not _may_drop(me, each)]
    else:
        name = _line(data.get("name"), "Theme")
        if any(each["name"] == name and _may_drop(me, each) for each in campaign.themes):
            return
        if not name or any(each["name"].casefold() == name.casefold() for each in campaign.themes):
            raise Refused("Name a theme that the table does not have yet.")
        if _turn(me) != "open":
            raise Refused("The GM names the first theme, and then each player names one.")
        first = all(each["by"] is not None for each in campaign.themes)
        campaign.themes.insert(
            0 if first else len(campaign.themes), {"name": name, "by": None if first else me.user_id}
        )
    campaign.save(update_fields=["themes", "changed_at"])


def _stances(character: Character) -> dict[str, str]:
    return {row["theme"]: row["stance"] for row in character.evaluation.questions[character.game.themes].answer}


def _state_stances(me: Member, data: QueryDict) -> None:
    own = campaign_characters(me.campaign, lock=True).filter(owner=me.user)
    character = next((each for each in own if str(each.pk) == data["character"]), None)
    if character is None:
        raise Refused("You can speak only for your own characters.")
    names = {theme["name"] for theme in me.campaign.themes}
    # Only what was changed on the page counts, so an old page wipes nothing that was written in the wizard since.
    shown = dict(zip(data.getlist("theme"), data.getlist("was"), strict=False))
    pairs = zip(data.getlist("theme"), data.getlist("stance"), strict=False)
    stated = {theme: _line(stance, theme) for theme, stance in pairs if theme in names and stance != shown.get(theme)}
    rows = [
        {"theme": theme, "stance": stance}
        for theme, stance in (_stances(character) | stated).items()
        if stance or theme not in stated
    ]
    write(
        character, Change(character.document.with_answers({character.game.themes: rows or None}), "Themes", by=me.user)
    )
