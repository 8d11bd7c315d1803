"""Who may see a character. A refusal is a 404, so that it does not tell which characters exist."""

from typing import cast
from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from characters.accounts.models import User
from characters.models import Character


def signed_in(request: HttpRequest) -> User:
    """Views are behind LoginRequiredMiddleware unless they say otherwise."""
    return cast("User", request.user)


def own_character(request: HttpRequest, pk: UUID, *, lock: bool = False, deleted: bool | None = False) -> Character:
    """With `deleted=None`, in the bin or out of it."""
    characters = Character.objects.select_for_update() if lock else Character.objects.all()
    if deleted is not None:
        characters = characters.filter(deleted_at__isnull=not deleted)
    return get_object_or_404(characters, pk=pk, owner=signed_in(request))


def shared_character(token: str) -> Character:
    return get_object_or_404(Character, share_token=token, deleted_at=None)
