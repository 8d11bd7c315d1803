"""A campaign's Print tab, and the page that follows a long file."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from characters.common.hashing import fingerprint
from characters.common.http import download_response, fragment_response, get_posted, is_htmx
from characters.common.streams import EventStream, make_topic, wants_stream
from characters.models import Character, Member, PrintJob, Seat
from characters.services.access import get_member
from characters.services.party import UNNAMED_DRAFT, campaign_characters
from characters.sheets import pango
from characters.sheets.context import missing_letters_context
from characters.sheets.forms import ALL_OPTIONS, PaperForm, load_preference, make_query, save_preference
from characters.sheets.printing import jobs
from characters.ui.decorators import form_page, read_only
from characters.ui.pages import render_campaign_page


def _start_job(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk, "gm")
    kind = request.POST.get("kind", "")
    paper = PaperForm(ALL_OPTIONS, load_preference(request), request.POST).get_paper()
    characters = jobs.get_ticked_characters(member, kind, request.POST)
    if pango.find_fault():
        query = {**make_query(paper), kind: [str(each.pk) for each in characters]}
        address = reverse("campaign_paper", args=[pk, kind], query=query)
    else:
        jobs.start_job(request, member, kind, characters, paper)
        address = reverse("print_job", args=[pk, kind])
    save_preference(request, paper)
    return redirect(address)


@form_page(_start_job)
def campaign_print(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk, "gm")
    posted = get_posted(request)
    rows: dict[str, list[tuple[Character, bool]]] = {kind: [] for kind in PrintJob.FileKind.values}
    characters = campaign_characters(member.campaign).exclude(UNNAMED_DRAFT)
    for character in characters.defer("file", "undo", "seat__approved_file"):
        kind = PrintJob.FileKind.CARDS if character.seat.npc else PrintJob.FileKind.PARTY
        by_default = character.seat.standing == Seat.Standing.ACTIVE and len(rows[kind]) < jobs.MOST_CHARACTERS
        rows[kind].append((character, str(character.pk) in posted.getlist(kind) if posted else by_default))
    form = PaperForm(ALL_OPTIONS, load_preference(request), posted)
    return render_campaign_page(request, member, "printing/campaign.html", form=form, rows=rows)


def _find_job(member: Member, kind: str) -> QuerySet[PrintJob]:
    if kind not in PrintJob.FileKind.values:
        raise Http404
    return PrintJob.objects.current().filter(member=member, kind=kind)


def _stop_job(request: HttpRequest, pk: UUID, kind: str) -> HttpResponse:
    _find_job(get_member(request, pk, "gm"), kind).delete()
    return redirect("campaign_print", pk)


@form_page(_stop_job)
def print_job(request: HttpRequest, pk: UUID, kind: str) -> HttpResponse:
    member = get_member(request, pk, "gm")
    job = _find_job(member, kind).first()
    tag = fingerprint(job and [job.pk, job.done, job.running])
    if wants_stream(request):
        topics = [make_topic("printing", member.pk), make_topic("campaign", pk)]
        # A job whose server has died writes nothing more, and is told by its silence.
        return EventStream(request, tag, topics, recheck_seconds=PrintJob.SILENCE.total_seconds() / 3)
    context = {
        "job": job,
        "tag": tag,
        "title": PrintJob.FileKind(kind).label,
        **missing_letters_context(job.undrawable if job else ""),
    }
    if is_htmx(request):
        progress = render_campaign_page(request, member, "printing/progress.html", **context)
        return fragment_response(progress.text)
    return render_campaign_page(request, member, "printing/job.html", **context)


@read_only
def print_job_pdf(request: HttpRequest, pk: UUID, kind: str) -> HttpResponse:
    member = get_member(request, pk, "gm")
    if pdf := _find_job(member, kind).values_list("pdf", flat=True).first():
        name = f"{member.campaign} {PrintJob.FileKind(kind).label}"
        return download_response(bytes(pdf), "application/pdf", name, "pdf")
    return redirect("print_job", pk, kind)
