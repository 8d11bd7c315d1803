"""Labelled adjustments: the GM's in a campaign, the player's own outside one."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from characters.access import character_for
from characters.digests import digest
from characters.history.once import mark_done, request_id, was_done
from characters.models import Character
from characters.refusal import Refused, first_error
from characters.writing import Change, write
from rulesets.core import limits
from rulesets.core.character import Adjustment
from rulesets.core.words import signed


class AdjustmentForm(forms.Form):
    key = forms.ChoiceField(label="Number")
    amount = forms.IntegerField(label="By", min_value=-limits.COUNT, max_value=limits.COUNT)
    label = forms.CharField(label="Why", max_length=limits.LINE)

    def __init__(self, character: Character, data: Any = None) -> None:
        super().__init__(data, prefix="adjust")
        self.character, evaluation = character, character.evaluation
        # Any skill can be given, but not a number that this character's body lacks.
        keys = [
            key
            for key in evaluation.library.expand(character.game.adjustable)
            if ":" in key or key in evaluation.values
        ]
        self.fields["key"].choices = [(key, evaluation.library.label(key)) for key in keys]  # type: ignore[attr-defined]

    def clean_amount(self) -> int:
        if not self.cleaned_data["amount"]:
            raise forms.ValidationError("0 would change nothing.")
        return int(self.cleaned_data["amount"])

    def held(self) -> list[tuple[str, Adjustment, str]]:
        """Each with the fingerprint that its Remove button posts, and its effect in words."""
        label = self.character.evaluation.library.label
        return [
            (digest(each.model_dump()), each, f"{signed(each.amount)} {label(each.key)}")
            for each in self.character.document.adjustments
        ]


@require_POST
@transaction.atomic
def adjust(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = character_for(request, pk, "grant", lock=True)
    character = access.character
    form, adjustments = AdjustmentForm(character, request.POST), list(character.document.adjustments)
    sent = request_id(request.POST)
    try:
        if "remove" in request.POST:
            gone = next((each for mark, each, _ in form.held() if mark == request.POST["remove"]), None)
            event = f"Removed the adjustment {gone.label}" if gone else ""
            if gone:
                adjustments.remove(gone)
        elif not form.is_valid():
            raise Refused(first_error(form))
        elif len(adjustments) >= limits.ADJUSTMENTS:
            raise Refused(f"A character holds at most {limits.ADJUSTMENTS} adjustments.")
        else:
            adjustments.append(Adjustment(**form.cleaned_data, source="campaign" if access.gm else "custom"))
            event = f"Adjusted: {adjustments[-1].label}"
        if event and not was_done(character, sent):
            document = character.document.with_adjustments(adjustments)
            write(character, Change(document, by=access.user, as_gm=True, event=event))
            mark_done(character, sent)
    except Refused as refusal:
        messages.error(request, f"Nothing was adjusted. {refusal}")
    return redirect("review" if access.gm else "sheet", pk)
