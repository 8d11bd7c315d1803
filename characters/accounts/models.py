from typing import Any, ClassVar

from django.contrib.auth import models as auth
from django.db import models

from characters.accounts.names import LONGEST_NAME, fold, tidy, validate_name


class UserManager(auth.UserManager["User"]):
    def named(self, name: str) -> "models.QuerySet[User]":
        return self.filter(folded_name=fold(name))

    def clean_name(self, name: str) -> str:
        """The name as it would be stored, or a ValidationError."""
        return str(self.model._meta.get_field("username").clean(tidy(name), None))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()


class User(auth.AbstractUser):
    username = models.CharField("name", max_length=LONGEST_NAME, unique=True, validators=[validate_name])
    folded_name = models.TextField(unique=True, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    REQUIRED_FIELDS: ClassVar[list[str]] = []

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded_name = fold(self.username)
        super().save(*args, **kwargs)


class SignUpLink(models.Model):
    """Admits one person, and is deleted as it does. Only a digest of its token is kept."""

    digest = models.CharField(max_length=64, primary_key=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-up link until {self.expires_at:%Y-%m-%d}"
