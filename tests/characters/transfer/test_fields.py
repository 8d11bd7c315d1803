"""Every field of every table either travels in an archive or stays behind for a reason."""

import pytest
from django.apps import apps
from django.urls import reverse

from characters.models import ApiToken, Character, DiscordHook
from tests.characters.transfer.played_campaign import GM, play_rich_campaign
from tests.characters.transfer.support import download, unzipped

AUTHOR = "by imported_by"
SEAT_RECORD = "standing brought_advances away_advances brought_dice brought_belongings waived consents rerolls"
ROLL = "character revision key label faces source again at"
TRAVELS = {
    "Campaign": "name game_id about rulings start_least start_most custom_entries barred typed_dice rerolls "
    "review_spending shared_items",
    "CampaignContent": "campaign entries",
    "CampaignRoll": f"{ROLL} campaign character_name player outside has_left",
    "Character": "owner file revision belongings game_id name step card_answers visited archetype imported_waivers "
    "portrait_tag created_at changed_at finished_at deleted_at",
    "CharacterVersion": f"{AUTHOR} character revision file changes event topic campaign began_at at",
    "CreationRoll": ROLL,
    "EarlierText": f"{AUTHOR} character key label pieces removed at",
    "Encounter": "campaign name on_screen npcs",
    "Fight": "campaign token round order turn",
    "FormerSeat": f"{SEAT_RECORD} character campaign revision file belongings",
    "GameSession": "campaign number started_at ended_at notes gm_notes digest",
    "KeptNotes": "campaign character name text",
    "PlayEvent": f"{AUTHOR} character campaign block block_number at name text roll payment answers secret trade "
    "from_screen undone",
    "PlayRecord": "character state notes",
    "Portrait": "character crop jpeg",
    "Seat": f"{SEAT_RECORD} character campaign npc gm_notes awaited_player review comment approved_file "
    "approved_revision seen_file",
    "StatBlock": "encounter data states",
}
"""A field that is added here needs a move in `played_campaign.py`, so that the round trip shows it."""
STAYS = {
    "It is a secret": {"Campaign": "invitation", "Character": "share_token"},
    "It serves Undo, or tells a repeated edit, on this server": {
        "Character": "undo sitting",
        "Fight": "turned_by turned_at",
        "PlayEvent": "effect batch award reset",
    },
    "The import sets it": {
        "Campaign": "content_tag created_at changed_at",
        "CharacterVersion": "imported",
        "EarlierText": "imported",
        "Fight": "version",
        "GameSession": "digest_from",
        "PlayEvent": "imported",
        "PlayRecord": "version",
        "Portrait": "tag used_at",
        "Seat": "changed_at",
    },
}
TABLES_THAT_STAY = {
    "It is a secret": "ApiToken DiscordHook SignUpLink",
    "It belongs to an account, and people sign up anew": "User Member PrintPreference",
    "It is this server's own business": (
        "BackupMark BackupStatus KeptInput PrintJob PrintJobCharacter RateCount Receipt"
    ),
}


def test_every_field_either_travels_or_stays_behind():
    staying = " ".join(TABLES_THAT_STAY.values()).split()
    models = {model.__name__: model for model in apps.get_models() if model.__module__.startswith("characters.")}
    fields = [
        (name, field.name)
        for name, model in models.items()
        for field in (*model._meta.fields, *model._meta.many_to_many)
        if name not in staying and field.name != "id"
    ]
    decided = [
        (name, field) for tables in (TRAVELS, *STAYS.values()) for name in tables for field in tables[name].split()
    ]
    assert (set(fields) ^ set(decided), set(staying) - models.keys()) == (set(), set())


@pytest.mark.slow
def test_no_secret_is_in_an_archive(db):
    played = play_rich_campaign("cradle")
    campaign = played.campaign
    DiscordHook.objects.create(campaign=campaign, path="/the-webhook", connected_at=campaign.created_at, is_dead=True)
    Character.objects.filter(pk=played.pick().pk).update(share_token="the-share-link")
    ApiToken.issue(played.gm_user, "A script")
    secrets = ["the-webhook", "the-share-link", campaign.invitation, ApiToken.objects.get().digest]
    secrets += [client.user.password for client in played.clients.values()]
    content = b"".join(unzipped(download(played.clients[GM], reverse("account_archive"))).values()).decode()
    assert [secret for secret in secrets if secret in content] == []
