"""What is remembered of requests: their results, their input and how many there were."""

from django.conf import settings
from django.db import models


class Receipt(models.Model):
    """The outcome of a request that was carried out. Only `characters.services.idempotency` uses it."""

    key = models.CharField(max_length=64, primary_key=True)
    result = models.JSONField()
    expires_at = models.DateTimeField(null=True, help_text="Null for an API token, which counts once for good.")

    def __str__(self) -> str:
        return self.key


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


class RateCount(models.Model):
    """How often one account or address has done one action in the present period."""

    key = models.CharField(max_length=100, primary_key=True)
    uses = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key
