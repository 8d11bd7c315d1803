"""The page on which a GM lays down the rules, and players read them."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from characters.campaigns.access import campaign_page, membership
from characters.campaigns.forms import RulesForm
from characters.campaigns.impact import enact, impacts
from characters.digests import digest


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def rules(request: HttpRequest, pk: UUID) -> HttpResponse:
    if request.method != "POST":
        me = membership(request, pk)
        form = RulesForm(me.campaign)
        return campaign_page(
            request, me, "campaigns/rules.html", form=form, in_force=None if me.is_gm else _in_force(form)
        )
    with transaction.atomic():
        me = membership(request, pk, "gm", lock=True)
        form = RulesForm(me.campaign, request.POST)
        if not form.is_valid():
            return campaign_page(request, me, "campaigns/rules.html", 400, form=form)
        # The GM confirms the very rules that were previewed. Any further edit is previewed again.
        proposal = digest(form.cleaned_data)
        confirmed = request.POST.get("confirm") == proposal
        if not confirmed and (affected := list(impacts(me.campaign))):
            return campaign_page(request, me, "campaigns/rules.html", form=form, impacts=affected, proposal=proposal)
        enact(me.campaign, me.user)
    messages.success(
        request, "The rules are saved." + ("" if confirmed else " They alter nobody's numbers or legality.")
    )
    return redirect("rules", pk)


def _in_force(form: RulesForm) -> list[tuple[str, str]]:
    rows = []
    for field in form:
        if (value := field.value()) is not None:
            rows.append((str(field.label), dict(getattr(field.field, "choices", ())).get(value, value)))
    return rows
