"""Telling a resent request, so that a double click or a retry changes nothing twice."""

import hashlib
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar, cast

from django.db import IntegrityError, transaction
from django.http import HttpRequest, QueryDict
from django.utils import timezone

from characters.common.hashing import hash_secret
from characters.models import Character, Receipt, User

FORM_RECEIPT_LIFE = timedelta(days=30)

Result = TypeVar("Result")


def form_key(request: HttpRequest, *ignored: str, data: QueryDict | None = None) -> str:
    """Identify a posted form by its sender, address and content, or return "" if it has no token.

    The content counts, because without JavaScript all the buttons of a page share one token. Fields that
    are `ignored` do not. `data` is a form that came inside the posted one, and gets the key that it would have alone.
    """
    data = request.POST if data is None else data
    if "token" not in data:
        return ""
    fields = sorted(pair for pair in data.lists() if pair[0] not in ("csrfmiddlewaretoken", *ignored))
    key = hashlib.sha256(ascii((request.user.pk, request.path, fields)).encode())
    for _, uploads in request.FILES.lists():
        for upload in uploads:
            for chunk in upload.chunks():
                key.update(chunk)
            upload.seek(0)
    return key.hexdigest()


def api_key(user: User, character: Character, token: str) -> str:
    """Identify an API call by its sender, character and chosen token, or return "" if it has no token."""
    return token and hash_secret(f"{user.pk} {character.pk} {token}")


def run_once(key: str, operation: Callable[[], Result], *, expires: bool = True) -> Result:
    """Run `operation` in a transaction and return its result, or return the result that it had under this key before.

    The result must be JSON. None means that nothing was written, so it is not remembered.
    """
    if not key:
        with transaction.atomic():
            return operation()
    receipts = Receipt.objects.filter(key=key)
    expires_at = timezone.now() + FORM_RECEIPT_LIFE if expires else None
    try:
        with transaction.atomic():
            # Taking the key first makes the second half of a double click wait here for the first, and never run.
            Receipt.objects.create(key=key, result="", expires_at=expires_at)
            result = operation()
            if result is None:
                receipts.delete()
            else:
                receipts.update(result=result)
            return result
    except IntegrityError:
        if receipt := receipts.first():
            return cast("Result", receipt.result)
        raise


def find_result(key: str) -> Any:
    """Return what `run_once` gave under this key, or None. A view can so spare a resend its slow work."""
    return Receipt.objects.filter(key=key).values_list("result", flat=True).first()


def delete_expired_receipts() -> None:
    Receipt.objects.filter(expires_at__lt=timezone.now()).delete()
