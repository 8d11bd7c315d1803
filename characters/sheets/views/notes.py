"""The play notes, which save themselves on the sheet and have a page of their own without JavaScript."""

from dataclasses import dataclass
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from characters.common.hashing import fingerprint
from characters.common.http import fragment_response, is_htmx
from characters.services import play
from characters.services.access import get_access
from characters.services.play_state import get_play_record
from characters.ui.decorators import form_page, get_refusal
from characters.ui.fragments import render_fragment
from characters.ui.pages import render_character_page
from characters.ui.play_forms import PlayForms
from rulesets.core import limits


@dataclass
class NotesDisplay:
    """The play notes as their form shows them. `theirs` were saved elsewhere in the meantime."""

    text: str
    seen: str
    refusal: str = ""
    theirs: "NotesDisplay | None" = None
    longest = limits.STORY


def _save_notes(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Save the notes. After a clash, `keep` says whose to keep: "mine", "theirs" or "both"."""
    access = get_access(request, pk, "owner_or_gm")
    keep = request.POST.get("keep")
    text = request.POST.get("notes", "")
    if keep == "both":
        text = f"{get_play_record(access.character, notes=True).notes}\n\n{text}"
    if keep != "theirs":
        play.save_notes(access, text, seen=request.POST.get("theirs" if keep else "seen", ""))
    if not is_htmx(request):
        return redirect("sheet", pk)
    state = NotesDisplay(text, fingerprint(text.replace("\r\n", "\n")))
    return fragment_response(render_fragment("sheets/notes_state.jinja", notes=state))


@form_page(_save_notes)
def notes_page(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Show the notes alone. Without JavaScript they are written here, where no other button can lose them."""
    access = get_access(request, pk, "owner_or_gm")
    text = get_play_record(access.character, notes=True).notes
    notes = saved = NotesDisplay(text, fingerprint(text))
    if refusal := get_refusal(request):
        notes = NotesDisplay(request.POST.get("notes", ""), request.POST.get("seen", ""))
        if notes.seen != saved.seen:
            notes.theirs = saved
        elif is_htmx(request):
            notes.refusal = refusal
    if is_htmx(request):
        return fragment_response(render_fragment("sheets/notes_state.jinja", notes=notes))
    play_forms = PlayForms(request, f"{reverse('sheet', args=[pk])}play/", "", secret_rolls=False)
    fragment = render_fragment("sheets/notes.jinja", forms=play_forms, notes=notes, alone=True)
    return render_character_page(request, access, "sheets/notes.html", fragment=fragment)
