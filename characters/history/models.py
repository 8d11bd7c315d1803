from django.conf import settings
from django.db import models

from characters.fields import OrderedJSONField
from characters.models import Character


class Version(models.Model):
    """The character's file as it stood after one entry in its history."""

    character = models.ForeignKey(Character, on_delete=models.CASCADE, related_name="versions")
    revision = models.PositiveIntegerField()
    file = OrderedJSONField()
    by = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.SET_NULL, null=True, related_name="+")
    event = models.TextField(blank=True, help_text="What happened, where that is more than an edit.")
    topic = models.CharField(max_length=40, blank=True, help_text="Edits on one topic in one sitting are one entry.")
    campaign = models.UUIDField(null=True, blank=True, help_text="Where the character was then. It may be gone by now.")
    request = models.CharField(max_length=64, blank=True, help_text="Tells a resend of what made this entry.")
    began_at = models.DateTimeField()
    at = models.DateTimeField()

    class Meta:
        ordering = ["revision", "id"]
        indexes = [models.Index(fields=["character", "revision"])]

    def __str__(self) -> str:
        return self.event or f"Revision {self.revision}"
