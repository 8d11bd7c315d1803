"""Importing a pack: giving it, looking it over, and confirming."""

from collections import Counter
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from characters.common.conflicts import require_unchanged
from characters.common.errors import Refused, Stale
from characters.content.forms import PackImportForm
from characters.content.pending_import import PendingImport, delete_pending, load_pending, save_pending
from characters.models import Member
from characters.services.access import get_member
from characters.services.content import prepare_entries
from characters.ui.decorators import Commit, changes_campaign, form_page
from characters.ui.pages import render_campaign_page
from rulesets.core.packs import list_columns
from rulesets.core.words import counted

PER_PAGE = 50


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def import_content(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk, "gm")
    game, faulty = member.campaign.game, None
    if request.method == "POST":
        form = PackImportForm(game, request.POST, request.FILES)
        if form.is_valid():
            pending = PendingImport(member.campaign, form.cleaned_data["kind"], form.given)
            if pending.result.ok:
                save_pending(member, pending)
                return redirect("import_preview", pk)
            faulty = pending.result
    else:
        initial = {"kind": request.GET.get("kind", "")}
        if "again" in request.GET and (earlier := load_pending(member)):
            initial = {"kind": earlier.kind_id, "pasted": earlier.given if isinstance(earlier.given, str) else ""}
        form = PackImportForm(game, initial=initial)
    guides = [(kind, list_columns(game, kind.id)) for kind in game.kinds]
    response = render_campaign_page(request, member, "content/import.html", form=form, result=faulty, guides=guides)
    response.status_code = Refused.status if form.is_bound else 200
    return response


@changes_campaign
def _confirm_import(request: HttpRequest, member: Member) -> HttpResponse | Commit:
    pending = load_pending(member)
    if pending is None:
        return redirect("import_preview", member.campaign_id)
    clash = "Nothing was imported: the content or your rows changed since that preview. This one is current."
    if not pending.result.ok:
        raise Stale(clash)
    require_unchanged(request.POST.get("confirm"), pending.token, clash)
    changes = pending.changes
    save_entries = prepare_entries(member.campaign, member.user, changes)

    def save() -> None:
        save_entries()
        delete_pending(member)

    message = f"Imported {counted(len(changes), 'entry|entries')}."
    return Commit(save, message, reverse("content", args=[member.campaign_id]))


@form_page(_confirm_import)
def import_preview(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk, "gm")
    pending = load_pending(member)
    if pending is None:
        messages.info(request, "No import is waiting: it was done already, or its preview is more than a day old.")
        return redirect("content", pk)
    context = {
        "pending": pending,
        "result": pending.result,
        "counts": Counter(row.change for row in pending.rows),
        "page": Paginator(pending.rows, PER_PAGE).get_page(request.GET.get("page")),
    }
    return render_campaign_page(request, member, "content/preview.html", **context)
