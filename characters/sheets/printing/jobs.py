"""A GM's print jobs. A thread of the server that was asked watches the worker and reports to the database."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial

from django.db import IntegrityError, connection, transaction
from django.http import HttpRequest, QueryDict
from django.utils import timezone

from characters.common.errors import Refused
from characters.common.locks import lock_rows
from characters.models import Character, Member, PrintJob
from characters.services.access import Access, get_user
from characters.services.party import campaign_characters
from characters.sheets.paper import Paper, Printed, render_cards, render_party
from characters.sheets.paper.worker import Renderer, render_in_worker
from characters.sheets.printing.contents import build_printed
from characters.sheets.printing.pdfs import require_printing

RENDERERS: dict[str, Renderer] = {PrintJob.FileKind.PARTY: render_party, PrintJob.FileKind.CARDS: render_cards}
SLOTS = 4
"""This many jobs may run at once, on all servers together."""
MOST_CHARACTERS = 100
TIME_LIMIT = timedelta(minutes=5)
CHARACTER_GONE = "One of those characters is no longer in the campaign. Check the list, and try again."


def get_ticked_characters(member: Member, kind: str, form: QueryDict) -> list[Character]:
    if kind not in PrintJob.FileKind.values:
        raise Refused("Choose the party's sheets or the NPC cards.")
    ticked = set(form.getlist(kind))
    if len(ticked) > MOST_CHARACTERS:
        raise Refused(f"One file holds at most {MOST_CHARACTERS} characters. Print the rest in another.")
    here = campaign_characters(member.campaign).filter(seat__npc=kind == PrintJob.FileKind.CARDS)
    wanted = [pk for pk in here.values_list("pk", flat=True) if str(pk) in ticked]
    if len(wanted) < len(ticked):
        raise Refused(CHARACTER_GONE)
    if not wanted:
        raise Refused("Tick at least one character.")
    return list(here.filter(pk__in=wanted).defer("undo").prefetch_related("creation_rolls"))


def build_copies(request: HttpRequest, member: Member, characters: Sequence[Character], paper: Paper) -> list[Printed]:
    """Gather what goes on the GM's copy of each character."""
    return [build_printed(request, each, Access(each, get_user(request), member.role), paper) for each in characters]


def make_title(member: Member, kind: str) -> str:
    return member.campaign.name if kind == PrintJob.FileKind.PARTY else f"NPC cards · {member.campaign.name}"


def start_job(request: HttpRequest, member: Member, kind: str, characters: Sequence[Character], paper: Paper) -> None:
    """Start a job in place of this GM's earlier one of the same kind, which then stops."""
    require_printing(request)
    printed = build_copies(request, member, characters, paper)
    title = make_title(member, kind)
    job = PrintJob(member=member, kind=kind, total=len(printed))
    PrintJob.objects.expired().delete()
    try:
        with transaction.atomic():
            lock_rows(Member.objects.filter(pk=member.pk))
            PrintJob.objects.filter(member=member, kind=kind).delete()
            _save_in_free_slot(job)
            job.characters.add(*characters)
    except IntegrityError:
        raise Refused(CHARACTER_GONE) from None
    run_in_thread(partial(_run_job, job, printed, paper, title))


def _save_in_free_slot(job: PrintJob) -> None:
    PrintJob.objects.filter(slot__isnull=False, heard_at__lt=timezone.now() - PrintJob.SILENCE).update(slot=None)
    for slot in range(SLOTS):
        job.slot = slot
        with suppress(IntegrityError), transaction.atomic():
            job.save(force_insert=True)
            return
    raise Refused("The server is busy with other long files. Try again in a minute.")


def run_in_thread(work: Callable[[], None]) -> None:
    def run() -> None:
        try:
            work()
        finally:
            connection.close()

    threading.Thread(target=run, daemon=True).start()


def _run_job(job: PrintJob, printed: Sequence[Printed], paper: Paper, title: str) -> None:
    # Once the job is stopped or replaced, or one of its characters is erased, this matches no row.
    row = PrintJob.objects.filter(pk=job.pk, slot=job.slot)

    def keep_going(done: int) -> bool:
        now = timezone.now()
        return now < job.started_at + TIME_LIMIT and row.update(done=done, heard_at=now) == 1

    try:
        if pdf := render_in_worker(RENDERERS[job.kind], printed, paper, title, keep_going):
            row.update(finished=True, pdf=pdf.data, undrawable=pdf.undrawable, slot=None)
    finally:
        row.update(slot=None)
