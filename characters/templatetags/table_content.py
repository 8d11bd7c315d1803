"""What a character's own pages show of its campaign's content."""

from django import template

from characters.content.offers import Offer, on_offer
from characters.models import Character
from rulesets.core.entries import Entry

register = template.Library()


@register.filter
def offers(character: Character) -> list[Offer]:
    return on_offer(character).one_by_one()


@register.filter
def custom_entries(character: Character) -> list[Entry]:
    """Leaves out any that the library refused for a fault."""
    library, kinds = character.evaluation.library, character.game.kind
    own = (entry for entry in character.document.content if entry.source == "custom" and entry.kind in kinds)
    return [entry for entry in own if library[entry.kind].get(entry.id) == entry]
