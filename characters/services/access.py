"""Who may do what with a character or a campaign. A refusal is a 404, so that it does not tell which ones exist."""

from functools import cached_property
from typing import Literal, cast
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from characters.common.conflicts import require_unchanged
from characters.common.locks import lock_rows
from characters.models import Campaign, Character, Member, Seat, User

Need = Literal["see", "owner_or_gm", "edit", "own", "gm", "grant"]
PERMISSIONS: dict[Need, str] = {
    "see": "can_see",
    "owner_or_gm": "is_owner_or_gm",
    "edit": "can_edit",
    "own": "is_owner",
    "gm": "is_gm",
    "grant": "can_grant",
}
ROLES = {"member": (*Member.GMS, Member.Role.PLAYER), "gm": Member.GMS, "owner": (Member.Role.OWNER,)}
WITH_SEATS = Character.objects.select_related("seat__campaign")
MEMBER_ROLES = Member.objects.values_list("role", flat=True)


class Access:
    """One user's permissions on one character. Pass `role` if it is known, to save the query for it."""

    def __init__(self, character: Character, user: User, role: str | None = "") -> None:
        self.character = character
        self.user = user
        self.is_owner = character.owner_id == user.pk
        if role != "":
            self.role = role

    @cached_property
    def role(self) -> str | None:
        """The user's role in the character's campaign."""
        if self.seat is None:
            return None
        return next(iter(MEMBER_ROLES.filter(campaign=self.seat.campaign_id, user=self.user.pk)), None)

    @property
    def seat(self) -> Seat | None:
        return self.character.current_seat

    @property
    def is_npc(self) -> bool:
        return self.seat is not None and self.seat.npc

    @property
    def is_anothers(self) -> bool:
        """Whether another player plays it, or will once it is handed back."""
        return not self.is_npc and (not self.is_owner or bool(self.seat and self.seat.awaited_player))

    @property
    def is_gm(self) -> bool:
        return self.role in Member.GMS

    @property
    def is_owner_or_gm(self) -> bool:
        """Whether the user may see the character's secrets and history, and play it."""
        return self.is_owner or self.is_gm

    @property
    def can_see(self) -> bool:
        return self.is_owner_or_gm or (self.role == Member.Role.PLAYER and not self.is_npc)

    @property
    def can_edit(self) -> bool:
        """Whether the user may make the character's choices. A GM reviews a player's character, and never edits it."""
        return self.is_owner or (self.is_gm and self.is_npc)

    @property
    def can_grant(self) -> bool:
        """Whether the user may give awards and adjustments: the GM in a campaign, and the owner outside one."""
        return self.is_gm if self.seat else self.is_owner


def get_user(request: HttpRequest) -> User:
    """Return the signed-in user. LoginRequiredMiddleware ensures one, unless the view is `login_not_required`."""
    return cast("User", request.user)


def get_access(
    request: HttpRequest,
    pk: UUID,
    need: Need,
    *,
    lock: bool = False,
    deleted: bool | None = False,
    characters: QuerySet[Character] = WITH_SEATS,
) -> Access:
    """Return the user's access to a character, or raise 404. `deleted=None` finds it in the bin or out of it.

    A page that needs further tables can join them in `characters`.
    """
    if lock:
        lock_rows(Character.objects.filter(pk=pk))
    character = get_object_or_404(characters, pk=pk)
    access = Access(character, get_user(request))
    if access.is_owner:
        character.owner = access.user
    if not getattr(access, PERMISSIONS[need]) or deleted not in (None, character.deleted_at is not None):
        raise Http404
    return access


def get_shared_character(token: str) -> Character:
    return get_object_or_404(WITH_SEATS, share_token=token, deleted_at=None)


def get_member(
    request: HttpRequest, pk: UUID, need: Literal["member", "gm", "owner"] = "member", *, lock: bool = False
) -> Member:
    """Return the user's membership of a campaign, or raise 404. Lock a campaign before any of its characters."""
    if lock:
        lock_rows(Campaign.objects.filter(pk=pk))
    members = Member.objects.select_related("campaign")
    member = get_object_or_404(members, campaign=pk, user=get_user(request))
    member.user = get_user(request)
    if member.role == Member.Role.REMOVED:
        vars(request)["was_removed"] = True  # 404.html says so.
    if member.role not in ROLES[need]:
        raise Http404
    return member


def require_revision(character: Character, seen: object, verb: str) -> None:
    """Refuse a form that was drawn at another revision of the character."""
    message = f"{character} has changed since you opened this page. Look it over, and {verb} again."
    require_unchanged(seen, character.revision, message)
