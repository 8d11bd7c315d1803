"""An export gives away nothing that its reader may not see, and an import vouches for nothing."""

import json

import pytest
from django.urls import reverse

from characters.common.errors import Refused
from characters.models import Campaign, CampaignRoll, Character
from characters.services import play
from characters.services.access import Access
from characters.services.character_import import require_fixable
from characters.services.seats import join_campaign
from rulesets.core.evaluation import evaluate
from rulesets.core.file import UnreadableError, from_json
from tests.characters.campaign_support import new_user_client
from tests.characters.support import edit, fresh, make, text_of, url
from tests.characters.transfer.played_campaign import GM, GM_SECRET, PLAYERS, play_rich_campaign
from tests.characters.transfer.support import download, moved, unzipped, upload
from tests.support import case

AT = "2027-01-01T00:00Z"
ROLL = {"label": "Natural", "dice": [1, 20], "faces": [20]}
TEXT = {"key": "story", "label": "Story", "pieces": ["Once"], "removed": "Once", "at": AT}
ENTRY = {"revision": 1, "at": AT}


def exported(**record):
    return case("cradle") | {"format": 2, "record": {"finished": True, **record}}


def changed(*changes):
    return exported(history=[ENTRY | {"changes": list(changes)}, ENTRY | {"file": case("cradle")}])


def read_all(client):
    return b"".join(unzipped(download(client, reverse("account_archive"))).values()).decode()


@pytest.fixture
def waived(make_campaign):
    """Return a table whose `hero` is legal only by a waiver."""
    table = make_campaign("cradle")
    table.hero = hero = table.seat(table.ann)
    edit(hero, hero.document.with_answers({"skills": {"piloting": 3}}))
    table.post_review(hero, "waive", waived="xp")
    assert fresh(hero).status == "Finished"
    return table


@pytest.mark.slow
def test_each_download_has_its_own_private_things_and_nobody_elses(db):
    played = play_rich_campaign("cradle")
    for name, other in (PLAYERS, PLAYERS[::-1]):
        content = read_all(played.clients[name])
        private = [GM_SECRET, f"Secret of {other}", f"Note of {other}", f"Reason for {other}"]
        assert ([each for each in private if each in content], f"Reason for {name}" in content) == ([], True)
    content = read_all(played.clients[GM])
    assert (GM_SECRET in content, "Elsewhere, " in content) == (True, False)


def test_a_file_that_the_gm_downloads_for_a_player_has_no_secret_roll_or_note(make_campaign):
    table = make_campaign("cradle")
    hero = table.seat(table.ann)
    play.roll(Access(hero, table.gm.user), dice="d20", label="Traitor", secret=True)
    play.roll(Access(hero, table.gm.user), dice="d20", label="Luck")
    for notes in ("Traitor", "Loyal"):
        table.post_review(hero, "note", gm_notes=notes, seen=table.gm.get(url("review", hero)).context["notes_seen"])
    content = table.gm.get(url("file", hero)).text
    assert ("Traitor" in content, "Luck" in content) == (False, True)


def test_a_players_own_download_keeps_a_waived_character_finished_and_says_why(waived):
    copy = moved(waived.ann, waived.hero)
    notes = [line.note for section in copy.evaluation.sheet.sections for line in section.lines]
    assert (copy.status, "Waived by the GM (imported)" in notes) == ("Finished", True)


def test_an_imported_waiver_does_not_count_in_a_campaign(waived):
    copy = moved(waived.ann, waived.hero)
    join_campaign(copy, Campaign.objects.get(), copy.owner)
    assert (fresh(copy).status, fresh(copy).seat.waived) == ("Needs fixing", [])


def test_a_file_cannot_put_a_servers_roll_or_a_gms_word_into_somebody_elses_campaign(make_campaign):
    table = make_campaign("cradle")
    dice = case("cradle")["dice"]
    file = exported(
        dice_log=[
            {"key": f"dice.{key}", "label": key, "faces": dice[key], "source": "server", "at": AT} for key in dice
        ],
        log=[{"at": "2999-01-01T00:00Z", "by": "Gale", "roll": ROLL}],
        history=[ENTRY | {"by": "Gale", "event": "Waived: everything", "file": case("cradle")}],
        earlier_texts=[TEXT | {"only_for": "gms", "pieces": ["Waived: everything"]}],
    )
    upload(table.ann, file)
    character = Character.objects.get()
    assert "Waived: everything Gale (imported)" in text_of(table.ann.get(url("history", character)))
    join_campaign(character, table.campaign, table.ann.user)
    pages = [table.url("rolls"), *(url(name, character) for name in ("sheet", "history", "earlier_texts"))]
    seen = " ".join(text_of(table.gm.get(page)) for page in pages)
    assert ("Natural" in seen, "Waived" in seen) == (False, False)
    assert set(CampaignRoll.objects.values_list("source", "outside")) == {("imported", True)}


