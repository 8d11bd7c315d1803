"""What a GM prepares and runs: encounters, their stat blocks, the turn order and the sessions."""

from functools import cached_property

from django.db import models
from django.utils import timezone

from characters.models.campaigns import Campaign
from characters.models.characters import Character
from characters.models.fields import OrderedJSONField
from rulesets.core import limits
from rulesets.core.play.dice import Result
from rulesets.core.play.kit import INITIATIVE
from rulesets.core.play.stat_blocks import BlockKit, BlockStats
from rulesets.core.play.state import PlayState

MOST_ENCOUNTERS = 200
MOST_ENCOUNTER_NPCS = 60
"""Each copy of a stat block counts."""
MOST_ON_SCREEN = 4
MOST_SESSIONS = 1_000
MOST_DIGEST_LINES = 1_000


class Encounter(models.Model):
    """A named group of NPCs. Players learn of it only by the names in the turn order."""

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="encounters")
    name = models.CharField(max_length=limits.LINE)
    on_screen = models.BooleanField(default=False)
    npcs = models.ManyToManyField(Character, related_name="encounters", blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class StatBlock(models.Model):
    """A typed NPC, or several alike."""

    encounter = models.ForeignKey(Encounter, on_delete=models.CASCADE, related_name="blocks")
    data = OrderedJSONField(help_text="The fields of a `BlockStats`.")
    states = OrderedJSONField(default=dict, help_text="A `PlayState` for each copy that has one, by its number.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.stats.title

    @cached_property
    def stats(self) -> BlockStats:
        return BlockStats.model_validate(self.data)

    def build_kit(self, campaign: Campaign, number: int) -> BlockKit:
        return BlockKit(campaign.game, self.stats, PlayState.model_validate(self.states.get(str(number), {})))


class Fight(models.Model):
    """A campaign's turn order. Every change to it, to an encounter or to a session locks this row first."""

    campaign = models.OneToOneField(Campaign, on_delete=models.CASCADE, primary_key=True, related_name="fight")
    token = models.CharField(max_length=16, blank=True, help_text="Tells fights apart. Empty between them.")
    round = models.PositiveIntegerField(default=0)
    order = models.JSONField(default=list, help_text='Each {"key", "score"}. A score is a total and a bonus, or null.')
    turn = models.CharField(max_length=limits.LINE, blank=True, help_text="The key of the one whose turn it is.")
    turned_by = models.BigIntegerField(null=True, blank=True, help_text="The id of the user who last passed the turn.")
    turned_at = models.DateTimeField(null=True, blank=True)
    version = models.PositiveBigIntegerField(default=0, help_text="Counts the changes made under this row's lock.")

    def __str__(self) -> str:
        return f"Round {self.round}"

    @property
    def keys(self) -> list[str]:
        return [place["key"] for place in self.order]

    @property
    def round_id(self) -> str:
        """What tells this round from every other. It is empty between fights."""
        return self.token and f"{self.token}.{self.round}"

    @property
    def turn_id(self) -> str:
        """What tells this turn from every other."""
        return f"{self.round_id}.{self.turn}"

    def is_ordered_by(self, key: str, result: Result) -> bool:
        """Tell whether a roll is the initiative by which somebody stands in the order."""
        scores = (place["score"] for place in self.order if place["key"] == key and place["score"])
        return INITIATIVE in result.tags and any(score[0] == result.total for score in scores)


class GameSession(models.Model):
    """One evening of play. Its digest runs on until the next one starts, since awards often come afterwards."""

    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, related_name="sessions")
    number = models.PositiveIntegerField()
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True)
    notes = models.TextField(blank=True)
    gm_notes = models.TextField(blank=True)
    digest = OrderedJSONField(default=list, help_text="The lines from before `digest_from`.")
    digest_from = models.DateTimeField(null=True, blank=True, help_text="Null once `digest` is complete.")

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="one_session_a_number")]

    def __str__(self) -> str:
        return f"Session {self.number}"
