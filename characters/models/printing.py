"""Print preferences, and the jobs that make a campaign's long PDFs."""

from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from characters.models.campaigns import Campaign, Member
from characters.models.characters import Character


class PrintPreference(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, primary_key=True, related_name="+")
    paper = models.JSONField(help_text="The fields of a Paper.")

    class Meta:
        app_label = "printing"
        db_table = "printing_preference"

    def __str__(self) -> str:
        return f"Paper of {self.user_id}"


class Copy(models.Model):
    """A PDF that was made lately. Any row may be deleted at any time."""

    key = models.CharField(max_length=64, primary_key=True)
    # Only so that what is erased leaves no copy behind.
    character = models.ForeignKey(Character, on_delete=models.CASCADE, null=True, related_name="+")
    campaign = models.ForeignKey(Campaign, on_delete=models.CASCADE, null=True, related_name="+")
    made_at = models.DateTimeField(db_index=True)
    size = models.PositiveIntegerField()
    undrawable = models.TextField(blank=True)
    data = models.BinaryField()

    class Meta:
        app_label = "printing"

    def __str__(self) -> str:
        return self.key


class PrintJob(models.Model):
    """A GM's latest long file of one kind. Any server can tell from this row how it stands."""

    class Kind(models.TextChoices):
        PARTY = "party", "Party sheets"
        CARDS = "cards", "NPC cards"

    SILENCE = timedelta(seconds=30)
    """A job that has not reported for so long has lost its worker. It outlasts a wait for SQLite's lock."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="+")
    kind = models.CharField(max_length=8, choices=Kind)
    slot = models.PositiveSmallIntegerField(null=True, unique=True, help_text="Held while it runs. There are few.")
    key = models.CharField(max_length=64, help_text="Of the copy that it makes.")
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField()
    finished = models.BooleanField(default=False)
    started_at = models.DateTimeField(default=timezone.now)
    heard_at = models.DateTimeField(default=timezone.now)

    class Meta:
        app_label = "printing"
        db_table = "printing_job"
        constraints = [models.UniqueConstraint(fields=["member", "kind"], name="one_job_of_a_kind")]

    def __str__(self) -> str:
        return self.get_kind_display()

    @property
    def running(self) -> bool:
        return self.slot is not None and self.heard_at > timezone.now() - self.SILENCE
