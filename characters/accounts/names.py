"""What a user may be called, and when two names are the same."""

import unicodedata

from django.core.exceptions import ValidationError

LONGEST_NAME = 60
NAME_TAKEN = "That name is taken. If it is yours, sign in."
PUNCTUATION = " .-_'’@+·・"
# Persian and several Indic scripts need these two invisible characters to spell ordinary words.
JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"


def tidy(name: str) -> str:
    """The name as it is shown: its own case, single spaces, and one encoding for each letter."""
    return " ".join(unicodedata.normalize("NFKC", name).split())


def fold(name: str) -> str:
    """The name as it is compared. SQLite could only ignore case in ASCII."""
    # Phones type a curly apostrophe where keyboards type a straight one.
    return tidy(name.translate(str.maketrans("’", "'", JOINERS))).casefold()


def validate_name(name: str) -> None:
    for character in name:
        if unicodedata.category(character)[0] not in "LMN" and character not in PUNCTUATION + JOINERS:
            shown = f"“{character}”" if character.isprintable() else "invisible characters"
            raise ValidationError(f"A name cannot contain {shown}. Use letters, digits, spaces and . - _ ' @ +")
    if not any(character.isalnum() for character in name):
        raise ValidationError("A name needs at least one letter or digit.")
