import csv
import io
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.models import Character
from tests.characters.campaign_support import rolled_back
from tests.characters.support import GAMES, Tab, fresh, text_of, url, use_each_control
from tests.support import case


@pytest.mark.slow
def test_the_query_count_is_the_same_for_3_and_60_characters(make_campaign):
    table, counts = make_campaign("cradle"), []
    for more in (3, 57):
        for _ in range(more):
            character = table.seat(table.add_member("Player"))
        table.post_review(character, "approve")
        with CaptureQueriesContext(connection) as queries:
            assert table.gm.get(table.url("roster")).text.count("Played by") == Character.objects.count()
        counts.append(len(queries))
    assert counts[0] == counts[1] <= 10


CHANGES = {
    "an edit": lambda table, character: Tab(table.ann, character, "gear").post({"gear/medkit": 1}),
    "a submission": lambda table, character: table.ann.post(url("submit", character)),
    "a waiver": lambda table, character: table.post_review(character, "waive", waived="xp"),
    "a death": lambda table, character: table.gm.post(url("standing", character), {"standing": "dead"}),
    "a deletion": lambda table, character: table.ann.post(url("delete", character)),
    "a departure": lambda table, character: table.bo.post(table.url("leave")),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_refresh_is_empty_until_something_changes(make_campaign, change):
    table = make_campaign("cradle")
    character = table.seat(table.ann)
    refresh = {"tag": table.gm.get(table.url("roster")).context["tag"]}
    assert table.gm.get(table.url("roster"), refresh).status_code == 204
    CHANGES[change](table, character)
    assert table.gm.get(table.url("roster"), refresh).status_code == 200


def test_the_party_table_marks_the_best_sorts_and_names_the_gaps(make_campaign):
    table = make_campaign("cradle", rulings={"starter_content": False})
    table.seat(table.ann)
    table.seat(table.bo, case("cradle", "Difficult rank 3"), {"name": "Zed"})
    page = table.ann.get(table.url("roster"), {"sort": "skill:piloting"})
    comparison = page.context["comparison"]
    assert [str(character) for character, _ in comparison.rows] == ["Zed", "Ilse Kade"]
    assert "<mark>26</mark>" in page.text
    assert "<mark>24</mark>" not in page.text
    assert comparison.uncovered == "Athletics, Streetwise, Persuasion, Computer, Medicine, Tactics and Demolitions"


def test_the_retired_and_dead_stand_apart_from_the_party(make_campaign):
    table = make_campaign("cradle")
    table.ann.post(url("standing", table.seat(table.ann)), {"standing": "retired"})
    page = table.bo.get(table.url("roster"))
    assert "Retired and dead Ilse Kade Retired" in text_of(page)
    assert page.context["comparison"] is None


def test_only_gms_see_secrets_gm_notes_and_npcs(make_campaign):
    table = make_campaign("cradle")
    pirate = table.seat(table.ann, answers={"secrets": "Spies for Teegarden"})
    table.post_review(
        pirate, "note", gm_notes="Will be betrayed", seen=table.gm.get(url("review", pirate)).context["notes_seen"]
    )
    Tab(table.gm, table.start_character(table.gm, npc=True), "concept").post({"name": "The Commodore"})

    def seen_by(client):
        pages = [
            table.url("roster"),
            table.url("roster_csv"),
            *(url(name, pirate) for name in ("sheet", "review", "file")),
        ]
        text = " ".join(client.get(page).text for page in pages)
        return [secret in text for secret in ("Spies for Teegarden", "Will be betrayed", "The Commodore")]

    assert seen_by(table.gm) == [True, True, True]
    assert seen_by(table.ann) == [True, False, False]
    assert seen_by(table.bo) == [False, False, False]


def test_five_mooks_in_one_step_even_if_sent_twice(make_campaign):
    table = make_campaign("ail", start_least=100, start_most=100)
    for _ in range(2):
        table.gm.post(table.url("npcs"), {"count": 5, "tier": "mook", "way": "random", "token": "once"})
    mooks = [fresh(each) for each in Character.objects.all()]
    assert [(each.is_finished, each.seat.npc, each.evaluation.values["cp_spent"].total) for each in mooks] == [
        (True, True, 25)
    ] * 5
    assert not table.gm.get("/").context["characters"]


@pytest.mark.parametrize("count", [0, 21, "many"])
def test_a_batch_is_bounded(make_campaign, count):
    table = make_campaign("ail")
    assert list(table.gm.post(table.url("npcs"), {"count": count}).context["form"].errors) == ["count"]
    assert not Character.objects.exists()


def test_the_csv_has_the_numbers_and_keeps_a_name_from_running_as_a_formula(make_campaign):
    table = make_campaign("ad-astra")
    table.seat(table.ann, case("ad-astra", "one of two tied low dice is dropped"), {"name": "=1+1"})
    [row] = csv.DictReader(io.StringIO(table.gm.get(table.url("roster_csv")).content.decode("utf-8-sig")))
    assert (row["Name"], row["Hit points"], row["Dexterity"]) == ("'=1+1", "14", "-2")


@pytest.mark.slow
@pytest.mark.parametrize("role", ["gm", "ann", "bo"])
def test_no_button_in_a_campaign_leads_to_a_refusal(make_campaign, role):
    table = make_campaign("ad-astra")
    hulk = table.seat(table.ann, case("ad-astra", "Hulk on the worst dice"))
    table.start_character(table.gm, npc=True)
    client = getattr(table, role)
    for path in (table.url("roster"), table.url("rules"), url("sheet", hulk), *[url("review", hulk)] * (role == "gm")):
        use_each_control(client, path, rolled_back)


@pytest.mark.parametrize("game", GAMES)
def test_a_roster_with_npcs_shows_a_drafts_progress(make_campaign, game):
    table = make_campaign(game)
    Tab(table.ann, table.start_character(table.ann), "concept").post({"name": "Ada"})
    table.gm.post(table.url("npcs"), {"count": 2})
    assert re.search(r"Draft: [01] of", table.gm.get(table.url("roster")).text)
