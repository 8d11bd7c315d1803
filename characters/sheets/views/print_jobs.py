"""A campaign's Print tab, and the page that follows a long file."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from characters.common.errors import Refused, TooMany
from characters.common.http import download_response, fragment_response
from characters.models import Character, Member, PrintJob, Seat
from characters.services.access import get_member
from characters.services.seats import campaign_characters
from characters.sheets.printing import jobs
from characters.sheets.printing.answers import explained, lacking
from characters.sheets.printing.choices import EVERY, PaperForm, remember, remembered
from characters.sheets.printing.pdfs import NoPango
from characters.ui.pages import render_campaign_page

STOP_POLLING = 286
"""htmx's own status."""


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@explained
def campaign_print(request: HttpRequest, pk: UUID) -> HttpResponse:
    me, posted = get_member(request, pk, "gm"), request.method == "POST"
    form = PaperForm(EVERY, remembered(request), request.POST if posted else None)
    if posted:
        try:
            kind, paper = request.POST.get("kind", ""), form.paper()
            jobs.start_job(request, me, kind, _ticked(request, me, kind), paper)
        except (NoPango, TooMany):
            raise
        except Refused as refusal:
            messages.error(request, str(refusal))
        else:
            remember(request, paper)
            return redirect("print_job", pk, kind)
    rows: dict[str, list[tuple[Character, bool]]] = {kind: [] for kind in PrintJob.Kind.values}
    for character in campaign_characters(me.campaign).defer("file", "undo", "seat__approved_file"):
        kind, active = _kind_of(character), character.seat.standing == Seat.Standing.ACTIVE
        usual = active and len(rows[kind]) < jobs.MOST_CHARACTERS
        rows[kind].append((character, str(character.pk) in request.POST.getlist(kind) if posted else usual))
    response = render_campaign_page(request, me, "printing/campaign.html", form=form, rows=rows)
    response.status_code = 400 if posted else 200
    return response


def _kind_of(character: Character) -> str:
    return PrintJob.Kind.CARDS if character.seat.npc else PrintJob.Kind.PARTY


def _ticked(request: HttpRequest, me: Member, kind: str) -> list[Character]:
    if kind not in PrintJob.Kind.values:
        raise Refused("Choose the party's sheets or the NPC cards.")
    ticked = set(request.POST.getlist(kind))
    if len(ticked) > jobs.MOST_CHARACTERS:
        raise Refused(f"One file holds at most {jobs.MOST_CHARACTERS} characters. Print the rest in another.")
    here = campaign_characters(me.campaign).filter(seat__npc=kind == PrintJob.Kind.CARDS)
    wanted = [pk for pk in here.values_list("pk", flat=True) if str(pk) in ticked]
    if len(wanted) < len(ticked):
        raise Refused(jobs.CHARACTER_GONE)
    if not wanted:
        raise Refused("Tick at least one character.")
    return list(here.filter(pk__in=wanted).defer("undo").prefetch_related("creation_rolls"))


def _job(request: HttpRequest, pk: UUID, kind: str) -> tuple[Member, PrintJob | None]:
    me = get_member(request, pk, "gm")
    if kind not in PrintJob.Kind.values:
        raise Http404
    return me, PrintJob.objects.current().filter(member=me, kind=kind).first()


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def print_job(request: HttpRequest, pk: UUID, kind: str) -> HttpResponse:
    """A post stops it."""
    me, job = _job(request, pk, kind)
    if request.method == "POST":
        if job:
            job.delete()
        return redirect("campaign_print", pk)
    context: dict[str, Any] = {"job": job, "title": PrintJob.Kind(kind).label, **lacking(job.undrawable if job else "")}
    if "poll" in request.GET:
        status = 200 if job and job.running else STOP_POLLING
        return fragment_response(render_campaign_page(request, me, "printing/progress.html", **context).text, status)
    return render_campaign_page(request, me, "printing/job.html", **context)


@never_cache
@require_safe
def print_job_pdf(request: HttpRequest, pk: UUID, kind: str) -> HttpResponse:
    me, job = _job(request, pk, kind)
    if job and (pdf := PrintJob.objects.filter(pk=job.pk).values_list("pdf", flat=True).first()):
        return download_response(bytes(pdf), "application/pdf", f"{me.campaign} {job}", "pdf")
    return redirect("print_job", pk, kind)
