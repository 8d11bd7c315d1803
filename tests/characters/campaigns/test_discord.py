import io
import zipfile

import pytest
from django.db import transaction

from characters.models import DiscordHook, KeptInput
from characters.services import party_play
from characters.services.advancement import grant_advance
from characters.services.discord import client, outbox
from tests.characters.campaign_support import SampleCampaign
from tests.characters.discord_support import ADDRESS, TOKEN, standing_in
from tests.characters.play.support import act, order
from tests.characters.support import Controls, text_of


@pytest.fixture
def discord(transactional_db, monkeypatch):
    """The stand-in. Waits take no time, and are listed in its `waits`."""
    with standing_in() as stand_in:
        stand_in.waits = []
        monkeypatch.setattr(client, "make_connection", stand_in.make_connection)
        monkeypatch.setattr(outbox, "monotonic", lambda: sum(stand_in.waits))
        monkeypatch.setattr(outbox, "sleep", stand_in.waits.append)
        monkeypatch.setattr(outbox.Outbox, "all_paused_until", 0)
        yield stand_in


@pytest.fixture
def table(discord):
    table = SampleCampaign("ad-astra")
    connect(table)
    discord.requests.clear()
    discord.was_called.clear()
    return table


def connect(table, address=ADDRESS):
    return table.gm.post(table.url("discord"), {"webhook": address}, follow=True)


def roll(table, label="Luck", **options):
    party_play.roll(table.gm.member, "1d6", label, faces="4", **options)


def list_labels(discord):
    return [request["content"].partition(":")[0] for request in discord.wait_for_posts()]


def test_connecting_greets_the_channel(discord):
    assert "Connected" in text_of(connect(SampleCampaign("cradle")))
    [greeting] = discord.requests
    assert greeting["path"] == f"/api/v10/webhooks/{'1' * 18}/{TOKEN}?wait=true"
    assert ("The Long Haul" in greeting["content"], greeting["agent"].startswith("DiscordBot (")) == (True, True)


def test_a_webhook_that_discord_does_not_know_leaves_the_old_one(discord, table):
    discord.replies.append((404, {}))
    assert "does not know this webhook" in text_of(connect(table, ADDRESS.replace("1", "2")))
    assert "1" * 18 in DiscordHook.objects.get().path


def test_a_players_roll_is_posted_under_the_characters_name_without_mentions(discord, table):
    hero = table.seat(table.ann)
    act(table.ann, hero, "roll", key="melee")
    [post] = discord.wait_for_posts()
    assert (post["username"], post["allowed_mentions"]) == (hero.name, {"parse": []})
    assert post["content"].startswith(f"Melee attack: **{hero.play_events.get().result.total}**")


def test_a_secret_roll_is_not_posted(discord, table):
    roll(table, "Ambush", secret=True)
    roll(table)
    assert [post["content"] for post in discord.wait_for_posts()] == ["Luck: **4** · real dice\n-# 1d6 (4)"]


def test_nothing_of_an_npc_is_posted_by_default(discord, table):
    npc = table.start_character(table.gm, npc=True)
    act(table.gm, npc, "roll", key="melee")
    grant_advance(npc, table.gm.user, {})
    assert (npc.play_events.count(), discord.wait_for_posts()) == (1, [])


def test_another_campaigns_roll_is_not_posted(discord, table):
    roll(SampleCampaign("cradle"))
    assert discord.wait_for_posts() == []


def test_an_award_is_posted_without_its_reason(discord, table):
    hero = table.seat(table.ann)
    table.gm.post(table.url("grants"), {"to": hero.pk, "reason": "the *heist*"})
    [post] = discord.wait_for_posts()
    assert (post["username"], post["content"]) == (hero.name, "Granted Level 2")


def test_loot_is_posted(discord, table):
    hero = table.seat(table.ann)
    order(table, "loot", to=hero.pk, item0="Idol")
    [post] = discord.wait_for_posts()
    assert (post["username"], "Idol" in post["content"]) == (hero.name, True)


def test_a_gift_that_the_gm_puts_onto_a_sheet_is_not_posted(discord, table):
    hero = table.seat(table.ann)
    act(table.gm, hero, "add_item", name="Cursed ring")
    assert (hero.play_events.count(), discord.wait_for_posts()) == (1, [])


def test_heroism_from_the_gm_is_posted_and_damage_is_not(discord, table):
    hero = table.seat(table.ann)
    party_play.change_pools(table.gm.member, [str(hero.pk)], "hp", -3)
    party_play.change_pools(table.gm.member, [str(hero.pk)], "heroism", 1)
    [post] = discord.wait_for_posts()
    assert ("Heroism" in post["content"], "Hit points" in post["content"]) == (True, False)


