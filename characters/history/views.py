"""A character's history, ledger and earlier texts."""

from itertools import islice
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.urls import reverse

from characters.common.errors import Refused
from characters.common.http import fragment_response
from characters.history.ledger import build_statements
from characters.history.timeline import build_timeline
from characters.services.access import get_access, require_revision
from characters.services.earlier_texts import read_texts, visible_texts
from characters.services.history import evaluate_version, visible_versions
from characters.services.restore import Restoration, restore_version
from characters.services.saving import save_player_edit
from characters.ui.decorators import form_page, once, read_only
from characters.ui.pages import render_character_page
from rulesets.core.differences import differences
from rulesets.core.questions import Text

ENTRIES = 10
"""A page holds this many entries. Each costs an evaluation when it is first shown."""
LINES = 50


@read_only
def history(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "owner_or_gm")
    page = Paginator(visible_versions(access), ENTRIES).get_page(request.GET.get("page"))
    entries = build_timeline(access, list(page), whole="whole" in request.GET)
    return render_character_page(request, access, "history/timeline.html", items=page, entries=entries)


@read_only
def history_entry(request: HttpRequest, pk: UUID, version_pk: int) -> HttpResponse:
    """Draw an entry that the history's page left pending."""
    access = get_access(request, pk, "owner_or_gm")
    [entry] = build_timeline(access, [get_object_or_404(visible_versions(access), pk=version_pk)], whole=True)
    return fragment_response(render_to_string("history/entry.html", {"each": entry}))


@read_only
def ledger(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "owner_or_gm")
    found = build_statements(access)
    shown = next((each for each in found if each.key == request.GET.get("account")), found[0] if found else None)
    page = Paginator(shown.lines[::-1] if shown else [], LINES).get_page(request.GET.get("page"))
    return render_character_page(request, access, "history/ledger.html", statements=found, shown=shown, items=page)


@once
def _restore(request: HttpRequest, pk: UUID, version_pk: int) -> HttpResponse:
    access = get_access(request, pk, "edit", lock=True)
    wanted = get_object_or_404(visible_versions(access), pk=version_pk)
    require_revision(access.character, request.POST.get("revision"), "restore")
    restore_version(access.character, wanted, access.user)
    messages.success(request, "Restored, as a new entry. The version that it replaced is still here.")
    return redirect("history", pk)


@form_page(_restore)
def version(request: HttpRequest, pk: UUID, version_pk: int) -> HttpResponse:
    access = get_access(request, pk, "owner_or_gm")
    shown = get_object_or_404(visible_versions(access), pk=version_pk)
    then = evaluate_version(shown)
    now = access.character.evaluation
    context: dict[str, Any] = {"version": shown, "then": then.sheet}
    if access.can_edit:
        restoration = Restoration(access.character, then)
        context |= {"restoration": restoration, "differences": restoration.differences}
    else:
        context["differences"] = differences(then, now)
    return render_character_page(request, access, "history/version.html", **context)


@once
def _put_text_back(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "edit", lock=True)
    character = access.character
    key = request.GET.get("key", "")
    question = character.evaluation.questions.get(key)
    texts = read_texts(visible_texts(access).filter(key=key)) if isinstance(question, Text) else ()
    text = next((text for row, text in texts if str(row.pk) == request.POST.get("text")), None)
    if question is None or text is None:
        raise Refused("That text has no place to go back to. Copy it from here.")
    document = character.document.with_answers({key: text})
    event = f"Put an earlier text back in {question.label}"
    save_player_edit(character, document, by=access.user, label=question.label, event=event)
    messages.success(request, f"That text is back in {question.label}. Whatever it replaced is kept here.")
    return redirect(reverse("earlier_texts", args=[pk], query={"key": key}))


@form_page(_put_text_back)
def earlier_texts(request: HttpRequest, pk: UUID) -> HttpResponse:
    """List the earlier texts of one field, by default of the one that lost text last."""
    access = get_access(request, pk, "owner_or_gm")
    texts = visible_texts(access)
    fields: dict[str, str] = {}
    for key, label in texts.values_list("key", "label"):
        fields.setdefault(key, label)
    key = request.GET["key"] if request.GET.get("key") in fields else next(iter(fields), "")
    texts = texts.filter(key=key).select_related("by")
    page = Paginator(range(texts.count()), ENTRIES).get_page(request.GET.get("page"))
    context = {
        "fields": fields,
        "key": key,
        "items": page,
        "texts": list(islice(read_texts(texts), max(page.start_index() - 1, 0), page.end_index())),
        "can_put_back": access.can_edit and isinstance(access.character.evaluation.questions.get(key), Text),
    }
    return render_character_page(request, access, "history/earlier_texts.html", **context)
