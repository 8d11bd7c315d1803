"""Making new characters."""

import secrets
import uuid

from django.db import transaction
from django.http import HttpRequest

from characters.common.locks import lock_rows
from characters.models import Character, CreationRoll, User
from characters.services.idempotency import request_id
from characters.services.saving import Change, write
from characters.services.seats import starting_document
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import evaluate
from rulesets.core.game import games
from rulesets.core.ready_made import ready_made


@transaction.atomic
def make_once(request: HttpRequest, character: Character, change: Change, number: object = 0) -> Character:
    """Saves a new character, unless this very form has made it already: its id follows from what was posted."""
    if "token" in request.POST:
        lock_rows(User.objects.filter(pk=character.owner_id))
        pk = uuid.uuid5(uuid.NAMESPACE_URL, ascii((character.owner_id, request.path, request_id(request.POST), number)))
        made = Character.objects.filter(pk=pk).first()
        if made is None:
            character.pk = pk
        elif made.deleted_at is None:
            return made
    write(character, change)
    return character


def ready_change(character: Character, ready: CharacterData) -> Change:
    opening = starting_document(character)
    document = (
        ready.with_advances(opening.advances).with_rules(opening.campaign_rules) if character.current_seat else ready
    )
    finish = evaluate(document).legal
    return Change(
        document, by=character.owner, event="Taken ready-made", dice=CreationRoll.Source.IMPORTED, finish=finish
    )


@transaction.atomic
def fill_empty_installation(name: str) -> tuple[int, str] | None:
    """Returns how many characters the new account has, and its password. None if anybody has signed up before."""
    if User.objects.exists():
        return None
    password = secrets.token_urlsafe(12)
    owner = User.objects.create_user(name, password=password)
    documents = [document for game in games().values() for document in ready_made(game).values()]
    for document in documents:
        character = Character(owner=owner, game_id=document.game)
        write(character, ready_change(character, document))
    return len(documents), password
