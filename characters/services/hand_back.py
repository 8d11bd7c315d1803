"""Handing an imported campaign's characters back to their players. The caller checks that it is a GM who does it."""

from typing import NamedTuple

from characters.common.errors import Stale
from characters.models import Campaign, Member
from characters.models.accounts import fold_username
from characters.services.combatants import change_fight
from characters.services.history import record_event
from characters.services.party import campaign_characters
from rulesets.core.search import name_sort_key


class AwaitedPlayer(NamedTuple):
    name: str
    characters: list[str]
    namesake: Member | None
    """The member who has the same name here. Anybody can take a name, so it is only a suggestion."""


def list_awaited_players(campaign: Campaign, members: list[Member]) -> list[AwaitedPlayer]:
    seats = campaign.seats.exclude(awaited_player="").order_by("character__created_at")
    characters: dict[str, list[str]] = {}
    for player, name in seats.values_list("awaited_player", "character__name"):
        characters.setdefault(player, []).append(name or "Unnamed")
    by_name = {member.user.folded_name: member for member in members}
    return [
        AwaitedPlayer(name, characters[name], by_name.get(fold_username(name)))
        for name in sorted(characters, key=name_sort_key)
    ]


def hand_back(gm: Member, player: str, member: Member) -> list[str]:
    """Make all that came with a player's name the member's, and return the names of those characters.

    Unlike a gift, they come with their history. Call it with the campaign locked.
    """
    campaign = gm.campaign
    with change_fight(campaign):
        characters = list(campaign_characters(campaign, lock=True, binned=True).filter(seat__awaited_player=player))
        if not (player and characters):
            raise Stale("Those characters have been handed back already.")
        _hand_back_digests(campaign, player, member)
    for character in characters:
        character.owner = member.user
        character.share_token = None
        character.undo = []
        character.save(update_fields=["owner", "share_token", "undo"])
        character.seat.awaited_player = ""
        character.seat.save(update_fields=["awaited_player", "changed_at"])
        record_event(character, gm.user, f"Handed back to {member}")
    campaign.creation_rolls.filter(player=player, source__startswith="imported").update(player=str(member))
    campaign.shared_items = [
        {"name": item["name"], "by": member.user_id} if item.get("player") == player else item
        for item in campaign.shared_items
    ]
    campaign.save(update_fields=["shared_items", "changed_at"])
    return list(map(str, characters))


def _hand_back_digests(campaign: Campaign, player: str, member: Member) -> None:
    for session in campaign.sessions.only("campaign", "digest").iterator(20):
        if lines := [line for line in session.digest if line.get("player") == player]:
            for line in lines:
                line.update(owner=member.user_id, player="")
            session.save(update_fields=["digest"])
