"""A campaign's sessions, each with its notes and digest."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from characters.common.conflicts import Merge, compare_changes
from characters.common.errors import require_valid
from characters.common.hashing import fingerprint
from characters.models import GameSession
from characters.play.forms import NotesForm
from characters.services import game_sessions
from characters.services.access import get_member
from characters.services.game_sessions import NOTES
from characters.ui.decorators import form_page, once, read_only
from characters.ui.forms import MultilineField
from characters.ui.fragments import render_fragment
from characters.ui.pages import render_campaign_page


@read_only
def sessions(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Lead to the latest session, or say that there is none."""
    member = get_member(request, pk)
    if latest := member.campaign.sessions.values_list("number", flat=True).first():
        return redirect("session", pk, latest)
    return render_campaign_page(request, member, "play/session.html")


@once
def _save_session(request: HttpRequest, pk: UUID, number: int) -> HttpResponse:
    member = get_member(request, pk, "gm")
    form = NotesForm(request.POST)
    require_valid(form)
    texts = form.get_arguments()
    if request.POST.get("do") == "discard" and not any(texts.values()):
        game_sessions.discard_session(member, number)
        messages.success(request, f"Session {number} is discarded.")
        return redirect("sessions", pk)
    game_sessions.save_notes(member, number, texts, {name: request.POST.get(f"seen_{name}", "") for name in NOTES})
    messages.success(request, "The notes are saved.")
    return redirect("session", pk, number)


@form_page(_save_session, "Nothing was saved.")
def session(request: HttpRequest, pk: UUID, number: int) -> HttpResponse:
    member = get_member(request, pk)
    rows = member.campaign.sessions.filter(number=number)
    # Notes that were typed for a session that has since been discarded are shown all the same.
    found = (rows.first() or GameSession(number=number)) if request.method == "POST" else get_object_or_404(rows)
    return render_campaign_page(
        request,
        member,
        "play/session.html",
        session=found,
        sessions=game_sessions.list_sessions(member.campaign),
        boxes=[_describe_box(request, found, name) for name in NOTES] if member.is_gm else [],
        digest=render_fragment("play/digest.jinja", digest=game_sessions.group_digest(found, member)),
    )


def _describe_box(request: HttpRequest, session: GameSession, name: str) -> dict[str, str]:
    """Return what a box of notes holds and, after a clash, the text that somebody else has saved."""
    saved = getattr(session, name)
    typed = MultilineField().to_python(request.POST.get(name, saved))
    seen = request.POST.get(f"seen_{name}")
    merge = compare_changes(seen=seen, mine=fingerprint(typed), saved=fingerprint(saved))
    return {
        "name": name,
        "label": NOTES[name],
        "text": saved if merge is Merge.ONLY_THEIRS else typed,
        "seen": fingerprint(saved),
        "theirs": saved if merge is Merge.CLASH else "",
    }
