"""Importing a pack: giving it, looking it over, and confirming."""

from collections import Counter
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from characters.common.conflicts import require_unchanged
from characters.common.errors import Refused, Stale, require_valid
from characters.content.forms import PackImportForm
from characters.content.pending_import import PendingImport
from characters.models import KeptInput, Member
from characters.services.access import get_member
from characters.services.content import prepare_entries
from characters.services.kept_input import find_input, keep_input, try_keep_upload
from characters.ui.decorators import Commit, changes_campaign, form_page
from characters.ui.pages import render_campaign_page
from rulesets.core.packs import list_columns
from rulesets.core.words import counted

PER_PAGE = 50


def _keep_pack(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk, "gm")
    form = PackImportForm(member.campaign.game, request.POST, request.FILES)
    require_valid(form)
    pending = form.read(member.campaign)
    if pending.result.possible_kinds:
        raise Refused("Say what kind of entry these are.")
    if not pending.result.ok:
        raise Refused("See the faults below.")
    kept = keep_input(member.user, pending.content, name=pending.file_name)
    return redirect(reverse("import_preview", args=[pk], query={"pack": kept.pk, "kind": pending.kind_id}))


@form_page(_keep_pack, "Nothing was imported.")
def import_content(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Ask for a pack. Coming back from its preview, or after a fault, the form still has the rows or the file."""
    member = get_member(request, pk, "gm")
    game = member.campaign.game
    if request.method == "POST":
        form = PackImportForm(game, request.POST, request.FILES)
        kept = try_keep_upload(member.user, request.FILES.get("file"))
    else:
        kept = _find_pack(request, member)
        pasted = bytes(kept.content).decode() if kept and not kept.name else ""
        form = PackImportForm(game, initial={"kind": request.GET.get("kind", ""), "pasted": pasted})
    context = {
        "form": form,
        "kept_file": kept if kept and kept.name else None,
        "result": form.read(member.campaign).result if form.is_valid() else None,
        "guides": [(kind, list_columns(game, kind.id)) for kind in game.kinds],
    }
    return render_campaign_page(request, member, "content/import.html", **context)


def _find_pack(request: HttpRequest, member: Member) -> KeptInput | None:
    kept = find_input(member.user, request.GET.get("pack", ""))
    return kept if kept and not kept.action else None


def _find_pending(request: HttpRequest, member: Member) -> PendingImport | None:
    kept = _find_pack(request, member)
    kind_id = request.GET.get("kind", "")
    if kept is None or kind_id not in ("", *member.campaign.game.kind):
        return None
    return PendingImport(member.campaign, kind_id, bytes(kept.content), kept.name)


@changes_campaign
def _confirm_import(request: HttpRequest, member: Member) -> HttpResponse | Commit:
    pending = _find_pending(request, member)
    if pending is None:
        return redirect("import_preview", member.campaign_id)
    clash = "The content changed since that preview. This one is current."
    if not pending.result.ok:
        raise Stale(clash)
    require_unchanged(request.POST.get("confirm"), pending.token, clash)
    changes = pending.changes
    save_entries = prepare_entries(member.campaign, member.user, changes)

    def save() -> None:
        save_entries()
        member.user.kept_inputs.filter(pk=request.GET["pack"]).delete()

    message = f"Imported {counted(len(changes), 'entry|entries')}."
    return Commit(save, message, reverse("content", args=[member.campaign_id]))


@form_page(_confirm_import, "Nothing was imported.")
def import_preview(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk, "gm")
    pending = _find_pending(request, member)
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
