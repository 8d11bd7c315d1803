import secrets

from django.db import transaction

from characters.accounts.models import User
from characters.models import Character
from characters.shelf.wishes import ready_change
from characters.writing import write
from rulesets.core.game import games
from rulesets.core.ready_made import ready_made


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
