"""Every table, and the queries on them.

A model that names an `app_label` or a `db_table` keeps the ones that it was released with. A new model needs neither.
"""

from characters.models.accounts import ApiToken, SignUpLink, User
from characters.models.backups import BackupMark, BackupStatus
from characters.models.campaigns import Campaign, CampaignContent, Member
from characters.models.characters import Character, CharacterVersion, CreationRoll, EarlierText, Portrait
from characters.models.discord import DiscordHook
from characters.models.fights import Encounter, Fight, GameSession, StatBlock
from characters.models.play import PlayEvent, PlayRecord
from characters.models.printing import PrintJob, PrintPreference
from characters.models.requests import KeptInput, RateCount, Receipt
from characters.models.seats import CampaignRoll, FormerSeat, KeptNotes, Seat

__all__ = [
    "ApiToken",
    "BackupMark",
    "BackupStatus",
    "Campaign",
    "CampaignContent",
    "CampaignRoll",
    "Character",
    "CharacterVersion",
    "CreationRoll",
    "DiscordHook",
    "EarlierText",
    "Encounter",
    "Fight",
    "FormerSeat",
    "GameSession",
    "KeptInput",
    "KeptNotes",
    "Member",
    "PlayEvent",
    "PlayRecord",
    "Portrait",
    "PrintJob",
    "PrintPreference",
    "RateCount",
    "Receipt",
    "Seat",
    "SignUpLink",
    "StatBlock",
    "User",
]
