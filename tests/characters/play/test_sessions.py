"""Loot, sessions with their notes and digests, and how they and the encounters travel in an archive."""

import json
from decimal import Decimal

import pytest

from characters.models import Campaign, Character, GameSession, PlayEvent
from characters.services.advancement import grant_advance
from rulesets.core import limits
from tests.characters.campaign_support import new_user_client
from tests.characters.play.support import act, add_block, add_npc, change, order, pools, prepare, refusal
from tests.characters.support import Controls, fresh, text_of
from tests.characters.transfer.support import unzipped, upload, zipped


@pytest.fixture
def table(make_campaign):
    table = make_campaign("ad-astra")
    table.tamsin = table.seat(table.ann)
    table.oren = table.seat(table.bo, answers={"name": "Oren"})
    return table


def gains(table):
    """Return each character's money and items from play."""
    found = (fresh(each).document.belongings for each in (table.tamsin, table.oren))
    return [(each.money, {item.name: item.count for item in each.items.values()}) for each in found]


def read(table, client, number=1):
    return client.get(table.url("session", number))


def test_loot_goes_to_one_character(table):
    order(table, "loot", to=table.oren.pk, money=40, item0="Idol", item1="idol", count1=2)
    assert gains(table) == [(0, {}), (40, {"Idol": 3})]


@pytest.mark.parametrize(
    ("money", "shares"), [("101", ("51", "50")), ("0.5", ("0.3", "0.2")), ("1000", ("500", "500"))]
)
def test_split_money_adds_up(table, money, shares):
    order(table, "loot", money=money)
    assert [amount for amount, _ in gains(table)] == [Decimal(share) for share in shares]


def test_split_items_are_dealt_in_turn(table):
    order(table, "loot", item0="Idol", item1="Gem", count1=3)
    assert gains(table) == [(0, {"Idol": 1, "Gem": 1}), (0, {"Gem": 2})]


def test_a_named_draft_gets_no_share_of_the_loot(table):
    draft = table.seat(table.ann, answers={"name": "Spare"})
    Character.objects.filter(pk=draft.pk).update(finished_at=None)
    order(table, "loot", money=100)
    assert gains(table) == [(50, {}), (50, {})]


def test_loot_is_undone_for_everybody(table):
    order(table, "loot", money=100, item0="Idol")
    order(table, "undo", batch=PlayEvent.objects.latest("id").batch)
    assert gains(table) == [(0, {}), (0, {})]


def test_loot_that_a_player_has_spent_from_is_not_undone(table):
    order(table, "loot", money=100)
    batch = PlayEvent.objects.latest("id").batch
    act(table.bo, table.oren, "money", sign=-1, amount=5, label="Drinks")
    assert "Oren has changed since" in refusal(order(table, "undo", batch=batch))
    assert gains(table) == [(50, {}), (45, {})]


def test_a_game_without_money_takes_items_and_refuses_money(make_campaign):
    table = make_campaign("ail")
    table.seat(table.ann)
    assert [order(table, "loot", **loot).status_code for loot in ({"item0": "Idol"}, {"money": 5})] == [200, 400]


def test_starting_a_session_returns_heroism_to_3(table):
    change(table.ann, table.tamsin, "heroism", -2)
    order(table, "start_session")
    assert pools(table.tamsin)["heroism"] == 3


def test_a_second_press_starts_no_second_session(table):
    assert [order(table, "start_session").status_code for _ in range(2)] == [200, 409]


def test_sessions_are_numbered_and_divide_the_log(table):
    for action in ("start_session", "end_session", "start_session"):
        order(table, action)
        order(table, "roll", dice="d6")
    log = table.ann.get(table.url("rolls")).text
    headings = [part.partition("<")[0] for part in log.split('class="divider">')[1:]]
    assert headings == ["Session 2", "After session 1", "Session 1"]


def test_notes_added_from_the_screen_join_those_before(table):
    order(table, "start_session")
    order(table, "notes", notes="One\r\ntwo")
    order(table, "end_session", notes="Three")
    assert GameSession.objects.get().notes == "One\ntwo\n\nThree"


def test_a_player_reads_the_notes_for_all_and_not_those_for_gms(table):
    order(table, "start_session")
    order(table, "notes", notes="We won", gm_notes="It was a trap")
    assert "We won" in read(table, table.ann).text
    assert "It was a trap" not in read(table, table.ann).text


def test_notes_past_the_limit_are_refused_and_shown_again(table):
    order(table, "start_session")
    text = "x" * (limits.STORY + 1)
    answer = order(table, "end_session", gm_notes=text)
    assert (answer.status_code, text in answer.text, GameSession.objects.get().ended_at) == (400, True, None)


def test_two_gms_who_change_the_same_notes_lose_no_word(table):
    order(table, "start_session")
    fields = Controls(read(table, table.gm)).forms[-1]["fields"]
    order(table, "notes", notes="Theirs")
    answer = table.gm.post(table.url("session", 1), fields | {"notes": "Mine"})
    assert (answer.status_code, "Theirs" in answer.text, "Mine" in answer.text) == (409, True, True)


