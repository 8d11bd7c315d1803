"""A character's seat in a campaign, and what the campaign keeps of it afterwards."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from characters.models.campaigns import Campaign
from characters.models.characters import Character, CreationRoll
from characters.models.fields import OrderedJSONField
from rulesets.core import limits
from rulesets.core.belongings import Belongings
from rulesets.core.campaign_rules import CampaignRules
from rulesets.core.career import Advance, describe_awards
from rulesets.core.character import CharacterData, as_whole_number
from rulesets.core.game import Game
from rulesets.core.words import counted

MOST_SEATS = 500
ARRIVAL_ASKS = {
    "belongings": "Arriving with money or gear gained elsewhere",
    "typed": "Arriving with dice that the server did not roll",
    "rerolled": "Arriving with dice that were rerolled elsewhere",
    "rolled": "Arriving with dice that were rolled before it joined",
}
"""Stored consents are keyed by the text of an ask, so rewording one asks every GM again."""


class SeatRecord(models.Model):
    """How a character arrived at a table and what its GM decided, which the table remembers when it leaves."""

    class Standing(models.TextChoices):
        ACTIVE = "active"
        RETIRED = "retired"
        DEAD = "dead"

    standing = models.CharField(max_length=8, choices=Standing, default=Standing.ACTIVE)
    brought_advances = models.PositiveIntegerField(default=0)
    away_advances = models.JSONField(default=list, help_text="The indexes of those gained between two stays.")
    brought_dice = models.JSONField(
        default=list, help_text='"rolled", "typed" and "rerolled", if any were before it joined.'
    )
    brought_belongings = models.BooleanField(default=False, help_text="It had gained money or gear before it joined.")

    waived = models.JSONField(default=list)
    consents = models.JSONField(default=dict)
    rerolls = models.JSONField(default=dict, help_text='Dice key to "asked", "granted" or "refused".')

    class Meta:
        abstract = True

    def copy_record(self) -> dict[str, Any]:
        """Return the fields that a seat and a former seat share."""
        return {field.name: copy(getattr(self, field.name)) for field in SeatRecord._meta.fields}

    def describe_away_advances(self, campaign: Campaign, advances: Sequence[Advance]) -> str:
        """Return the ask for the advances that it gained between two stays, or "" if there are none."""
        away = [advances[index] for index in self.away_advances if campaign.starting_advances <= index < len(advances)]
        gained = _describe_advances(campaign.game, away)
        return gained and f"Coming back with {gained} gained elsewhere"


def _describe_advances(game: Game[Any], advances: Sequence[Advance]) -> str:
    if game.levelled:
        return counted(len(advances), "level|levels") if advances else ""
    awards = {key: sum(as_whole_number(each.get(key)) or 0 for each in advances) for key in game.awards}
    return describe_awards(game, awards)


class Seat(SeatRecord):
    """A character's place in a campaign, with all that a GM has decided about it."""

    class Review(models.TextChoices):
        SUBMITTED = "submitted"
        RETURNED = "returned"

    character = models.OneToOneField(Character, on_delete=models.CASCADE, primary_key=True, related_name="seat")
    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="seats")
    npc = models.BooleanField(default=False)
    gm_notes = models.TextField(blank=True)
    awaited_player = models.CharField(
        max_length=limits.LINE, blank=True, help_text="Who played it before an import, until it is handed back."
    )

    review = models.CharField(max_length=10, choices=Review, blank=True)
    comment = models.TextField(blank=True)
    approved_file = OrderedJSONField(null=True, blank=True)
    approved_revision = models.PositiveIntegerField(null=True, blank=True)
    seen_file = OrderedJSONField(
        null=True,
        blank=True,
        help_text="What the GM last saw, if a grant has since carried the approval past spending.",
    )

    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        app_label = "campaigns"

    def __str__(self) -> str:
        return str(self.character)

    def build_rules(self, campaign: Campaign) -> CampaignRules:
        """Return what `campaign` lays down for this character. It may be an unsaved copy, to preview a change."""
        rules = CampaignRules(
            rulings=campaign.rulings,
            entries=campaign.entries_by_kind(),
            waived=frozenset(self.waived),
            consents=self.consents,
            npc=self.npc,
        )
        if self.npc:
            return rules
        return replace(
            rules,
            barred=frozenset(campaign.barred),
            custom_entries=campaign.custom_entries,
            start=None if self._has_approved_start(campaign) else campaign.start_range,
            shared_items=tuple(item["name"] for item in campaign.shared_items),
            grants=True,
            asks=tuple(self._arrival_asks(campaign)),
        )

    def _has_approved_start(self, campaign: Campaign) -> bool:
        """Tell whether the starting number is one that the GM approved, which a later range does not bind."""
        start = campaign.game.start
        if start is None or campaign.game.levelled or self.approved_file is None:
            return False
        return bool(self.approved_file["choices"].get(start.key) == self.character.file["choices"].get(start.key))

    def _arrival_asks(self, campaign: Campaign) -> Iterator[str]:
        """Yield what the character brought along that it could not have got in this campaign.

        Stored consents are keyed by these texts, so rewording one asks every GM again.
        """
        advances = (self.character.file or {}).get("advances", [])
        if gained := _describe_advances(campaign.game, advances[campaign.starting_advances : self.brought_advances]):
            yield f"Arriving with {gained} gained elsewhere"
        if away := self.describe_away_advances(campaign, advances):
            yield away
        if self.brought_belongings:
            yield ARRIVAL_ASKS["belongings"]
        if "typed" in self.brought_dice and not campaign.typed_dice:
            yield ARRIVAL_ASKS["typed"]
        if campaign.rerolls == Campaign.Rerolls.FREE:
            return
        if "rerolled" in self.brought_dice:
            yield ARRIVAL_ASKS["rerolled"]
        elif "rolled" in self.brought_dice:
            # Keeping the best of many characters is a reroll by another name.
            yield ARRIVAL_ASKS["rolled"]


