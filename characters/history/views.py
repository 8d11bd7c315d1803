from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from characters.history.ledger import build_statements
from characters.history.timeline import build_timeline
from characters.services.access import get_access, require_revision
from characters.services.history import evaluate_version, visible_versions
from characters.services.restore import Restoration, restore_version
from characters.ui.decorators import form_page, once
from characters.ui.pages import render_character_page
from rulesets.core.differences import differences

ENTRIES = 10
"""On one page. Each costs an evaluation when it is first shown."""
LINES = 50


@never_cache
@require_safe
def history(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "owner_or_gm")
    page = Paginator(visible_versions(access), ENTRIES).get_page(request.GET.get("page"))
    return render_character_page(
        request, access, "history/timeline.html", items=page, happenings=build_timeline(access, list(page))
    )


@never_cache
@require_safe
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
        context |= {"restoration": restoration, "differences": differences(now, restoration.evaluation)}
    else:
        context["differences"] = differences(then, now)
    return render_character_page(request, access, "history/version.html", **context)
