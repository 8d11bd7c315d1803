import json
from decimal import Decimal

import jsonschema_rs
import pytest
from django.urls import reverse

from characters.models import Character
from characters.services import play, portraits, trade
from characters.services.access import Access
from characters.services.play_state import read_form_values
from rulesets.core import limits
from rulesets.core.entries import Entry
from rulesets.core.file import read
from tests.characters.api.support import ApiClient
from tests.characters.files import picture
from tests.characters.support import GAMES, Tab, blank, edit, fresh, make, text_of, url
from tests.characters.transfer.support import moved, sheet_of, upload
from tests.support import case, cases


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_every_case_comes_back_with_the_same_sheet(player, user, game):
    for each in cases(game):
        character = make(user, each["character"], finish=each["legal"])
        assert sheet_of(moved(player, character)) == sheet_of(character), each["case"]


def test_portrait_play_state_and_history_come_along(player, user):
    character = (
        Tab(player, make(user, "cradle", finish=True), "details")
        .post({"portrait": picture(), "story": "Hm."})
        .character
    )
    access = Access(character, user, None)
    play.change_pool(access, "hp", -7)
    trade.change_money(access, Decimal("-0.1"), "Noodles")

    copy = moved(player, character)
    assert portraits.load_portrait(copy).startswith(b"\xff\xd8")
    assert read_form_values(copy).pools == {"hp": "19", "gold_left": "20.1"}
    assert [(each.event, each.author) for each in copy.versions.order_by("id")] == [
        ("Finished", "Robin (imported)"),
        ("", "Robin (imported)"),
        ("Imported", str(copy.owner)),
    ]


def test_dice_are_marked_as_imported_and_keep_their_rerolls(player, user):
    tab = Tab(player, blank(user, "ad-astra"), "stats").press("roll dice.stats").press("reroll dice.stats 1")
    assert list(moved(player, tab.character).creation_rolls.values_list("source", "again")) == [
        ("imported", False),
        ("imported", True),
    ]


def test_a_character_is_imported_without_its_campaigns_pack(make_campaign):
    table = make_campaign("ail")
    table.campaign.store_entries([Entry(kind="trait", id="salt", name="Salt", bonuses={"focus": 2})])
    hero = table.seat(table.ann)
    edit(hero, hero.document.with_answers({"traits": ["salt"]}))
    table.post_review(hero, "approve")

    copy = moved(table.ann, hero)
    assert (copy.is_finished, copy.evaluation.values["focus"].total) == (True, 5 + 2)
    assert not hasattr(copy, "seat")
    assert "The custom entry Salt" in [problem.subject for problem in copy.evaluation.problems]


def test_an_imported_character_is_held_to_the_race_point_limit(player, user):
    """A third race point, by import and by the API. The wizard's own path is among the scenarios."""
    file, error = case("ad-astra", "three race points, no drawback"), "You have 3 race points, but may have only 2."
    assert error in text_of(upload(player, file))
    assert [each["message"] for each in ApiClient(user)("POST", "/characters", file).json()["problems"]] == [error]
    assert not any(character.is_finished for character in Character.objects.all())


def test_an_export_passes_check_and_the_published_schema(client, player, user):
    schema = jsonschema_rs.validator_for(client.get(reverse("schema", args=["character"])).json())
    for game in GAMES:
        export = player.get(url("file", make(user, game, finish=True))).content
        assert read(export).game == game
        assert not list(schema.iter_errors(json.loads(export)))
        assert all(schema.is_valid(each["character"]) for each in cases(game))
    assert not schema.is_valid({"format": 1, "game": "ail"})


def test_a_history_too_long_for_a_file_loses_its_oldest_entries_and_says_so(player, user, monkeypatch):
    character = make(user, "cradle")
    for number in range(6):
        edit(character, character.document, event=f"{number}" * 90_000)
    monkeypatch.setattr(limits, "EXPORT_BYTES", 200_000)
    export = player.get(url("file", character))
    assert [each["event"][0] for each in export.json()["record"]["history"]] == ["4", "5"]
    assert "no room for 5 older entries" in text_of(upload(player, export.content))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "The file is empty"),
        (b"name,age", "Not valid JSON at line 1"),
        (b"PK\x03\x04 and no more", "The archive is damaged"),
        (case("cradle") | {"format": 3}, "from a newer Musterbook"),
        (case("cradle") | {"record": {"portrait": "AAAA"}}, "In record.portrait"),
        (case("cradle") | {"record": {"play": {"state": {"money": 99}}}}, "does not add up"),
        (case("cradle") | {"record": {"approved": True}}, "approved is not a key"),
        (
            case("cradle")
            | {"record": {"history": [{"revision": 1, "at": "2027-01-01T00:00Z", "event": "", "file": {}}]}},
            "In record.history.0",
        ),
        (case("psi-morphs") | {"advances": [{}]}, "has no advancement"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_fault_and_stores_nothing(player, content, cause):
    answer = upload(player, content)
    assert (answer.status_code, cause in text_of(answer), Character.objects.count()) == (400, True, 0)


@pytest.mark.parametrize(
    "edit",
    [
        lambda file: file["dice"].update(str=[7, 1, 1]),
        lambda file: file["choices"].update(gear={"medkit": -1}),
        lambda file: file["choices"].update(age=10**15),
    ],
)
def test_an_impossible_answer_comes_in_as_a_draft_that_can_be_opened(player, edit):
    edit(file := case("cradle"))
    upload(player, file)
    character = fresh(Character.objects.get())
    assert not character.is_finished
    assert Tab(player, character, character.evaluation.errors[0].step).status == 200


def test_a_form_sent_twice_imports_once_but_another_file_is_not_lost(player):
    for game in ("ail", "ail", "cradle"):
        upload(player, case(game), token="once")
    assert sorted(Character.objects.values_list("game_id", flat=True)) == ["ail", "cradle"]
