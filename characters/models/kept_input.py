"""Input that could not be used yet."""

from django.conf import settings
from django.db import models


class KeptInput(models.Model):
    """An upload or a posted form, kept for a while for the user who sent it. See `characters.services.kept_input`."""

    id = models.UUIDField(primary_key=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="kept_inputs")
    action = models.TextField(blank=True, help_text="The address that a form was posted to. Empty for an upload.")
    name = models.TextField(blank=True, help_text="An upload's file name. Empty for pasted text and for a form.")
    content = models.BinaryField()
    kept_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name or self.action
