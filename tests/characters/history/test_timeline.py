from decimal import Decimal

from django.db import transaction

from characters.history import timeline
from characters.history.ledger import build_statements
from characters.services import trade
from characters.services.access import Access
from characters.services.history import evaluate_version, record_event
from characters.services.seats import leave_campaign
from tests.characters.advancement_support import client_of, join_new_campaign, press, table_fixture  # noqa: F401
from tests.characters.support import Tab, fresh, make, text_of, url
from tests.support import case


def test_the_timeline_says_who_changed_what_in_the_games_words(table, player):
    at = table("cradle")
    press(at.gm, at.character, "grant", xp=9)
    Tab(player, at.character, "advance-1").post({"advances.0.buy/skill:piloting": 1})
    for client in (player, at.gm):
        text = text_of(client.get(url("history", at.character)))
        assert text.index("Made choices in Advance 1 Robin") < text.index("Granted 9 XP Morgan")
        assert "Advance 1: Piloting 0 to 1" in text
        assert "XP left 12 to 0" in text


def test_autosaves_make_one_entry_and_done_makes_none(player, user):
    pirate = make(user, "cradle", finish=True)
    tab = Tab(player, pirate, "concept")
    for name in ("A", "Ad", "Ada"):
        tab.post({"name": name})
    press(player, pirate, "grant", xp=1)
    Tab(player, pirate, "advance-1").press("done")
    assert [version.event for version in pirate.versions.all()] == ["Finished", "", "Granted 1 XP"]
    assert "Name Ilse Kade to Ada" in text_of(player.get(url("history", pirate)))


def test_the_last_entry_of_a_page_is_told_against_the_next_page(player, user):
    pirate = make(user, "cradle", finish=True)
    for _ in range(11):
        player.post(url("career", pirate), {"do": "grant", "xp": 1})
    first, second = (text_of(player.get(url("history", pirate), {"page": page})) for page in ("x", 99))
    assert ("XP left 4 to 5" in first, "XP left 3 to 4" in first, "XP left 3 to 4" in second) == (True, False, True)


def test_a_new_entry_does_not_replay_those_that_were_told_before(player, user, monkeypatch):
    pirate, replayed, replay = make(user, "cradle", {"name": "Told Once"}, finish=True), [], evaluate_version
    for _ in range(5):
        player.post(url("career", pirate), {"do": "grant", "xp": 1})
    player.get(url("history", pirate))
    player.post(url("career", pirate), {"do": "grant", "xp": 1})
    monkeypatch.setattr(timeline, "evaluate_version", lambda *given: replayed.append(given) or replay(*given))
    text = text_of(player.get(url("history", pirate)))
    assert ("XP left 3 to 4" in text, "XP left 8 to 9" in text, len(replayed)) == (True, True, 2)


def test_a_long_career_leaves_its_older_entries_pending_and_tells_them_when_asked(player, user, monkeypatch):
    monkeypatch.setattr(timeline, "MOST_REPLAYED", 6)
    pirate = make(user, "cradle", {"name": "Veteran"}, finish=True)
    for _ in range(3):
        player.post(url("career", pirate), {"do": "grant", "xp": 1})
    page = text_of(player.get(url("history", pirate)))
    assert ("XP left 5 to 6" in page, "XP left 4 to 5" in page, page.count("Show what changed")) == (True, False, 2)
    assert "XP left 4 to 5" in text_of(player.get(url("history_entry", pirate, pirate.versions.all()[2].pk)))
    assert "XP left 3 to 4" in text_of(player.get(url("history", pirate), {"whole": 1}))


def test_an_entry_that_an_autosave_extends_is_told_afresh(player, user):
    pirate = make(user, "cradle", finish=True)
    tab = Tab(player, pirate, "concept")
    for name in ("Ad", "Ada"):
        tab.post({"name": name})
        assert f"Name Ilse Kade to {name} " in text_of(player.get(url("history", pirate)))


def test_an_entry_shows_the_sheet_as_it_stood(player, user):
    soldier = make(user, "ad-astra", finish=True)
    press(player, soldier, "grant")
    for version, hp in zip(soldier.versions.all(), (12, 14), strict=True):
        assert f"Hit points {hp} Base" in text_of(player.get(url("version", soldier, version.pk)))


def test_the_ledger_runs_a_balance_for_each_account(player, user):
    pirate = make(user, case("cradle", "banked XP is spent in play"))
    access = Access(pirate, user, None)
    trade.change_money(access, Decimal("-0.7"), "Bribe")
    xp, gold = build_statements(access)
    assert [line.balance for line in xp.lines[-5:]] == [3, 13, 1, 18, 0]
    assert xp.lines[-1] == ("Advance 2", "Piloting 2", -18, 0, None)
    assert [line.balance for line in gold.lines[-2:]] == [Decimal("20.2"), Decimal("19.5")]
    assert "UTC -0.7 19.5" in text_of(player.get(url("ledger", pirate), {"account": gold.key}))
    assert player.get(url("ledger", make(user, "psi-morphs")), {"account": "x", "page": "x"}).status_code == 200


def test_a_gm_sees_nothing_from_before_the_character_joined(table, player, user, other_user, django_user_model):
    at = table("cradle")
    Tab(player, at.character, "concept").post({"name": "Old Name"})
    press(at.gm, at.character, "grant", xp=9, reason="The heist")
    record_event(fresh(at.character), other_user, "Returned to the player")
    trade.change_money(Access(fresh(at.character), other_user, "owner"), Decimal(5), "Hush money")
    with transaction.atomic():
        leave_campaign([fresh(at.character)], user)
    Tab(player, at.character, "concept").post({"name": "New Name"})
    earlier = list(at.character.versions.all())
    join_new_campaign(at.character, new_gm := django_user_model.objects.create_user("Quinn"))
    gm, paths = client_of(new_gm), [url("history", at.character), url("ledger", at.character) + "?account=gold_start"]
    theirs, mine = (" ".join(text_of(client.get(path)) for path in paths) for client in (gm, player))
    for secret in ("Morgan", "heist", "Returned", "Hush money", "Old Name"):
        assert (secret, secret in theirs, secret in mine) == (secret, False, True)
    assert "Brought forward Before this campaign +5 25.2" in theirs
    assert {gm.get(url("version", at.character, version.pk)).status_code for version in earlier} == {404}
    assert at.gm.get(paths[0]).status_code == 404


def test_only_the_owner_and_the_gms_read_the_history(table, player, client, user):
    at = table("cradle")
    version = url("version", at.character, at.character.versions.last().pk)
    for path in (url("history", at.character), url("ledger", at.character), version):
        statuses = [who.get(path).status_code for who in (player, at.gm, at.fellow, at.stranger, client)]
        assert (statuses, player.put(path).status_code) == ([200, 200, 404, 404, 302], 405)
    assert [who.post(version).status_code for who in (at.gm, at.fellow, at.stranger, client)] == [404, 404, 404, 302]
    for wrong in (make(user, "cradle").versions.get().pk, 10**30):
        assert player.get(url("version", at.character, wrong)).status_code == 404
