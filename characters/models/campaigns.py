"""A campaign, its content and its members."""

import secrets
import threading
import uuid
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from cachetools import LRUCache
from django.conf import settings
from django.db import models
from django.urls import reverse

from characters.models.fields import OrderedJSONField
from rulesets.core import limits
from rulesets.core.entries import Entry
from rulesets.core.game import Game, games

CACHE_BYTES = 64_000_000
"""A process keeps about so much parsed content, which is several campaigns of the largest size."""
ENTRY_BYTES = 2_000


def new_invitation() -> str:
    return secrets.token_urlsafe(15)


class Campaign(models.Model):
    """One group's game, with the rules that its GM has set."""

    class Rerolls(models.TextChoices):
        FREE = "free", "Free"
        REQUEST = "request", "By request"
        NEVER = "never", "Never"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=limits.LINE)
    game_id = models.CharField(max_length=limits.LINE)
    about = models.TextField(blank=True)
    invitation = models.CharField(max_length=32, unique=True, null=True, blank=True, default=new_invitation)

    rulings = models.JSONField(default=dict)
    start_least = models.PositiveIntegerField(null=True, blank=True)
    start_most = models.PositiveIntegerField(null=True, blank=True)
    custom_entries = models.BooleanField(default=True)
    barred = models.JSONField(default=list, help_text='Entries that may not be taken, as "<kind>:<id>".')
    typed_dice = models.BooleanField(default=True)
    rerolls = models.CharField(max_length=8, choices=Rerolls, default=Rerolls.REQUEST)
    review_spending = models.BooleanField(default=False, help_text="Spending an award needs a new approval.")
    # The items of the game's `SharedList`.
    shared_items = models.JSONField(
        default=list, help_text='Each {"name", "by"}, where "by" is a user id, or null for the GM.'
    )
    content_tag = models.CharField(max_length=16, blank=True, help_text="Changes with the content; empty if none.")

    created_at = models.DateTimeField(auto_now_add=True)
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        app_label = "campaigns"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("roster", args=[self.pk])

    @property
    def game(self) -> Game[Any]:
        return games()[self.game_id]

    @property
    def start_range(self) -> tuple[int, int] | None:
        if self.start_least is None or self.start_most is None:
            return None
        return self.start_least, self.start_most

    @property
    def starting_advances(self) -> int:
        """How many levels a new character is given."""
        return (self.start_least or 1) - 1 if self.game.levelled else 0

    @property
    def awaits_players(self) -> bool:
        """Whether it was imported with characters that have yet to be handed back."""
        return self.seats.exclude(awaited_player="").exists()

    def entries_by_kind(self) -> Mapping[str, Mapping[str, Entry]]:
        return _load_entries(self.pk, self.content_tag) if self.content_tag else {}

    def all_entries(self) -> list[Entry]:
        return [entry for entries in self.entries_by_kind().values() for entry in entries.values()]

    def list_binned_notes(self) -> list[tuple[str, str]]:
        """Return the name and the GM's notes of each character that is in its owner's bin, and has no Review page."""
        seats = self.seats.exclude(character__deleted_at=None).exclude(gm_notes="").order_by("character__deleted_at")
        return [(name or "Unnamed", notes) for name, notes in seats.values_list("character__name", "gm_notes")]

    def store_entries(self, entries: Iterable[Entry]) -> None:
        """Replace all of the campaign's content. Call it in the transaction that locked the campaign."""
        rows = [entry.model_dump(mode="json", exclude_defaults=True, exclude={"source"}) for entry in entries]
        CampaignContent.objects.update_or_create(campaign=self, defaults={"entries": rows})
        self.content_tag = secrets.token_hex(8)
        self.save(update_fields=["content_tag", "changed_at"])


class CampaignContent(models.Model):
    """A campaign's own entries. They are one row, so that an import is all or nothing."""

    campaign = models.OneToOneField(Campaign, on_delete=models.CASCADE, primary_key=True, related_name="content")
    entries = OrderedJSONField(default=list)

    class Meta:
        app_label = "campaigns"
        db_table = "campaigns_content"

    def __str__(self) -> str:
        return f"Content of {self.campaign_id}"


class ParsedContent(NamedTuple):
    """A campaign's entries as a process caches them, with the `content_tag` that they were read under."""

    tag: str
    by_kind: Mapping[str, Mapping[str, Entry]]
    size: int
    """Roughly how many bytes of memory it takes."""


_content_cache = LRUCache[uuid.UUID, ParsedContent](CACHE_BYTES, lambda content: min(content.size, CACHE_BYTES))
_content_cache_lock = threading.Lock()


def _load_entries(campaign: uuid.UUID, tag: str) -> Mapping[str, Mapping[str, Entry]]:
    """Return a campaign's content. The process keeps one copy for each campaign, and the tag tells a stale one."""
    with _content_cache_lock:
        cached = _content_cache.get(campaign)
    stored = CampaignContent.objects.filter(campaign=campaign)
    # The caller may have read the campaign before its content last changed, so that the copy is the newer one.
    if cached and (cached.tag == tag or stored.filter(campaign__content_tag=cached.tag).exists()):
        return cached.by_kind
    by_kind: dict[str, dict[str, Entry]] = {}
    for stored_tag, rows in stored.values_list("campaign__content_tag", "entries"):
        for row in rows:
            entry = Entry(**row, source="campaign")
            by_kind.setdefault(entry.kind, {})[entry.id] = entry
        size = sum(ENTRY_BYTES + 2 * len(repr(row)) for row in rows)
        with _content_cache_lock:
            _content_cache[campaign] = ParsedContent(stored_tag, by_kind, size)
    return by_kind


class Member(models.Model):
    """A person's place in a campaign. A character's place is a `Seat`."""

    class Role(models.TextChoices):
        OWNER = "owner", "GM"
        GM = "gm", "Co-GM"
        PLAYER = "player", "Player"
        REMOVED = "removed", "Removed"  # Kept, so that the invitation link does not let them back in.

    GMS = (Role.OWNER, Role.GM)

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=8, choices=Role, default=Role.PLAYER)
    joined_at = models.DateTimeField(auto_now_add=True)
    has_notice = models.BooleanField(default=False, help_text="They were removed, and have not dismissed the notice.")

    own: int
    """How many of the campaign's characters are this member's. Only `list_memberships` sets it."""

    class Meta:
        app_label = "campaigns"
        constraints = [
            models.UniqueConstraint(fields=["campaign", "user"], name="one_membership"),
            models.UniqueConstraint(fields=["campaign"], condition=models.Q(role="owner"), name="one_owner"),
        ]

    def __str__(self) -> str:
        return str(self.user)

    @property
    def is_gm(self) -> bool:
        return self.role in self.GMS

    @property
    def is_owner(self) -> bool:
        return self.role == self.Role.OWNER
