"""The topics that a live page's stream follows. Following too many costs a check, and tells the reader nothing."""

from uuid import UUID

from characters.common.streams import make_topic
from characters.models import Character, Seat


def list_campaign_topics(campaign_id: UUID) -> list[str]:
    """Return the topics of a campaign and of every character in it."""
    characters = Seat.objects.filter(campaign=campaign_id).values_list("pk", flat=True)
    return [make_topic("campaign", campaign_id), *(make_topic("character", pk) for pk in characters)]


def list_sheet_topics(character: Character) -> list[str]:
    seat = character.current_seat
    return list_campaign_topics(seat.campaign_id) if seat else [make_topic("character", character.pk)]
