"""People leaving a campaign, and its end. Call these with the campaign locked."""

from characters.models import Character, Member
from characters.services.seats import campaign_characters, leave_campaign


def remove_member(member: Member) -> None:
    member.role = Member.Role.REMOVED
    reassign_characters(member, by=member)
    member.delete()


def reassign_characters(member: Member, by: Member) -> None:
    """After a change of role: NPCs stay with the campaign's GM, and a player's characters go where the player goes."""
    campaign = member.campaign
    if not member.is_gm:
        owner = campaign.members.get(role=Member.Role.OWNER).user_id
        npcs = Character.objects.filter(seat__campaign=campaign, seat__npc=True, owner=member.user)
        npcs.update(owner=owner, share_token=None)
    if member.role == Member.Role.REMOVED:
        leave_campaign(campaign_characters(campaign, lock=True, binned=True).filter(owner=member.user), by.user)
    campaign.save(update_fields=["changed_at"])


def disband_campaign(owner: Member) -> None:
    leave_campaign(campaign_characters(owner.campaign, lock=True, binned=True), owner.user)
    owner.campaign.delete()
