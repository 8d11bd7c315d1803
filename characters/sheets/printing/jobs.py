"""Long files. A thread of the server that was asked watches the printing process, and reports to the database."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.db import IntegrityError, connection, transaction
from django.http import HttpRequest
from django.utils import timezone

from characters.common.errors import Refused
from characters.common.locks import lock_rows
from characters.models import Character, Member, PrintJob
from characters.services.access import Access, get_user
from characters.sheets.paper import Paper, Printed
from characters.sheets.paper.apart import render_apart
from characters.sheets.printing import copies
from characters.sheets.printing.keys import key_of
from characters.sheets.printing.particulars import particulars
from characters.sheets.printing.pdfs import before_rendering

SLOTS = 4
"""Jobs at once, on all servers together."""
MOST_CHARACTERS = 100
LONGEST = timedelta(minutes=5)


def start(request: HttpRequest, me: Member, kind: str, characters: Sequence[Character], paper: Paper) -> None:
    """It takes the place of this GM's earlier job of the kind, which then stops."""
    printed = [particulars(request, each, Access(each, get_user(request), me.role), paper) for each in characters]
    title = me.campaign.name if kind == PrintJob.Kind.PARTY else f"NPC cards · {me.campaign.name}"
    key = key_of(kind, me.campaign.game, printed, paper, title)
    job = PrintJob(member=me, kind=kind, key=key, total=len(printed), finished=copies.kept(key).exists())
    if not job.finished:
        before_rendering(request)
    with transaction.atomic():
        lock_rows(Member.objects.filter(pk=me.pk))
        PrintJob.objects.filter(member=me, kind=kind).delete()
        if job.finished:
            job.save()
            return
        _take_a_slot(job)
    in_background(partial(_run, job, [each.pk for each in characters], printed, paper, title))


def _take_a_slot(job: PrintJob) -> None:
    PrintJob.objects.filter(slot__isnull=False, heard_at__lt=timezone.now() - PrintJob.SILENCE).update(slot=None)
    for slot in range(SLOTS):
        job.slot = slot
        with suppress(IntegrityError), transaction.atomic():
            job.save(force_insert=True)
            return
    raise Refused("The server is busy with other long files. Try again in a minute.")


def in_background(work: Callable[[], None]) -> None:
    def and_hang_up() -> None:
        try:
            work()
        finally:
            connection.close()

    threading.Thread(target=and_hang_up, daemon=True).start()


def _run(job: PrintJob, held: Sequence[UUID], printed: Sequence[Printed], paper: Paper, title: str) -> None:
    row, pdf = PrintJob.objects.filter(pk=job.pk, slot=job.slot), None

    def go_on(done: int) -> bool:
        now = timezone.now()
        return now < job.started_at + LONGEST and row.update(done=done, heard_at=now) == 1

    try:
        if pdf := render_apart(job.kind, printed, paper, title, go_on):
            copies.keep(job.key, pdf, campaign=job.member.campaign)
            if Character.objects.filter(pk__in=held).count() < len(held):
                copies.kept(job.key).delete()  # One was erased while it printed.
    finally:
        row.update(slot=None, finished=pdf is not None)
