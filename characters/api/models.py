import secrets

from django.conf import settings
from django.db import models

from characters.accounts.models import User
from characters.digests import hashed
from rulesets.core import limits


class Token(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=limits.LINE)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_on = models.DateField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, user: User, name: str) -> str:
        """Returns the secret, which is stored nowhere."""
        secret = f"mb_{secrets.token_urlsafe(32)}"
        cls.objects.create(user=user, name=name, digest=hashed(secret))
        return secret
