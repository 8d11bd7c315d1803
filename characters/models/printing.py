"""Print preferences, and the jobs that make a campaign's long PDFs."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from characters.models.campaigns import Member
from characters.models.characters import Character


class PrintPreference(models.Model):
    """The print options that a user chose last."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, primary_key=True, related_name="+")
    paper = models.JSONField(help_text="The fields of a Paper.")

    class Meta:
        app_label = "printing"
        db_table = "printing_preference"

    def __str__(self) -> str:
        return f"Paper of {self.user_id}"


class PrintJobManager(models.Manager["PrintJob"]):
    def get_queryset(self) -> models.QuerySet["PrintJob"]:
        return super().get_queryset().defer("pdf")

    def current(self) -> models.QuerySet["PrintJob"]:
        return self.filter(started_at__gt=timezone.now() - PrintJob.LIFETIME)

    def expired(self) -> models.QuerySet["PrintJob"]:
        return self.filter(started_at__lte=timezone.now() - PrintJob.LIFETIME)


class PrintJob(models.Model):
    """A GM's latest long PDF of one kind. Its progress and its file are on this row, where any server can read them."""

    class FileKind(models.TextChoices):
        PARTY = "party", "Party sheets"
        CARDS = "cards", "NPC cards"

    LIFETIME = timedelta(days=1)
    SILENCE = timedelta(seconds=30)
    """A job that has not reported for so long has lost its server. This outlasts a wait for SQLite's lock."""

    member = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="+")
    kind = models.CharField(max_length=8, choices=FileKind)
    characters = models.ManyToManyField(Character, through="PrintJobCharacter", related_name="+")
    slot = models.PositiveSmallIntegerField(null=True, unique=True, help_text="Held while it runs. There are few.")
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField()
    finished = models.BooleanField(default=False)
    pdf = models.BinaryField(default=b"")
    undrawable = models.TextField(blank=True, help_text="The letters in the PDF that no font has.")
    started_at = models.DateTimeField(default=timezone.now)
    heard_at = models.DateTimeField(default=timezone.now)

    objects = PrintJobManager()

    class Meta:
        app_label = "printing"
        db_table = "printing_job"
        constraints = [models.UniqueConstraint(fields=["member", "kind"], name="one_job_of_a_kind")]

    def __str__(self) -> str:
        return self.get_kind_display()

    @property
    def running(self) -> bool:
        return self.slot is not None and self.heard_at > timezone.now() - self.SILENCE


def cascade_to_job(collector: Any, field: Any, links: Any, using: str) -> None:
    """Delete the whole job with a character, and not only the link, because the job's PDF shows that character."""
    models.CASCADE(collector, field, PrintJob.objects.using(using).filter(pk__in=links.values("job")), using)


class PrintJobCharacter(models.Model):
    """A character that is in a job's PDF."""

    job = models.ForeignKey(PrintJob, on_delete=models.CASCADE, related_name="+")
    character = models.ForeignKey(Character, on_delete=cascade_to_job, related_name="+")

    class Meta:
        app_label = "printing"

    def __str__(self) -> str:
        return f"Character {self.character_id} in job {self.job_id}"
