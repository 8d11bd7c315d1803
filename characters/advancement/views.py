"""One character's advancement page."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from characters.access import Access, Need, character_for, character_page
from characters.adjustments import AdjustmentForm
from characters.advancement import advancing
from characters.advancement.forms import GrantForm
from characters.advancement.prospects import Prospects
from characters.history.once import request_id, require_unchanged
from characters.refusal import Refused, first_error
from rulesets.core import career

PAGE = 20
NEEDS: dict[str, Need] = {"grant": "grant", "undo": "grant", "spend": "edit", "unspend": "edit"}


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def advance(request: HttpRequest, pk: UUID) -> HttpResponse:
    refusal = ""
    if request.method == "POST":
        try:
            with transaction.atomic():
                return _act(request, character_for(request, pk, "trusted", lock=True))
        except Refused as error:
            refusal = f"Nothing was changed. {error}"
    access = character_for(request, pk, "trusted")
    character, evaluation = access.character, access.character.evaluation
    steps = career.steps(evaluation)
    context: dict[str, Any] = {"refusal": refusal}
    if character.game.advance:
        context |= {
            "form": GrantForm(character.game, request.POST if request.POST.get("do") == "grant" else None),
            "prospects": Prospects(evaluation),
            "waiting": career.waiting(evaluation),
            "latest": steps[-1] if steps else None,
            "changes": career.changes(evaluation, len(steps) - 1) if steps else [],
            "to_undo": advancing.latest_advance(character) if access.grants else None,
            "to_unspend": advancing.latest_spending(character) if access.edits else None,
            "items": Paginator(steps[::-1], PAGE).get_page(request.GET.get("page")),
        }
    if access.grants:
        context["adjustment_form"] = AdjustmentForm(character)
    return character_page(request, access, "advancement/advance.html", 400 if refusal else 200, **context)


def _act(request: HttpRequest, access: Access) -> HttpResponse:
    character, verb, once = access.character, request.POST.get("do", ""), request_id(request.POST)
    if verb not in NEEDS:
        raise Refused("This page has no such button.")
    if not access.allows(NEEDS[verb]):
        raise Http404
    if verb == "spend":
        return redirect("step", character.pk, advancing.begin_spending(character, access.user).key)
    if verb == "grant":
        form = GrantForm(character.game, request.POST)
        if not form.is_valid():
            raise Refused(first_error(form))
        advancing.grant(character, access.user, form.awards, reason=form.cleaned_data["reason"], request=once)
        if access.edits and (steps := career.steps(character.evaluation)):
            return redirect("step", character.pk, (advancing.step_to_spend_in(character) or steps[-1]).key)
        messages.success(request, "Granted.")
    else:
        require_unchanged(character, request.POST, "undo")
        (advancing.undo_advance if verb == "undo" else advancing.undo_spending)(character, access.user, request=once)
        messages.success(request, "Undone. The history still has the version before.")
    return redirect("advance", character.pk)
