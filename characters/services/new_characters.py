"""Making new characters."""

import secrets

from django.db import transaction

from characters.models import Character, CreationRoll, User
from characters.services import portraits
from characters.services.saving import create_character
from characters.services.seats import starting_document
from rulesets.core import limits
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import evaluate
from rulesets.core.game import games
from rulesets.core.ready_made import ready_made


def fit_ready_made(character: Character, ready: CharacterData) -> CharacterData:
    """Return a ready-made file at the starting level of the new character's campaign, and under its rules."""
    if character.current_seat is None:
        return ready
    start = starting_document(character)
    return ready.with_advances(start.advances).with_rules(start.campaign_rules)


def create_ready_made(character: Character, ready: CharacterData) -> None:
    document = fit_ready_made(character, ready)
    finish = evaluate(document).legal
    create_character(character, document, event="Taken ready-made", dice=CreationRoll.Source.IMPORTED, finish=finish)


def copy_character(original: Character) -> None:
    """Make a copy outside any campaign, with the original's portrait and log of dice."""
    document = original.document.without_campaign().with_answers({"name": f"{str(original)[: limits.LINE - 7]} (copy)"})
    finish = original.finished_at is not None and evaluate(document).legal
    # Its log of dice goes on from the original's, so its revisions have to as well.
    copy = Character(owner=original.owner, revision=original.revision, step=original.step, visited=original.visited)
    copy.archetype = original.archetype
    create_character(copy, document, event="Copied", dice=None, finish=finish)
    rolls = original.creation_rolls.values("revision", "key", "label", "faces", "source", "again", "at")
    CreationRoll.objects.bulk_create(CreationRoll(character=copy, **roll) for roll in rolls)
    portraits.copy_portrait(original, copy)


@transaction.atomic
def fill_empty_installation(name: str) -> tuple[int, str] | None:
    """Make a first account that has every ready-made character, and return their number and its password.

    Return None if anybody has signed up before.
    """
    if User.objects.exists():
        return None
    password = secrets.token_urlsafe(12)
    owner = User.objects.create_user(name, password=password)
    documents = [document for game in games().values() for document in ready_made(game).values()]
    for document in documents:
        create_ready_made(Character(owner=owner, game_id=document.game), document)
    return len(documents), password
