"""The page on which a GM lays down the rules, and players read them."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.forms import BoundField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from characters.common.hashing import fingerprint
from characters.services.access import get_member
from characters.services.impact import preview_impacts, save_campaign_rules
from characters.ui.pages import render_campaign_page
from characters.ui.rules_form import RulesForm


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def rules(request: HttpRequest, pk: UUID) -> HttpResponse:
    if request.method != "POST":
        me = get_member(request, pk)
        form = RulesForm(me.campaign)
        return render_campaign_page(
            request, me, "campaigns/rules.html", form=form, in_force=None if me.is_gm else _in_force(form)
        )
    with transaction.atomic():
        me = get_member(request, pk, "gm", lock=True)
        form = RulesForm(me.campaign, request.POST)
        if not form.is_valid():
            return render_campaign_page(request, me, "campaigns/rules.html", 400, form=form)
        if request.POST.get("seen") != form.seen and (theirs := _other_than_posted(form)):
            return render_campaign_page(request, me, "campaigns/rules.html", 409, form=form, theirs=theirs)
        # The GM confirms the very rules that were previewed. Any further edit is previewed again.
        proposal = fingerprint(form.cleaned_data)
        confirmed = request.POST.get("confirm") == proposal
        if not confirmed and (affected := list(preview_impacts(me.campaign))):
            return render_campaign_page(
                request, me, "campaigns/rules.html", form=form, impacts=affected, proposal=proposal
            )
        save_campaign_rules(me.campaign, me.user)
    messages.success(
        request, "The rules are saved." + ("" if confirmed else " They alter nobody's numbers or legality.")
    )
    return redirect("rules", pk)


def _in_force(form: RulesForm) -> list[tuple[str, str]]:
    return [_in_words(field) for field in form if field.initial is not None]


def _other_than_posted(form: RulesForm) -> list[tuple[str, str]]:
    return [_in_words(form[name]) for name in form.changed_data]


def _in_words(field: BoundField) -> tuple[str, str]:
    """A rule as it is saved."""
    value = "Not set" if field.initial is None else field.initial
    return str(field.label), dict(getattr(field.field, "choices", ())).get(value, value)
