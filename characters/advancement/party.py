"""The page on which a GM grants to the party at once."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from characters.advancement.advancing import grant_to_all
from characters.advancement.forms import GrantForm
from characters.advancement.prospects import Prospects
from characters.campaigns.access import campaign_page, membership
from characters.campaigns.models import Member
from characters.campaigns.seating import active_party
from characters.history.once import request_id
from characters.refusal import Refused, first_error
from rulesets.core import career
from rulesets.core.words import join_words


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def grants(request: HttpRequest, pk: UUID) -> HttpResponse:
    me, posted, refusal = membership(request, pk, "gm"), request.method == "POST", ""
    form = GrantForm(me.campaign.game, request.POST if posted else None)
    if posted:
        try:
            with transaction.atomic():
                messages.success(request, _grant(request, membership(request, pk, "gm", lock=True), form))
            return redirect("grants", pk)
        except Refused as error:
            refusal = f"Nothing was granted. {error}"
    party = [
        {
            "character": character,
            "ticked": not posted or str(character.pk) in request.POST.getlist("to"),
            "prospects": Prospects(character.evaluation),
        }
        for character in active_party(me.campaign)
    ]
    status = 400 if refusal else 200
    return campaign_page(request, me, "advancement/grants.html", status, form=form, party=party, refusal=refusal)


def _grant(request: HttpRequest, me: Member, form: GrantForm) -> str:
    if not form.is_valid():
        raise Refused(first_error(form))
    wanted = set(request.POST.getlist("to"))
    chosen = [character for character in active_party(me.campaign, lock=True) if str(character.pk) in wanted]
    if not wanted:
        raise Refused("Tick at least one character.")
    if len(chosen) < len(wanted):
        raise Refused("One of those characters is no longer in the party.")
    grant_to_all(chosen, me.user, form.awards, reason=form.cleaned_data["reason"], request=request_id(request.POST))
    return f"Granted {career.awards_in_words(form.game, form.awards) or 'a level'} to {join_words(chosen)}."