class FormerSeat(SeatRecord):
    """What a campaign remembers of a character that has left, until it comes back."""

    character = models.ForeignKey(Character, on_delete=models.CASCADE, related_name="former_seats")
    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="former_seats")
    revision = models.PositiveIntegerField(help_text="The character's, when it left.")
    file = OrderedJSONField()
    belongings = OrderedJSONField()

    class Meta:
        app_label = "campaigns"
        constraints = [models.UniqueConstraint(fields=["campaign", "character"], name="one_former_seat")]

    def __str__(self) -> str:
        return str(self.character)

    @cached_property
    def document(self) -> CharacterData:
        """The character as it left."""
        return CharacterData.model_validate(self.file).with_belongings(Belongings.model_validate(self.belongings))


class CampaignRoll(models.Model):
    """The campaign's own record of a creation roll. It outlives the character's seat, and the character."""

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="creation_rolls")
    character = models.ForeignKey(Character, on_delete=models.SET_NULL, null=True, related_name="+")
    character_name = models.CharField(max_length=limits.LINE, blank=True)
    player = models.CharField(max_length=limits.LINE)
    revision = models.PositiveIntegerField()
    key = models.CharField(max_length=limits.LINE)
    label = models.CharField(max_length=limits.LINE)
    faces = models.JSONField()
    source = models.CharField(max_length=16, choices=CreationRoll.Source)
    again = models.BooleanField()
    outside = models.BooleanField(help_text="Thrown before the character joined.")
    has_left = models.BooleanField(default=False, help_text="It was imported without its character, which had left.")
    at = models.DateTimeField()

    class Meta:
        app_label = "campaigns"
        db_table = "campaigns_witnessed"
        constraints = [
            models.UniqueConstraint(fields=["campaign", "character", "revision", "key"], name="witnessed_once")
        ]

    def __str__(self) -> str:
        return f"{self.label}: {self.faces}"


class KeptNotes(models.Model):
    """A GM's notes on a character that has left or been erased, kept so that no player can destroy them."""

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="kept_notes")
    character = models.UUIDField(null=True, blank=True, help_text="They return to it if it comes back.")
    name = models.CharField(max_length=limits.LINE)
    text = models.TextField()

    class Meta:
        app_label = "campaigns"
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


@receiver(pre_delete, sender=Seat)
def _keep_notes(instance: Seat, origin: object, **_: Any) -> None:
    """Keep the GM's notes. This is a signal because a seat is also deleted with its character or its account."""
    if instance.gm_notes and getattr(origin, "model", type(origin)) is not Campaign:
        KeptNotes.objects.create(
            campaign_id=instance.campaign_id,
            character=instance.pk,
            name=str(instance.character),
            text=instance.gm_notes,
        )
