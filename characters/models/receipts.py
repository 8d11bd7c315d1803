"""The record by which a resent request is told."""

from django.db import models


class Receipt(models.Model):
    """The outcome of a request that was carried out. Only `characters.services.idempotency` uses it."""

    key = models.CharField(max_length=64, primary_key=True)
    result = models.JSONField()
    expires_at = models.DateTimeField(null=True, help_text="Null for an API token, which counts once for good.")

    def __str__(self) -> str:
        return self.key