def test_two_gms_who_change_different_notes_both_count(table):
    order(table, "start_session")
    fields = Controls(read(table, table.gm)).forms[-1]["fields"]
    order(table, "notes", notes="Theirs")
    table.gm.post(table.url("session", 1), fields | {"gm_notes": "Mine"})
    assert list(GameSession.objects.values_list("notes", "gm_notes")) == [("Theirs", "Mine")]


@pytest.mark.parametrize(("notes", "left"), [("", 0), ("Kept", 1)])
def test_only_a_session_without_notes_can_be_discarded(table, notes, left):
    order(table, "start_session")
    order(table, "notes", gm_notes=notes)
    table.gm.post(table.url("session", 1), {"token": "a", "do": "discard"})
    assert GameSession.objects.count() == left


@pytest.fixture
def played(table):
    """A first session with loot, a change and, after its end, an award. A second is under way."""
    order(table, "start_session")
    order(table, "loot", to=table.oren.pk, item0="Idol")
    act(table.bo, table.oren, "money", sign=-1, amount=5, label="Drinks")
    order(table, "end_session", notes="We won.\n\n  <b>Barely</b>", gm_notes="A trap")
    grant_advance(fresh(table.oren), table.gm.user, {})
    order(table, "start_session")
    order(table, "loot", money=2, label="Wages")
    return table


DIGEST = "Awards Oren Granted Level 2 Loot Oren Loot: Idol Changes Oren Drinks: -5 credits"


def test_the_digest_has_all_until_the_next_session_starts(played):
    page = text_of(read(played, played.gm))
    assert DIGEST in page
    assert "Wages" not in page


def test_a_player_reads_everybodys_awards_and_loot_and_only_their_own_changes(played):
    assert DIGEST in text_of(read(played, played.bo))
    assert "Oren Granted Level 2 Loot Oren Loot: Idol" in text_of(read(played, played.ann))
    assert "Drinks" not in read(played, played.ann).text


def test_the_reason_for_an_award_is_only_for_gms_and_its_player(table):
    order(table, "start_session")
    grant_advance(table.oren, table.gm.user, {}, reason="Betrayal: of Tamsin")
    assert ["Betrayal" in read(table, each).text for each in (table.gm, table.bo, table.ann)] == [True, True, False]


def test_a_player_who_is_given_a_character_reads_nothing_from_before_in_the_digest(table):
    order(table, "start_session")
    spare = table.seat(table.gm, answers={"name": "Spare"})
    grant_advance(spare, table.gm.user, {}, reason="Is the traitor")
    table.post_review(spare, "give", member=table.ann.member.pk)
    assert (fresh(spare).owner, "traitor" in read(table, table.ann).text) == (table.ann.user, False)


def export(table):
    return b"".join(table.gm.get(table.url("campaign_archive")).streaming_content)


def describe(campaign):
    encounters = [
        (each.name, each.on_screen, list(each.blocks.values_list("data", "states")), list(map(str, each.npcs.all())))
        for each in campaign.encounters.all()
    ]
    return encounters, list(campaign.sessions.values_list("number", "started_at", "ended_at", "notes", "gm_notes"))


def test_encounters_and_sessions_come_back_from_an_archive(played):
    guards = add_block(played, notes="Bribable\nand tired", pool1="Ammunition", size1=6)
    order(played, "pool", key=f"{guards}-2 hp", sign=-1, amount=3)
    prepare(played, "add_npc", encounter=played.campaign.encounters.get().pk, npc=add_npc(played).pk)
    gil = new_user_client("Gil")
    upload(gil, export(played))
    copy = Campaign.objects.get(members__user=gil.user)
    assert describe(copy) == describe(played.campaign)
    assert DIGEST in text_of(gil.get(f"{copy.get_absolute_url()}sessions/1/"))
    assert "Guard ×5" in gil.get(f"{copy.get_absolute_url()}screen/").text


@pytest.mark.parametrize(
    ("folder", "change"),
    [
        ("/encounters/", {"npcs": ["nobody.json"]}),
        ("/encounters/", {"blocks": [{"stats": {"name": "Guard", "pools": []}}]}),
        (
            "/encounters/",
            {"blocks": [{"stats": {"name": "A", "pools": [{"name": "B"}], "rolls": [{"name": "C", "dice": "x"}]}}]},
        ),
        ("/sessions/", {"number": 7}),
        ("/sessions/", {"started_at": "0001-01-01T00:00:00Z"}),
    ],
)
def test_an_archive_with_a_bad_encounter_or_session_is_refused_whole(played, folder, change):
    add_block(played)
    files = unzipped(export(played))
    files |= {path: json.dumps(json.loads(data) | change) for path, data in files.items() if folder in path}
    assert folder in upload(new_user_client("Gil"), zipped(files)).text
    assert Campaign.objects.count() == 1
