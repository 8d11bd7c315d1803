import secrets
import uuid
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.urls import reverse

from characters.fields import OrderedJSONField
from characters.models import Character, Throw
from rulesets.core import limits
from rulesets.core.game import Game, games


def new_invitation() -> str:
    return secrets.token_urlsafe(15)


class Campaign(models.Model):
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
    themes = models.JSONField(
        default=list, help_text='Each {"name", "by"}, where "by" is a user id, or null for the GM.'
    )
    content_tag = models.CharField(max_length=16, blank=True, help_text="Changes with the content; empty if none.")

    created_at = models.DateTimeField(auto_now_add=True)
    changed_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("roster", args=[self.pk])

    @property
    def game(self) -> Game[Any]:
        return games()[self.game_id]


class Content(models.Model):
    """The table's own entries. One row, so that an import is all or nothing and one tag tells a stale copy."""

    campaign = models.OneToOneField(Campaign, on_delete=models.CASCADE, primary_key=True, related_name="content")
    entries = OrderedJSONField(default=list)

    def __str__(self) -> str:
        return f"Content of {self.campaign_id}"


class Member(models.Model):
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

    class Meta:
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


class Seat(models.Model):
    """A character's place in a campaign. All that a GM has said of it is here. Only the notes outlive it."""

    class Standing(models.TextChoices):
        ACTIVE = "active"
        RETIRED = "retired"
        DEAD = "dead"

    class Review(models.TextChoices):
        SUBMITTED = "submitted"
        RETURNED = "returned"

    character = models.OneToOneField(Character, on_delete=models.CASCADE, primary_key=True, related_name="seat")
    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="seats")
    npc = models.BooleanField(default=False)
    standing = models.CharField(max_length=8, choices=Standing, default=Standing.ACTIVE)
    brought_advances = models.PositiveIntegerField(default=0)
    brought_dice = models.JSONField(default=list, help_text='"typed" and "rerolled", if any were before it joined.')

    waived = models.JSONField(default=list)
    consents = models.JSONField(default=dict)
    rerolls = models.JSONField(default=dict, help_text='Dice key to "asked", "granted" or "refused".')
    gm_notes = models.TextField(blank=True)

    review = models.CharField(max_length=10, choices=Review, blank=True)
    comment = models.TextField(blank=True)
    approved_file = OrderedJSONField(null=True, blank=True)
    approved_revision = models.PositiveIntegerField(null=True, blank=True)

    changed_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return str(self.character)


class Witnessed(models.Model):
    """The campaign's own record of a creation roll. It outlives the character's seat, and the character."""

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="witnessed")
    character = models.ForeignKey(Character, on_delete=models.SET_NULL, null=True, related_name="+")
    character_name = models.CharField(max_length=limits.LINE, blank=True)
    player = models.CharField(max_length=limits.LINE)
    revision = models.PositiveIntegerField()
    key = models.CharField(max_length=limits.LINE)
    label = models.CharField(max_length=limits.LINE)
    faces = models.JSONField()
    source = models.CharField(max_length=16, choices=Throw.Source)
    again = models.BooleanField()
    outside = models.BooleanField(help_text="Thrown before the character joined.")
    at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "character", "revision", "key"], name="witnessed_once")
        ]

    def __str__(self) -> str:
        return f"{self.label}: {self.faces}"


class KeptNotes(models.Model):
    """A GM's notes on a character that has left or been erased: a player's act must not destroy them."""

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="kept_notes")
    character = models.UUIDField(null=True, blank=True, help_text="They return to it if it comes back.")
    name = models.CharField(max_length=limits.LINE)
    text = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


@receiver(pre_delete, sender=Seat)
def _keep_notes(instance: Seat, origin: object, **_: Any) -> None:
    """A signal, since a seat also goes with its character, and that with its owner's account."""
    if instance.gm_notes and getattr(origin, "model", type(origin)) is not Campaign:
        KeptNotes.objects.create(
            campaign_id=instance.campaign_id,
            character=instance.pk,
            name=str(instance.character),
            text=instance.gm_notes,
        )
