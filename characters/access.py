"""Who may do what with a character. A refusal is a 404, so that it does not tell which characters exist."""

from dataclasses import dataclass
from typing import Literal, cast
from uuid import UUID

from django.db.models import OuterRef, Subquery
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from characters.accounts.models import User
from characters.campaigns.binding import seat_of
from characters.campaigns.models import Member, Seat
from characters.locks import lock_rows
from characters.models import Character

Need = Literal["see", "trusted", "edit", "own", "gm", "grant"]


@dataclass
class Access:
    character: Character
    user: User
    role: str | None
    """The user's role in the character's campaign."""

    @property
    def seat(self) -> Seat | None:
        return seat_of(self.character)

    @property
    def owns(self) -> bool:
        return self.character.owner_id == self.user.pk

    @property
    def gm(self) -> bool:
        return self.role in Member.GMS

    @property
    def trusted(self) -> bool:
        """Sees its secrets and history, and plays it."""
        return self.owns or self.gm

    @property
    def edits(self) -> bool:
        """A GM judges a player's character, and never makes its choices."""
        return self.owns or (self.gm and self._npc)

    @property
    def grants(self) -> bool:
        """Gives awards and adjustments: the GM in a campaign, and the player outside one."""
        return self.gm if self.seat else self.owns

    def allows(self, need: Need) -> bool:
        sees = self.trusted or (self.role == Member.Role.PLAYER and not self._npc)
        rights = {"trusted": self.trusted, "edit": self.edits, "own": self.owns, "gm": self.gm, "grant": self.grants}
        return rights.get(need, sees)

    @property
    def _npc(self) -> bool:
        return self.seat is not None and self.seat.npc


def signed_in(request: HttpRequest) -> User:
    """Views are behind LoginRequiredMiddleware unless they say otherwise."""
    return cast("User", request.user)


def character_for(
    request: HttpRequest, pk: UUID, need: Need, *, lock: bool = False, deleted: bool | None = False
) -> Access:
    """In one query. With `deleted=None`, in the bin or out of it."""
    user = signed_in(request)
    if lock:
        lock_rows(Character.objects.filter(pk=pk))
    role = Member.objects.filter(campaign=OuterRef("seat__campaign"), user=user).values("role")
    characters = Character.objects.select_related("seat__campaign", "owner").annotate(role=Subquery(role))
    character = get_object_or_404(characters, pk=pk)
    access = Access(character, user, vars(character)["role"])
    if not access.allows(need) or deleted not in (None, character.deleted_at is not None):
        raise Http404
    return access


def shared_character(token: str) -> Character:
    characters = Character.objects.select_related("seat__campaign")
    return get_object_or_404(characters, share_token=token, deleted_at=None)
