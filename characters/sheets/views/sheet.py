"""The sheet, on which a character is read and played, and the link that lets anybody read it."""

import secrets
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from characters.common.errors import Refused
from characters.common.hashing import fingerprint
from characters.common.http import fragment_response, is_htmx, is_up_to_date
from characters.common.streams import EventStream, wants_stream
from characters.models import Character, Fight, PlayEvent, PlayRecord
from characters.services.access import Access, get_access, get_shared_character
from characters.services.advancement import describe_waiting
from characters.services.approval import get_approval
from characters.services.combatants import get_fight
from characters.services.dice import DiceLog
from characters.services.play_state import get_play_record
from characters.services.topics import list_sheet_topics
from characters.services.trade import list_fellows
from characters.services.turn_order import describe_order
from characters.sheets.context import build_share_url, sheet_context
from characters.sheets.display import SheetDisplay, search_gear
from characters.sheets.forms import describe_paper, load_preference
from characters.sheets.play_forms import SHEET_ACTIONS
from characters.sheets.printing.contents import restrict_paper
from characters.sheets.views.notes import NotesDisplay
from characters.ui.decorators import form_action, on_refusal, read_only
from characters.ui.fragments import ShownElements, render_fragment
from characters.ui.link_previews import preview_character
from characters.ui.play_forms import PlayForms, run_action


def _show_sheet(request: HttpRequest, pk: UUID, name: str = "") -> HttpResponse:
    access = get_access(request, pk, "owner_or_gm" if name else "see")
    return _render_sheet(request, access.character, access, action=name)


sheet = read_only(_show_sheet)


@never_cache
@require_POST
@on_refusal(_show_sheet)
def play_action(request: HttpRequest, pk: UUID, name: str) -> HttpResponse:
    access = get_access(request, pk, "owner_or_gm")
    access.character.evaluation  # noqa: B018  The slow part comes before the lock.
    done = run_action(request, SHEET_ACTIONS, name, access, lambda event: event and event.effect and event.pk)
    return _render_sheet(request, access.character, access, done=done) if is_htmx(request) else redirect("sheet", pk)