def test_an_npcs_open_roll_is_posted_without_its_stats(discord, table):
    npc = table.start_character(table.gm, npc=True)
    order(table, "card_roll", key=f"{npc.pk} dex+physical", in_the_open="on")
    [post] = discord.wait_for_posts()
    assert (post["content"].startswith("DEX + Physical: **"), "Dexterity" in post["content"]) == (True, False)


def test_a_roll_that_is_rolled_back_is_not_posted(discord, table):
    with transaction.atomic():
        roll(table)
        transaction.set_rollback(True)
    assert discord.wait_for_posts() == []


def test_rolls_go_on_while_discord_hangs_and_then_share_a_post(discord, table):
    discord.may_answer.clear()
    roll(table, "First")
    discord.was_called.wait(30)
    roll(table, "Second")
    roll(table, "Third")
    assert (table.campaign.play_events.count(), len(discord.requests)) == (3, 1)
    assert (list_labels(discord), "Third" in discord.requests[1]["content"]) == (["First", "Second"], True)


def test_a_failure_in_queueing_fails_no_roll(table, monkeypatch):
    monkeypatch.setattr(outbox, "send", None)
    roll(table)
    assert table.campaign.play_events.count() == 1


def test_a_post_that_came_too_soon_is_sent_again_after_the_wait(discord, table):
    discord.replies.append((429, {"Retry-After": "65"}))
    roll(table)
    assert (list_labels(discord), discord.waits) == (["Luck", "Luck"], [65])


def test_a_spent_allowance_is_waited_out(discord, table):
    discord.replies.append((200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "1.5"}))
    roll(table)
    assert (list_labels(discord), discord.waits) == (["Luck"], [1.5])


def test_a_post_that_has_waited_too_long_is_left_out_and_the_gm_told(discord, table):
    discord.replies.append((429, {"Retry-After": "900"}))
    roll(table)
    assert list_labels(discord) == ["Luck"]
    assert "Some posts were left out" in table.gm.get(table.url("discord")).text


def test_a_name_that_discord_refuses_moves_into_the_text(discord, table):
    discord.replies.append((400, {}))
    roll(table)
    assert [post["username"] for post in discord.wait_for_posts()] == ["GM", "Musterbook"]


def test_an_outage_is_tried_five_times(discord, table):
    discord.replies += [(503, {})] * 9
    roll(table)
    assert (len(discord.wait_for_posts()), DiscordHook.objects.get().problem) == (5, "Discord is unavailable (503).")


def test_a_post_that_may_have_arrived_is_not_sent_twice(discord, table):
    discord.replies.append((None, {}))
    roll(table)
    assert list_labels(discord) == ["Luck"]


def test_a_redirect_is_not_followed(discord, table):
    discord.replies.append((307, {"Location": f"http://127.0.0.1:{discord.server_port}/elsewhere"}))
    roll(table)
    assert len(discord.wait_for_posts()) == 1


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_dead_webhook_is_not_used_again(discord, table, status):
    discord.replies.append((status, {}))
    roll(table, "First")
    discord.wait_for_posts()
    roll(table, "Second")
    assert list_labels(discord) == ["First"]


def test_only_the_gm_is_told_of_a_dead_webhook(discord, table):
    discord.replies.append((404, {}))
    roll(table)
    discord.wait_for_posts()
    told = ["no longer reach Discord" in each.get(table.url("roster")).text for each in (table.gm, table.ann)]
    assert told == [True, False]


def test_disconnecting_drops_what_waits(discord, table):
    discord.may_answer.clear()
    roll(table, "First")
    discord.was_called.wait(30)
    roll(table, "Second")
    table.gm.post(table.url("discord"), {"do": "disconnect"})
    assert list_labels(discord) == ["First"]


def test_no_page_archive_or_log_shows_the_address(discord, table, caplog):
    discord.replies += [(404, {})]
    pages = [connect(table), connect(table, f"{ADDRESS}/slack"), connect(table)]
    pages += [table.gm.get(table.url(name)) for name in ("roster", "people", "discord")]
    with zipfile.ZipFile(io.BytesIO(table.gm.get(table.url("campaign_archive")).getvalue())) as archive:
        files = [archive.read(name).decode(errors="replace") for name in archive.namelist()]
    assert [text for text in (*(page.text for page in pages), *files, caplog.text) if TOKEN in text] == []


def test_a_form_that_outlived_its_sign_in_is_kept_without_the_address(table):
    fields = Controls(table.gm.get(table.url("discord"))).forms[-1]["fields"]
    table.gm.logout()
    table.gm.post(table.url("discord"), fields | {"webhook": ADDRESS})
    assert TOKEN.encode() not in bytes(KeptInput.objects.get().content)
