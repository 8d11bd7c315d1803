"""The sheet, on which a character is read and played, or only read by its share link."""

from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from characters.common.hashing import fingerprint
from characters.common.http import fragment_response, is_htmx
from characters.common.streams import answer_live_request, wants_stream
from characters.models import Character
from characters.services.access import WITH_SEATS, Access, get_access, get_shared_character
from characters.services.advancement import describe_waiting
from characters.services.approval import get_approval
from characters.services.dice import DiceLog
from characters.services.topics import list_sheet_topics
from characters.services.turn_order import describe_order
from characters.sheets.context import build_share_url, sheet_context
from characters.sheets.display import SheetDisplay, search_gear
from characters.sheets.forms import describe_paper, load_preference
from characters.sheets.play_forms import SHEET_ACTIONS
from characters.sheets.printing.contents import restrict_paper
from characters.sheets.views.notes import NotesDisplay
from characters.ui.decorators import on_refusal, read_only
from characters.ui.fragments import ShownElements, render_fragment
from characters.ui.link_previews import preview_character
from characters.ui.play_forms import PlayForms, run_action

FOR_PAGE = WITH_SEATS.select_related("play", "seat__campaign__fight")
FOR_SCRIPT = FOR_PAGE.defer("play__notes")
"""A join costs much less than another query."""


def _show_sheet(request: HttpRequest, pk: UUID, name: str = "") -> HttpResponse:
    characters = FOR_SCRIPT if is_htmx(request) or wants_stream(request) else FOR_PAGE
    access = get_access(request, pk, "owner_or_gm" if name else "see", characters=characters)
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
    is_whole = not is_htmx(request)
    # A tap is answered without the party and the approval, which take further evaluations. A refresh brings them.
    has_party = is_whole or request.method == "GET"
    display = SheetDisplay(character, access, has_party=has_party)
    can_play = display.can_play
    tag = _fingerprint_sheet(display)
    party_tag = _fingerprint_party(display) if has_party else ""
    if access and (answer := answer_live_request(request, tag + party_tag, lambda: list_sheet_topics(character))):
        return answer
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
        "done": done,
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
    notes = NotesDisplay(display.record.notes, fingerprint(display.record.notes)) if can_play else None
    context["live"] = render_fragment("sheets/live/sheet.jinja", **live, notes=notes)
    if can_play:
        gear = search_gear(display.kit.evaluation.library)
        context["dialogs"] = render_fragment("sheets/live/dialogs.jinja", **live, gear=gear)
    return render(request, "sheets/sheet.html", context)


def _fingerprint_sheet(display: SheetDisplay) -> str:
    character = display.character
    record = display.record
    seat = character.current_seat
    table = seat and (seat.campaign_id, seat.changed_at, seat.campaign.changed_at)
    # The version also counts changes to the notes, of which a fellow player must not hear.
    play = record.version if display.can_play else (record.state, character.belongings)
    recent = display.recent
    log = recent and ([(each.pk, each.undone) for each in recent.events], recent.undo and recent.undo.pk)
    role = display.access and display.access.role
    return fingerprint(str([character.revision, character.portrait_tag, play, log, role, table]))


def _fingerprint_party(display: SheetDisplay) -> str:
    fight = display.fight
    if fight is None:
        return "alone"
    party = [(each.pk, each.name, each.changed_at, each.play_state) for each in display.fellows]
    standing = (display.character.revision, display.character.seat.changed_at, fight.campaign.changed_at)
    # Between fights, nothing that the GM prepares may so much as refresh a player's page.
    order = fight.token and describe_order(fight)
    # A tap is answered without the Party card, where a fight or a condition gives the character a line of its own.
    state = display.record.state
    own_line = (fight.token or state.get("marks")) and (state, display.character.belongings)
    return fingerprint(str([standing, party, order, own_line]))
