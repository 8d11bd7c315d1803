"""Keeping a user's upload or form for a day, so that it need not be chosen or typed again."""

import hashlib
from datetime import timedelta
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from characters.common.storage import try_write
from characters.models import KeptInput, User

LIFE = timedelta(days=1)
MOST_BYTES = 10_000_000
MOST_KEPT = 5
"""A user has at most this many uploads, and as many forms. The oldest goes first."""


@transaction.atomic
def keep_input(user: User, content: bytes, *, name: str = "", action: str = "") -> KeptInput:
    """Keep an upload or, with an `action`, a form. The same input is kept only once."""
    digest = hashlib.sha256(ascii((user.pk, name, action)).encode() + content).digest()
    kept = KeptInput(id=UUID(bytes=digest[:16]), user=user, name=name, action=action, content=content)
    kept.save()
    same_kind = user.kept_inputs.exclude(action="") if action else user.kept_inputs.filter(action="")
    surplus = list(same_kind.order_by("-kept_at").values_list("pk", flat=True)[MOST_KEPT:])
    KeptInput.objects.filter(pk__in=surplus).delete()
    delete_expired_input()
    return kept


def try_keep_upload(user: User, upload: "UploadedFile[bytes] | None") -> KeptInput | None:
    """Keep an upload, unless it is empty or too large, or the database cannot take it just now."""
    if not (upload and upload.size) or upload.size > MOST_BYTES:
        return None
    upload.seek(0)
    return try_write(lambda: keep_input(user, upload.read(), name=str(upload.name)))


def find_input(user: User, pk: UUID | str) -> KeptInput | None:
    """Return the user's kept input with this id, which may be any text that a request holds."""
    try:
        return user.kept_inputs.filter(pk=pk, kept_at__gte=timezone.now() - LIFE).first()
    except ValidationError:
        return None


def delete_expired_input() -> None:
    KeptInput.objects.filter(kept_at__lt=timezone.now() - LIFE).delete()
