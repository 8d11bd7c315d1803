"""Users, what they may be called, and the tokens and links that admit them."""

import secrets
import unicodedata
from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth import models as auth
from django.core.exceptions import ValidationError
from django.db import models

from characters.common.hashing import hash_secret
from rulesets.core import limits

LONGEST_NAME = 60
HOLDER_PREFIX = "import:"
"""The account that holds an unfinished import has such a name. No person's name can have a colon."""
NAME_TAKEN = "That name is taken. If it is yours, sign in."
PUNCTUATION = " .-_'’@+·・"
# Persian and several Indic scripts need these two invisible characters to spell ordinary words.
JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"


def tidy_name(name: str) -> str:
    """Return the name as it is shown, with its own case, single spaces and one encoding for each letter."""
    return " ".join(unicodedata.normalize("NFKC", name).split())


def fold_username(name: str) -> str:
    """Return the name as it is compared. SQLite could only ignore case in ASCII."""
    # Phones type a curly apostrophe where keyboards type a straight one.
    return tidy_name(name.translate(str.maketrans("’", "'", JOINERS))).casefold()


def validate_name(name: str) -> None:
    for character in name:
        if unicodedata.category(character)[0] not in "LMN" and character not in PUNCTUATION + JOINERS:
            shown = f"“{character}”" if character.isprintable() else "invisible characters"
            raise ValidationError(f"A name cannot contain {shown}. Use letters, digits, spaces and . - _ ' @ +")
    if not any(character.isalnum() for character in name):
        raise ValidationError("A name needs at least one letter or digit.")


class UserManager(auth.UserManager["User"]):
    def named(self, name: str) -> "models.QuerySet[User]":
        return self.filter(folded_name=fold_username(name))

    def clean_name(self, name: str) -> str:
        """Return the name as it would be stored, or raise ValidationError."""
        return str(self.model._meta.get_field("username").clean(tidy_name(name), None))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()


class User(auth.AbstractUser):
    """An account. Two names are the same if their `folded_name` is."""

    username = models.CharField("name", max_length=LONGEST_NAME, unique=True, validators=[validate_name])
    folded_name = models.TextField(unique=True, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    REQUIRED_FIELDS: ClassVar[list[str]] = []

    class Meta(auth.AbstractUser.Meta):
        app_label = "accounts"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded_name = fold_username(self.username)
        super().save(*args, **kwargs)


class SignUpLink(models.Model):
    """A link that lets one person sign up, and is then deleted. Only a digest of its token is kept."""

    digest = models.CharField(max_length=64, primary_key=True)
    expires_at = models.DateTimeField()

    class Meta:
        app_label = "accounts"

    def __str__(self) -> str:
        return f"Sign-up link until {self.expires_at:%Y-%m-%d}"


class ApiToken(models.Model):
    """A program's access to one user's account. Only a digest of its secret is kept."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=limits.LINE)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_on = models.DateField(null=True, blank=True)

    class Meta:
        app_label = "api"
        db_table = "api_token"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, user: User, name: str) -> str:
        """Make a token and return its secret, which is stored nowhere."""
        secret = f"mb_{secrets.token_urlsafe(32)}"
        cls.objects.create(user=user, name=name, digest=hash_secret(secret))
        return secret
