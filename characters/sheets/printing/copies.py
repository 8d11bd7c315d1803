"""The cache of PDFs. It is in the database, so every server sees the same one."""

from contextlib import suppress
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from characters.models import Campaign, Character, Copy, Seat
from characters.sheets.paper import Pdf

MOST_BYTES = 64_000_000
LIFE = timedelta(days=1)
FLAWED_LIFE = timedelta(minutes=10)
"""For a copy with boxes in it, which a newly installed font would mend."""


def kept(key: str) -> QuerySet[Copy]:
    return Copy.objects.filter(key=key).exclude(_expired())


def find(key: str) -> Pdf | None:
    return next((Pdf(bytes(data), lacking) for data, lacking in kept(key).values_list("data", "undrawable")), None)


def keep(key: str, pdf: Pdf, *, character: Character | None = None, campaign: Campaign | None = None) -> None:
    copy = Copy(key, made_at=timezone.now(), size=len(pdf.data), undrawable=pdf.undrawable, data=pdf.data)
    copy.character, copy.campaign = character, campaign
    # Meanwhile another server may have kept the same, or the character may have been erased.
    with suppress(IntegrityError), transaction.atomic():
        _make_room(copy.size)
        copy.save(force_insert=True)


def forget_files_with(character: Character) -> None:
    """A GM's file does not record whom it holds, so all go that belong to a campaign where the character has been."""
    been_in = character.versions.exclude(campaign=None).values("campaign")
    seated_in = Seat.objects.filter(character=character).values("campaign")
    Copy.objects.filter(Q(campaign__in=been_in) | Q(campaign__in=seated_in)).delete()


def _make_room(wanted: int) -> None:
    Copy.objects.filter(_expired()).delete()
    over = Copy.objects.aggregate(held=Sum("size", default=0))["held"] + wanted - MOST_BYTES
    if over <= 0:
        return
    oldest = []
    for key, size in Copy.objects.order_by("made_at").values_list("key", "size"):
        oldest.append(key)
        if (over := over - size) <= 0:
            break
    Copy.objects.filter(key__in=oldest).delete()


def _expired() -> Q:
    now = timezone.now()
    return Q(made_at__lt=now - LIFE) | (Q(made_at__lt=now - FLAWED_LIFE) & ~Q(undrawable=""))