@read_only
def play_bookmark(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Lead to the sheet from the address that players have bookmarked for play."""
    return redirect(get_access(request, pk, "see").character)


@read_only
def gear_list(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Search a list of gear that is too long for the sheet to carry."""
    library = get_access(request, pk, "owner_or_gm").character.evaluation.library
    gear = search_gear(library, request.GET.get("q", ""))
    return fragment_response(render_fragment("sheets/live/gear_list.jinja", gear=gear, chosen=""))


@login_not_required
@read_only
def shared_sheet(request: HttpRequest, token: str) -> HttpResponse:
    return _render_sheet(request, get_shared_character(token), None)


def _render_sheet(
    request: HttpRequest, character: Character, access: Access | None, *, action: str = "", done: str = ""
) -> HttpResponse:
    """Render the sheet, or for a script its live part. `access` is None for a visitor by the share link.

    `action` is one that was refused, and `done` what Undo would post to take back one that was not.
    """
    can_play = access is not None and access.is_owner_or_gm
    is_whole = not is_htmx(request)
    record = get_play_record(character, notes=is_whole and can_play)
    fellows = list(list_fellows(access).values_list("pk", "name", "changed_at", "play__state")) if access else []
    tag = _fingerprint_sheet(character, access, record)
    # A tap is answered without the party and the approval, which take further evaluations. A refresh brings them.
    has_party = is_whole or request.method == "GET"
    fight = get_fight(access.seat.campaign) if has_party and access and access.seat else None
    party_tag = _fingerprint_party(access, fellows, fight, record) if has_party else ""
    if access and wants_stream(request):
        return EventStream(request, tag + party_tag, list_sheet_topics(character))
    if is_up_to_date(request, tag + party_tag):
        return fragment_response(status=204)
    display = SheetDisplay(character, access, record)
    action_url = f"{character.get_absolute_url()}play/" if can_play else ""
    secret_rolls = access is not None and access.is_gm and not access.is_npc
    forms = PlayForms(request, action_url, action, secret_rolls=secret_rolls)
    context = sheet_context(character, access)
    kept: dict[str, str] = {}
    live = {
        "page": display,
        "forms": forms,
        "shown": ShownElements(request, forms.tokens),
        "tag": tag,
        "party_tag": party_tag,
        "fight": fight,
        "done": done,
        "fellows": [(pk, name or "Unnamed") for pk, name, *_ in fellows],
        "waiting": describe_waiting(character) if can_play else "",
        "is_whole": is_whole,
        "links": context,
        "kept": kept,
    }
    if party_tag:
        context["approval"] = get_approval(character) if can_play else None
        kept |= {name: render_to_string(f"sheets/{name}.html", context, request) for name in ("call", "standing")}
    if not is_whole:
        return fragment_response(render_fragment("sheets/live/sheet.jinja", **live, notes=None))
    context |= {
        "dice_log": DiceLog(character.creation_rolls.all()),
        "share_url": build_share_url(request, character) if access and access.is_owner else "",
        "paper_in_words": describe_paper(restrict_paper(load_preference(request), access)),
        "preview": None if access else preview_character(request, character),
    }
    kept["origins"] = render_to_string("sheets/origins.html", context, request)
    notes = NotesDisplay(record.notes, fingerprint(record.notes)) if can_play else None
    context["live"] = render_fragment("sheets/live/sheet.jinja", **live, notes=notes)
    if can_play:
        gear = search_gear(display.kit.evaluation.library)
        context["dialogs"] = render_fragment("sheets/live/dialogs.jinja", **live, gear=gear)
    return render(request, "sheets/sheet.html", context)


def _fingerprint_sheet(character: Character, access: Access | None, record: PlayRecord) -> str:
    seat = character.current_seat
    table = seat and (seat.campaign_id, seat.changed_at, seat.campaign.changed_at)
    reader = access and (access.role, access.is_gm and record.secrets)
    # The version also counts changes to the notes, of which a fellow player must not hear.
    play = record.version if access and access.is_owner_or_gm else (record.state, character.belongings)
    return fingerprint(str([character.revision, character.portrait_tag, play, reader, table]))


def _fingerprint_party(
    access: Access | None, fellows: Sequence[tuple[Any, ...]], fight: Fight | None, record: PlayRecord
) -> str:
    if access is None or access.seat is None or fight is None:
        return "alone"
    rolls = PlayEvent.objects.filter(campaign=access.seat.campaign_id, roll__isnull=False)
    rolls = rolls if access.is_gm else rolls.filter(secret=False)
    rolls = rolls.exclude(character=access.character) if access.is_owner_or_gm else rolls
    # A secret roll may give a fellow its first record, which is empty.
    party = [(*fellow, state or None) for *fellow, state in fellows]
    standing = (access.character.revision, access.seat.changed_at, access.seat.campaign.changed_at)
    # Between fights, nothing that the GM prepares may so much as refresh a player's page.
    order = fight.token and [describe_order(fight), record.state or None]
    return fingerprint(str([standing, party, order, rolls.order_by("-id").values_list("pk", flat=True).first()]))


@form_action("sheet", "pk")
def share(request: HttpRequest, pk: UUID) -> HttpResponse:
    character = get_access(request, pk, "own").character
    match request.POST.get("share"):
        case "on":
            character.share_token = character.share_token or secrets.token_urlsafe(18)
            messages.success(request, "The sheet is shared. Its link is under More, Share.")
        case "off":
            character.share_token = None
            messages.success(request, "The link is revoked. A new one will have another address.")
        case _:
            raise Refused("Sharing can only be turned on or off, so nothing was changed.")
    character.save(update_fields=["share_token"])
    return redirect(character.get_absolute_url() + ("#share" if character.share_token else ""))
