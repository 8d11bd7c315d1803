"""Making new characters."""

import secrets

from django.db import transaction
from django.utils import timezone

from characters.models import Character, CreationRoll, User
from characters.services import portraits
from characters.services.saving import create_character
from characters.services.seats import require_room, starting_document
from rulesets.core import limits
from rulesets.core.character import CharacterData, as_whole_number
from rulesets.core.evaluation import evaluate
from rulesets.core.game import games
from rulesets.core.ready_made import ready_made

MOST_DRAFTS_COMPARED = 10


def fit_ready_made(character: Character, ready: CharacterData) -> CharacterData:
    """Return a ready-made file under the rules of the new character's campaign, and no lower than its start.

    The choices that this adds are left open.
    """
    if character.current_seat is None:
        return ready
    blank = starting_document(character)
    fitted = with_advances_of(ready, blank).with_rules(blank.campaign_rules)
    start = character.game.start
    span = blank.campaign_rules.start
    if start and span and not character.game.levelled and (as_whole_number(ready.answer(start.key)) or 0) < span[0]:
        return fitted.with_answers({start.key: span[0]})
    return fitted


def with_advances_of(ready: CharacterData, blank: CharacterData) -> CharacterData:
    """Return a ready-made file with as many advances as `blank` has, and with its own choices in those."""
    own = dict(enumerate(ready.advances))
    return ready.with_advances([own.get(index, {}) | advance for index, advance in enumerate(blank.advances)])


def start_draft(character: Character, document: CharacterData) -> Character:
    """Save a new, empty draft and return it, or return the same one that its owner began before and left empty.

    So going back to choose another way leaves no row of unnamed drafts behind.
    """
    seat = character.current_seat
    drafts = character.owner.characters.filter(game_id=character.game_id, name="", deleted_at=None)
    drafts = drafts.filter(seat__campaign=seat.campaign, seat__npc=False) if seat else drafts.filter(seat=None)
    for draft in drafts.select_related("seat__campaign").order_by("-changed_at")[:MOST_DRAFTS_COMPARED]:
        saved = draft.document
        if draft.is_blank and saved.choices == document.choices and saved.advances == document.advances:
            draft.archetype = character.archetype
            draft.step = ""
            draft.visited = []
            draft.changed_at = timezone.now()
            draft.save(update_fields=["archetype", "step", "visited", "changed_at"])
            return draft
    if seat:
        require_room(seat.campaign)
    create_character(character, document, event="Started")
    return character


def create_ready_made(character: Character, document: CharacterData) -> None:
    finish = evaluate(document).legal
    create_character(character, document, event="Taken ready-made", dice=CreationRoll.Source.IMPORTED, finish=finish)


def copy_character(original: Character) -> None:
    """Make a copy outside any campaign, with the original's portrait and log of dice."""
    document = original.document.without_campaign().with_answers({"name": f"{str(original)[: limits.LINE - 7]} (copy)"})
    finish = original.finished_at is not None and evaluate(document).legal
    # Its log of dice goes on from the original's, so its revisions have to as well.
    copy = Character(owner=original.owner, revision=original.revision, step=original.step, visited=original.visited)
    copy.archetype = original.archetype
    copy.imported_waivers = original.imported_waivers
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
