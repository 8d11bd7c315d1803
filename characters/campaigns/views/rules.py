"""The page on which a GM lays down the rules, and players read them."""

from uuid import UUID

from django.forms import BoundField
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from characters.common.conflicts import require_unchanged
from characters.common.errors import require_valid
from characters.common.hashing import fingerprint
from characters.common.http import get_posted
from characters.models import Member
from characters.services.access import get_member
from characters.services.impact import prepare_rules, preview_impacts
from characters.ui.decorators import Commit, changes_campaign, form_page
from characters.ui.pages import render_campaign_page
from characters.ui.rules_form import RulesForm


@changes_campaign
def _save_rules(request: HttpRequest, member: Member) -> HttpResponse | Commit:
    form = RulesForm(member.campaign, request.POST)
    require_valid(form)
    if form.has_changed():
        require_unchanged(request.POST.get("seen"), form.seen, "The rules were changed elsewhere.")
    # The GM confirms the very rules that were previewed. Any further edit is previewed again.
    proposal = fingerprint(form.cleaned_data)
    confirmed = request.POST.get("confirm") == proposal
    if not confirmed and (impacts := list(preview_impacts(member.campaign))):
        context = {"form": form, "impacts": impacts, "proposal": proposal}
        return render_campaign_page(request, member, "campaigns/rules.html", **context)
    save = prepare_rules(member.campaign, member.user)
    effect = "" if confirmed else " They alter nobody's numbers or legality."
    return Commit(save, f"The rules are saved.{effect}", reverse("rules", args=[member.campaign_id]))


@form_page(_save_rules)
def rules(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk)
    form = RulesForm(member.campaign, get_posted(request))
    # A valid form was refused for being stale, so the saved rules that differ from it are shown.
    theirs = [_describe_saved_rule(form[name]) for name in form.changed_data] if form.is_valid() else []
    in_force = None if member.is_gm else [_describe_saved_rule(field) for field in form if field.initial is not None]
    return render_campaign_page(request, member, "campaigns/rules.html", form=form, theirs=theirs, in_force=in_force)


def _describe_saved_rule(field: BoundField) -> tuple[str, str]:
    """Return the label of a rule, and its saved value in words."""
    value = "Not set" if field.initial is None else field.initial
    return str(field.label), dict(getattr(field.field, "choices", ())).get(value, value)
