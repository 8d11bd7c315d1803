"""Where a GM prepares encounters, and types their stat blocks."""

from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from characters.common.errors import require_valid
from characters.common.hashing import fingerprint
from characters.models import Character, Encounter, StatBlock
from characters.play.forms import ENCOUNTER_ACTIONS, BlockForm, describe_block_form
from characters.services import encounters as prepared
from characters.services.access import get_member
from characters.services.party import campaign_characters
from characters.ui.decorators import form_page, on_refusal, once, read_only
from characters.ui.fragments import render_fragment
from characters.ui.markup import form_tokens, once_token
from characters.ui.pages import render_campaign_page
from characters.ui.play_forms import PlayForms, run_action

PER_PAGE = 20


def _show_encounters(request: HttpRequest, pk: UUID, name: str = "") -> HttpResponse:
    member = get_member(request, pk, "gm")
    campaign = member.campaign
    members = Prefetch("npcs", Character.objects.filter(deleted_at=None).only("name"))
    rows = campaign.encounters.order_by("-id").prefetch_related("blocks", members)
    npcs = campaign_characters(campaign, binned=True).filter(seat__npc=True).select_related(None)
    fragment = render_fragment(
        "play/encounters.jinja",
        forms=PlayForms(request, reverse("encounters", args=[pk]), name, secret_rolls=False),
        campaign=campaign,
        page=Paginator(rows, PER_PAGE).get_page(request.GET.get("page")),
        npcs=list(npcs.only("name", "deleted_at")),
        rules=describe_block_form(campaign)["rules"],
    )
    return render_campaign_page(request, member, "play/encounters.html", title="Encounters", fragment=fragment)


encounters = read_only(_show_encounters)


@require_POST
@on_refusal(_show_encounters)
def encounter_action(request: HttpRequest, pk: UUID, name: str) -> HttpResponse:
    run_action(request, ENCOUNTER_ACTIONS, name, get_member(request, pk, "gm"), lambda _: "")
    return redirect("encounters", pk)


@once
def _save_block(request: HttpRequest, pk: UUID, encounter_pk: int, block_pk: int | None = None) -> HttpResponse:
    member = get_member(request, pk, "gm")
    form = BlockForm(request.POST)
    require_valid(form)
    stats = form.build_stats(member.campaign)
    if block_pk is None:
        prepared.add_block(member, stats, encounter_pk)
    else:
        prepared.change_block(member, block_pk, stats, request.POST.get("seen", ""))
    if "from_screen" in request.GET:
        return redirect("screen", pk)
    return redirect(f"{reverse('encounters', args=[pk])}#encounter-{encounter_pk}")


@form_page(_save_block, "The stat block was not saved.")
def stat_block(request: HttpRequest, pk: UUID, encounter_pk: int, block_pk: int | None = None) -> HttpResponse:
    member = get_member(request, pk, "gm")
    campaign = member.campaign
    blocks = StatBlock.objects.filter(encounter__campaign=campaign, pk=block_pk or 0)
    block = blocks.first()
    # What was typed for one that has since been deleted is shown all the same.
    if request.method != "POST":
        get_object_or_404(Encounter, campaign=campaign, pk=encounter_pk)
        block = get_object_or_404(blocks) if block_pk else None
    seen = fingerprint(block.data) if block else ""
    saved = BlockForm.describe(block.stats, campaign) if block else {}
    fragment = render_fragment(
        "play/stat_block.jinja",
        tokens=form_tokens(request) + once_token(),
        campaign=campaign,
        block=block,
        seen=seen,
        has_changed=request.POST.get("seen", seen) != seen,
        values=request.POST.dict() or saved,
        block_form=describe_block_form(campaign),
        encounters=campaign.encounters.order_by("-id"),
    )
    title = str(block or "New stat block")
    return render_campaign_page(request, member, "play/encounters.html", title=title, fragment=fragment)
