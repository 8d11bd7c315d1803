from typing import Any, ClassVar

from django.contrib.auth import models as auth
from django.db import models

from characters.accounts.names import LONGEST_NAME, fold, validate_name


class UserManager(auth.UserManager["User"]):
    def named(self, name: str) -> "models.QuerySet[User]":
        return self.filter(folded_name=fold(name))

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
