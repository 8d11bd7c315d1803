"""Who may do what with a character or a campaign. A refusal is a 404, so that it does not tell which ones exist."""

from functools import cached_property
from typing import Literal, cast
from uuid import UUID

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from characters.common.conflicts import require_unchanged
from characters.common.locks import lock_rows
from characters.models import Campaign, Character, Member, Seat, User

Need = Literal["see", "trusted", "edit", "own", "gm", "grant"]
RIGHTS = {"trusted": "trusted", "edit": "edits", "own": "owns", "gm": "gm", "grant": "grants"}
WITH_SEATS = Character.objects.select_related("seat__campaign")
ROLES = {"member": (*Member.GMS, Member.Role.PLAYER), "gm": Member.GMS, "owner": (Member.Role.OWNER,)}


class Access:
    def __init__(self, character: Character, user: User, role: str | None = "") -> None:
        """Without a `role`, it is looked up if a right turns on it. An owner's seldom does."""
        self.character, self.user = character, user
        if role != "":
            self.role = role

    @cached_property
    def role(self) -> str | None:
        """The user's role in the character's campaign."""
        if self.seat is None:
            return None
        roles = Member.objects.filter(campaign_id=self.seat.campaign_id, user=self.user).values_list("role", flat=True)
        return next(iter(roles), None)

    @property
    def seat(self) -> Seat | None:
        return self.character.current_seat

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
        if need == "see":
            return self.trusted or (self.role == Member.Role.PLAYER and not self._npc)
        return bool(getattr(self, RIGHTS[need]))

    @property
    def _npc(self) -> bool:
        return self.seat is not None and self.seat.npc


def get_user(request: HttpRequest) -> User:
    """Views are behind LoginRequiredMiddleware unless they say otherwise."""
    return cast("User", request.user)


def get_access(
    request: HttpRequest, pk: UUID, need: Need, *, lock: bool = False, deleted: bool | None = False
) -> Access:
    """With `deleted=None`, in the bin or out of it."""
    user = get_user(request)
    if lock:
        lock_rows(Character.objects.filter(pk=pk))
    access = Access(character := get_object_or_404(WITH_SEATS, pk=pk), user)
    if access.owns:
        character.owner = user
    if not access.allows(need) or deleted not in (None, character.deleted_at is not None):
        raise Http404
    return access


def get_shared_character(token: str) -> Character:
    return get_object_or_404(WITH_SEATS, share_token=token, deleted_at=None)


def get_member(
    request: HttpRequest, pk: UUID, need: Literal["member", "gm", "owner"] = "member", *, lock: bool = False
) -> Member:
    """With `lock`, the campaign's row is held to the end of the transaction. Take it before any character's."""
    if lock:
        lock_rows(Campaign.objects.filter(pk=pk))
    members = Member.objects.select_related("campaign")
    return get_object_or_404(members, campaign=pk, user=get_user(request), role__in=ROLES[need])


def require_revision(character: Character, seen: object, verb: str) -> None:
    """Refuse a form that was drawn at another revision of the character."""
    message = f"{character} has changed since you opened this page. Look it over, and {verb} again."
    require_unchanged(seen, character.revision, message)
