"""Erasing characters for good, without taking anything out of a table's log."""

from django.db.models import QuerySet

from characters.models import Character, PlayEvent


def release_table_rolls(characters: QuerySet[Character]) -> None:
    """Part the rolls made at a table from characters that are about to be deleted, so that the log keeps them."""
    rolls = PlayEvent.objects.filter(character__in=characters, campaign__isnull=False, roll__isnull=False)
    rolls.filter(name="").update(name="Unnamed")  # A roll with no name is shown as the GM's.
    rolls.update(character=None, effect=None, payment=None, batch="", from_screen=False)