def test_an_imported_roll_takes_no_second_chance(player, user):
    upload(player, exported(log=[{"at": AT, "roll": ROLL}]))
    character = Character.objects.get()
    with pytest.raises(Refused, match="That roll was imported"):
        play.take_chance(Access(character, user), character.play_events.get().pk, "reroll")


def test_a_remembered_card_brings_no_dice(player):
    upload(player, exported(wizard={"card_answers": {"body core": {"dice.str": [6, 6, 6], "age": 20}}}))
    assert Character.objects.get().card_answers == {"body core": {"age": 20}}


def test_an_entry_that_imported_history_calls_starter_content_is_restored_as_custom(player):
    entry = {"kind": "gear", "id": "ray", "name": "Ray", "source": "starter"}
    upload(player, changed({"at": ["content"], "value": [entry]}, {"at": ["choices", "gear"], "value": {"ray": 1}}))
    character = Character.objects.get()
    player.post(url("version", character, character.versions.earliest("id").pk), {"revision": character.revision})
    assert [(each.name, each.source) for each in fresh(character).document.content] == [("Ray", "custom")]


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (exported(history=[ENTRY]), "must have a file or its changes"),
        (exported(history=[ENTRY | {"changes": []}]), "the newest entry must have its whole file"),
        (changed({"at": ["nothing"]}), "history.0: change 0 does not fit"),
        (changed({"at": [], "value": 3}), "no character of this game"),
        (changed({"at": ["game"], "value": "ail"}), "no character of this game"),
        (changed({"at": ["choices"]}), "choices is missing"),
        (changed({"at": ["content"], "value": [{"kind": "gear"}]}), "content.0.id is missing"),
        (changed({"at": ["advances"], "value": [{}] * 2_001}), "at most 2,000 items"),
        (changed({"at": ["choices", "a"], "value": "x" * 2_000_000}), "over 2 MB"),
        (changed({"at": ["choices", "a"], "value": "\ud800"}, {"at": ["choices", "a"]}), "half a Unicode character"),
        (exported(earlier_texts=[TEXT | {"key": "gm:any"}]), "its key is not that of a text"),
        (exported(earlier_texts=[TEXT | {"pieces": [[0, 4]]}]), "must be one piece"),
        (exported(earlier_texts=[TEXT | {"pieces": [[0, 4], [0, 4]]}, TEXT]), "do not fit the next text"),
        (exported(log=[{"at": AT, "roll": ROLL | {"faces": [21]}}]), "A d20 cannot show 21"),
        (exported(log=[{"at": AT, "roll": ROLL | {"dice": [10**9, 20]}}]), "The face of a d20 is missing"),
        (exported(log=[{"at": AT, "roll": ROLL | {"terms": [["", 10**400]]}}]), "the roll is too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_past_is_refused_by_its_cause(player, file, cause):
    assert (cause in text_of(upload(player, file)), Character.objects.count()) == (True, 0)


def test_names_and_marks_last_through_a_second_move(player, user):
    character = make(user, "cradle", finish=True)
    play.roll(Access(character, user), dice="d20", label="Luck")
    second = new_user_client("Sam")
    upload(second, player.get(url("file", character)).content)
    record = json.loads(second.get(url("file", second.user.characters.get())).content)["record"]
    assert [each["by"] for each in (*record["log"], *record["history"])] == ["Robin", "Robin", str(second.user)]


def test_nothing_that_is_imported_is_dated_after_its_import(make_campaign):
    table = make_campaign("cradle")
    later = {"at": "2999-01-01T00:00Z"}
    ledger = [later | {"label": "Gift of the GM", "amount": "5"}]
    texts = [TEXT | later | {"pieces": [[0, 2]]}, TEXT]
    upload(table.ann, exported(earlier_texts=texts, play={"state": {"money": "5"}, "ledger": ledger}))
    character = Character.objects.get()
    join_campaign(character, table.campaign, table.ann.user)
    record = table.gm.get(url("file", character)).json()["record"]
    assert ("earlier_texts" in record, record["play"]["ledger"][0]["label"]) == (False, "Brought forward")


def test_a_players_odd_dice_do_not_spoil_the_gms_archive(make_campaign):
    table = make_campaign("cradle")
    upload(table.ann, exported() | {"dice": case("cradle")["dice"] | {"luck": [1], "luck ": [2]}})
    join_campaign(Character.objects.get(), table.campaign, table.ann.user)
    upload(new_user_client("Nia"), download(table.gm, table.url("campaign_archive")))
    assert Campaign.objects.count() == 2


def test_a_history_fits_though_its_newest_file_has_starter_content_that_has_changed_since(player):
    outdated = {"kind": "gear", "id": "coil-rifle", "name": "Coil Rifle", "cost": 1, "source": "starter"}
    history = [
        ENTRY | {"changes": [{"at": ["content", 0, "source"]}]},
        ENTRY | {"file": case("cradle") | {"content": [outdated]}},
    ]
    assert "Imported Ilse Kade." in text_of(upload(player, exported(history=history)))


def test_the_log_from_before_a_campaign_is_in_its_owners_download_alone(make_campaign):
    table = make_campaign("cradle")
    upload(table.ann, exported(log=[{"at": AT, "roll": ROLL}]))
    character = Character.objects.get()
    join_campaign(character, table.campaign, table.ann.user)
    assert ("Natural" in read_all(table.ann), "Natural" in read_all(table.gm)) == (True, False)


def test_a_gift_comes_without_its_givers_log(make_campaign):
    table = make_campaign("cradle")
    upload(table.gm, exported(log=[{"at": AT, "roll": ROLL}]))
    character = Character.objects.get()
    join_campaign(character, table.campaign, table.gm.user)
    table.post_review(character, "give", member=table.campaign.members.get(user=table.ann.user).pk)
    assert (fresh(character).owner, "Natural" in read_all(table.ann)) == (table.ann.user, False)


@pytest.mark.parametrize(
    ("key", "faulty"),
    [
        ("content", [{"kind": "nonsense", "id": name, "name": name} for name in "ba"]),
        ("adjustments", [{"key": name, "amount": 1, "label": name} for name in "ba"]),
    ],
)
def test_a_fault_that_a_character_has_does_not_excuse_another(key, faulty):
    known = evaluate(from_json(case("cradle") | {key: faulty[1:]})).errors
    with pytest.raises(UnreadableError, match=r"^b: "):
        require_fixable(from_json(case("cradle") | {key: faulty}), known)


def test_a_fault_that_a_character_has_is_known_whatever_its_message_says():
    old, new = ({"adjustments": [{"key": "a", "amount": 1, "label": label}]} for label in ("Boon", "Blessing"))
    assert require_fixable(from_json(case("cradle") | new), evaluate(from_json(case("cradle") | old)).errors) is None


def test_restoring_imported_history_in_a_campaign_brings_nothing_as_its_gms(make_campaign):
    table = make_campaign("cradle")
    entry = {"kind": "gear", "id": "ray", "name": "Ray", "source": "campaign"}
    boon = {"key": "hp", "amount": 9, "label": "Boon", "source": "campaign"}
    past = case("cradle") | {"content": [entry], "adjustments": [boon], "advances": [{"xp": 99}]}
    past["choices"] = past["choices"] | {"gear": {"ray": 1}}
    upload(table.ann, exported(history=[ENTRY | {"file": past}]))
    character = Character.objects.get()
    join_campaign(character, table.campaign, table.ann.user)
    table.ann.post(url("version", character, character.versions.earliest("id").pk), {"revision": character.revision})
    now = fresh(character).document
    assert ([each.source for each in now.content], now.adjustments, now.advances) == (["custom"], [], [])


def test_a_share_link_names_nobody_from_an_imported_campaign(client, make_campaign):
    table = make_campaign("cradle")
    play.roll(Access(table.seat(table.ann), table.ann.user), dice="d20", label="Luck")
    newcomer = new_user_client("Nia")
    upload(newcomer, download(table.gm, table.url("campaign_archive")))
    character = newcomer.user.characters.get()
    newcomer.user.characters.update(share_token="a" * 22)
    page = text_of(client.get(reverse("shared", args=["a" * 22])))
    assert (character.name in page, str(table.ann.user) in page, "imported" in page) == (True, False, False)
