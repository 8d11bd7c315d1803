"""A character's state in play, and the log of what changed it."""

from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone

from characters.models.campaigns import Campaign
from characters.models.characters import AuthoredRow, Character
from characters.models.fields import OrderedJSONField
from characters.models.fights import StatBlock
from rulesets.core import limits
from rulesets.core.play.dice import Result
from rulesets.core.play.state import Effect


class PlayRecord(models.Model):
    """A character's pools and notes. Only `services.play_store` changes the state. Without a row, all are full."""

    character = models.OneToOneField(Character, on_delete=models.CASCADE, primary_key=True, related_name="play")
    state = OrderedJSONField(default=dict)
    notes = models.TextField(blank=True)
    version = models.PositiveBigIntegerField(default=0, help_text="Counts the changes that the owner can see.")

    class Meta:
        app_label = "play"
        db_table = "play_play"

    def __str__(self) -> str:
        return f"Play state of {self.character_id}"


def keep_for_the_character(collector: Any, field: Any, events: Any, using: str) -> None:
    """Delete the GM's own rolls with a campaign, and keep a character's events, which hold its money ledger."""
    models.CASCADE(collector, field, events.filter(character=None), using)
    models.SET_NULL(collector, field, events.exclude(character=None), using)


class PlayEvent(AuthoredRow):
    """One line of the log: a change, a roll, or a roll that cost something."""

    character = models.ForeignKey(
        Character, on_delete=models.CASCADE, null=True, related_name="play_events", db_index=False
    )
    campaign = models.ForeignKey(
        Campaign, on_delete=keep_for_the_character, null=True, related_name="play_events", db_index=False
    )
    block = models.ForeignKey(StatBlock, on_delete=models.SET_NULL, null=True, related_name="play_events")
    block_number = models.PositiveSmallIntegerField(default=0, help_text="Which copy of the stat block it was.")
    at = models.DateTimeField(default=timezone.now)
    batch = models.CharField(max_length=limits.LINE, blank=True, help_text="Events that are undone together.")
    name = models.CharField(max_length=limits.LINE, blank=True, help_text="The character's, at the time.")

    text = models.TextField(blank=True)
    effect = models.JSONField(null=True, help_text="Null if there is nothing to undo.")
    roll = models.JSONField(null=True)
    payment = models.JSONField(null=True)
    answers = models.BigIntegerField(null=True, help_text="The id of the roll that caused this hit or refund.")

    secret = models.BooleanField(default=False, help_text="Only GMs see it.")
    trade = models.BooleanField(default=False, help_text="It changed money or gear.")
    award = models.BooleanField(default=False, help_text="A GM raised a pool that is awarded.")
    reset = models.BooleanField(default=False)
    from_screen = models.BooleanField(default=False)
    undone = models.BooleanField(default=False)

    class Meta:
        app_label = "play"
        db_table = "play_act"
        indexes = [
            models.Index(fields=["character", "campaign", "id"], name="acts_of_a_character"),
            models.Index(fields=["campaign", "id"], name="acts_of_a_campaign"),
            models.Index(fields=["campaign", "id"], condition=Q(from_screen=True), name="acts_of_a_screen"),
            models.Index(fields=["character", "id"], condition=Q(payment__isnull=False), name="acts_of_a_purse"),
        ]

    def __str__(self) -> str:
        return self.result.label if self.result else self.text

    @cached_property
    def touched(self) -> set[tuple[str, str]]:
        """All that it changed, unless it has been undone."""
        return Effect.model_validate(self.effect).touched if self.effect and not self.undone else set()

    @cached_property
    def result(self) -> Result | None:
        return Result.model_validate(self.roll) if self.roll else None
