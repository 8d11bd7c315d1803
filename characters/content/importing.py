"""Importing a pack: giving it, looking it over, and confirming."""

from collections import Counter
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from characters.campaigns.access import campaign_page, membership
from characters.campaigns.models import Member
from characters.content import drafts
from characters.content.drafts import Draft
from characters.content.storing import save_entries
from characters.refusal import Refused
from rulesets.core.game import Game
from rulesets.core.packs import PACK_BYTES, columns
from rulesets.core.words import counted

PER_PAGE = 50


class ImportForm(forms.Form):
    kind = forms.ChoiceField()
    pasted = forms.CharField(
        label="Paste rows from a spreadsheet",
        help_text="Copy them with their row of headings.",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 6, "spellcheck": "false", "wrap": "off"}),
    )
    file = forms.FileField(
        label="Or choose a file",
        help_text=f"CSV, XLSX or a JSON pack, up to {PACK_BYTES // 1_000_000} MB.",
        required=False,
    )

    def __init__(self, game: Game[Any], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        kinds = [*((kind.id, kind.name) for kind in game.kinds), ("", "As each row or entry says")]
        self.fields["kind"] = forms.ChoiceField(label="Kind of entry", choices=kinds, required=False)

    def clean(self) -> None:
        if self.errors:
            return
        pasted, file = self.cleaned_data["pasted"], self.cleaned_data["file"]
        if bool(pasted.strip()) == bool(file):
            both = "There are pasted rows and a file. Clear the rows and choose the file again, or go on with the rows."
            raise forms.ValidationError(both if file else "Paste some rows, or choose a file.")
        self.given: str | bytes = file.read(PACK_BYTES + 1) if file else pasted


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def give(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = membership(request, pk, "gm")
    game, faulty = me.campaign.game, None
    if request.method == "POST":
        form = ImportForm(game, request.POST, request.FILES)
        if form.is_valid():
            draft = Draft(me.campaign, form.cleaned_data["kind"], form.given)
            if draft.reading.ok:
                drafts.keep(me, draft)
                return redirect("import_preview", pk)
            faulty = draft.reading
    else:
        initial = {"kind": request.GET.get("kind", "")}
        if "again" in request.GET and (earlier := drafts.kept(me)):
            initial = {"kind": earlier.kind_id, "pasted": earlier.given if isinstance(earlier.given, str) else ""}
        form = ImportForm(game, initial=initial)
    guides = [(kind, columns(game, kind.id)) for kind in game.kinds]
    status = 400 if form.is_bound else 200
    return campaign_page(request, me, "content/import.html", status, form=form, reading=faulty, guides=guides)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def preview(request: HttpRequest, pk: UUID) -> HttpResponse:
    refusal = ""
    if request.method == "POST":
        try:
            with transaction.atomic():
                me = membership(request, pk, "gm", lock=True)
                if draft := drafts.kept(me):
                    messages.success(request, _confirm(me, draft, request.POST.get("confirm")))
                    return redirect("content", pk)
        except Refused as error:
            refusal = str(error)
    me = membership(request, pk, "gm")
    draft = drafts.kept(me)
    if draft is None:
        messages.info(request, "No import is waiting: it was done already, or its preview is more than a day old.")
        return redirect("content", pk)
    return campaign_page(
        request,
        me,
        "content/preview.html",
        409 if refusal else 200,
        draft=draft,
        reading=draft.reading,
        tally=Counter(row.fate for row in draft.rows),
        page=Paginator(draft.rows, PER_PAGE).get_page(request.GET.get("page")),
        refusal=refusal,
    )


def _confirm(me: Member, draft: Draft, token: str | None) -> str:
    if not draft.reading.ok or token != draft.token:
        raise Refused("Nothing was imported: the content or your rows changed since that preview. This one is current.")
    changes = draft.changes
    save_entries(me.campaign, me.user, changes)
    drafts.forget(me)
    return f"Imported {counted(len(changes), 'entry|entries')}."
