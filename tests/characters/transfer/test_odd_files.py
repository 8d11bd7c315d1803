"""Whatever an import lets in, every page can show and an export can carry out again."""

import json
from decimal import Decimal

import pytest

from characters.models import Campaign, Character
from characters.services import advancement, trade
from characters.services.access import Access
from characters.services.party import campaign_characters
from characters.services.play_state import money_entries
from characters.services.seats import join_campaign
from rulesets.core.entries import Entry
from tests.characters.api.support import ApiClient
from tests.characters.campaign_support import new_user_client
from tests.characters.support import GAMES, edit, fresh, make, text_of, url
from tests.characters.transfer.support import moved, sheet_of, upload, zipped
from tests.server import run_command
from tests.support import case

AT = "2027-01-01T00:00Z"


def past(game="cradle", **fields):
    return {"revision": 1, "at": AT, "event": "", "file": case(game)} | fields


def paid(amount, at=AT):
    return {"state": {"money": amount}, "ledger": [{"label": "Loot", "amount": amount, "at": at}]}


def opens_everywhere(client, character):
    pages = [url(name, character) for name in ("sheet", "text", "history", "ledger", "resume")]
    for page in pages + [url("version", character, each.pk) for each in character.versions.all()]:
        answer = client.get(page, follow=True)
        assert (answer.status_code, len(answer.content) < 1_000_000) == (200, True), page
    assert sheet_of(moved(client, character)) == sheet_of(character)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_an_odd_record_opens_on_every_page_and_can_be_exported_again(player, game):
    keys = ["hp", "heroism", "focus", "isp_general", "vessel_hp", "own:x", "nothing"]
    deep = json.loads("[" * 10 + "1" + "]" * 10)
    wrong = case(game) | {
        "choices": dict.fromkeys([*case(game)["choices"], "story", "keyterms", "placed", "secrets"], deep),
        "dice": {"": [10**30], "stats": [-1]},
        "rulings": {"max_level": {}, "max_age": [], "tier_from": 3},
        "advances": [{"xp": "x", "cp": [], "buy": 3, "raise": {}}],
        "adjustments": [{"key": "nothing", "amount": 1, "label": "x"}],
        "content": [
            {"kind": "nothing", "id": "x", "name": "x"},
            {"kind": "skill", "id": "x", "name": "x", "follows": "y"},
        ],
    }
    play = paid(-(10**9))
    play["state"] |= {
        "spent": dict.fromkeys(keys, -2_000_000) | {"willpower": 2_000_000},
        "marks": ["nothing"],
        "items": {"x": {"name": "x", "count": -5}, "gear:holdout-pistol": {"name": "x", "count": 2_000_000}},
        "pools": {"own:x": {"name": "x", "size": 1}},
    }
    history = [past(game, revision=10**9, event="x" * 100_000), past(game, file=wrong), past(game, revision=0)]
    file = case(game) | {"record": {"finished": True, "play": play, "history": history}}
    file["choices"]["unasked"] = deep
    upload(player, file)
    opens_everywhere(player, Character.objects.get())


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"dice": {"x" * 300 + end: [1] for end in "ab"}}, "dice holds at most 50 keys, of up to 100"),
        ({"dice": {str(number): [1] for number in range(51)}}, "dice holds at most 50 keys"),
        ({"record": {"history": [past(at="0001-01-01T00:00+14:00")]}}, "a date is before 1970"),
        ({"record": {"play": paid(1, "9999-12-31T23:59-14:00")}}, "after 8999"),
        ({"record": {"play": paid("NaN")}}, "must be a number"),
        ({"record": {"history": [past(file=case("cradle") | {"choices": {"a": "x" * 2_000_000}})]}}, "over 2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_page_and_the_api_refuse_in_the_same_words(player, user, changes, cause):
    file = case("cradle") | changes
    detail = ApiClient(user)("POST", "/characters", file).json()["detail"]
    assert cause in detail
    assert detail in text_of(upload(player, file))
    assert not Character.objects.exists()


def test_an_archive_cannot_name_one_file_many_times(player):
    archive = zipped({"musterbook.json": {"format": 1, "characters": ["a.json"] * 5_000}, "a.json": case("ail")})
    assert "names this file twice" in text_of(upload(player, archive))


def test_a_level_that_waits_to_be_spent_stays_finished(player, user):
    character = make(user, "ad-astra", finish=True)
    for _ in range(2):
        advancement.grant_advance(character, user, {})
    copy = moved(player, character)
    assert (copy.status, copy.evaluation.legal, copy.evaluation.values["level"].total) == ("Finished", False, 3)


def test_one_that_needs_fixing_still_does_and_a_legal_draft_stays_a_draft(player, user):
    broken = make(user, "cradle", finish=True)
    edit(broken, broken.document.with_answers({"age": 20}))
    assert moved(player, broken).status == "Needs fixing"
    assert moved(player, make(user, "cradle")).status == "Draft"


def test_a_fault_that_a_character_already_has_stops_neither_its_export_nor_a_put(player, user):
    orphans = {
        "adjustments": [{"key": "skill:gone", "amount": 1, "label": "A lesson"}],
        "content": [{"kind": "trait", "id": "x", "name": "X", "requires": {"skill:gone": 1}}],
    }
    character = make(user, case("ail") | orphans)
    assert {"adjustments", "content"} <= {problem.key for problem in character.evaluation.errors}
    opens_everywhere(player, character)
    assert ApiClient(user).change(character, lambda file: file["choices"].update(story="Hm.")).status_code == 200


def test_a_gms_export_has_only_the_sum_of_the_money_from_before_the_character_joined(make_campaign):
    table = make_campaign("cradle")
    character = make(table.ann.user, "cradle", finish=True)
    trade.change_money(Access(character, table.ann.user, None), Decimal(-3), "Bribed the captain")
    join_campaign(character, table.campaign, table.ann.user)
    trade.change_money(Access(fresh(character), table.ann.user, "player"), Decimal(1), "Wages")
    assert "Bribed" in table.ann.get(url("file", character)).text
    assert "Bribed" not in table.gm.get(url("file", character)).text
    entries = money_entries(moved(table.gm, character))
    assert [(each.label, each.amount) for each in entries] == [("Brought forward", -3), ("Wages", 1)]


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("ad-astra", {"start_least": 4, "start_most": 100, "rulings": {"max_level": 12}}),
        ("ail", {"start_least": 100, "start_most": 100, "shared_items": [{"name": "Loyalty", "by": None}]}),
        ("psi-morphs", {"custom_entries": False, "rulings": {"starter_content": False}}),
    ],
)
def test_a_campaigns_rules_content_and_retired_characters_make_the_round_trip(make_campaign, game, rules):
    table = make_campaign(game, about="Two\r\nlines", **rules)
    kind, shipped = next(
        (kind, of)
        for kind, of in table.campaign.game.shipped.items()
        if not table.campaign.game.kind[kind].needs and of
    )
    starters = [each for each in shipped.values() if each.source == "starter"][:1]
    own = Entry(kind=kind, id="Odd_1", name="'=Odd", text="Two\n\n  lines")
    table.campaign.store_entries([own, *(each.model_copy(update={"name": "Changed"}) for each in starters)])
    retired = table.seat(table.ann)
    retired.seat.standing = "retired"
    retired.seat.save()
    table.start_character(table.bo)

    def state(campaign):
        characters = [(sheet_of(each), each.status, each.seat.standing) for each in campaign_characters(campaign)]
        return [getattr(campaign, name) for name in ("about", *rules)], campaign.all_entries(), characters

    upload(new_user_client("Gil"), b"".join(table.gm.get(table.url("campaign_archive")).streaming_content))
    assert state(Campaign.objects.exclude(pk=table.campaign.pk).get()) == state(table.campaign)


def spoiled(game, section, **answers):
    file = case(game)
    return file | {section: file.get(section, {}) | answers}


IMPOSSIBLE = {
    "a skill level of 10^15": spoiled("ail", "choices", skills={"firearms": 10**15}),
    "a budget of 10^15": spoiled("ail", "choices", cp=10**15),
    "a highest level of 10^15": spoiled("ad-astra", "rulings", max_level=10**15),
    "an award of 10^15": case("cradle") | {"advances": [{"xp": 10**15}]},
    "NaN": spoiled("cradle", "choices", age=float("nan")),
    "a negative quantity": spoiled("cradle", "choices", gear={"medkit": -1}),
    "a 7 on a d6": spoiled("cradle", "dice", str=[7, 1, 1]),
}


@pytest.mark.parametrize("name", IMPOSSIBLE)
def test_an_impossible_number_gets_the_same_words_by_every_path(player, user, name, tmp_path, capsys):
    file, api = IMPOSSIBLE[name], ApiClient(user)
    (path := tmp_path / "file.json").write_text(json.dumps(file))
    assert run_command(["check", "--json", str(path)]) in (1, 2)
    error = next(each for each in json.loads(capsys.readouterr().out)["problems"] if each["severity"] == "error")

    saved = make(user, file["game"], finish=True)
    for answer in (api("POST", "/check", file), api("POST", "/characters", file), api.write("PUT", saved, body=file)):
        told = answer.json()
        assert told == {"detail": error["message"]} or (error in told["problems"] and not told.get("finished"))
    assert error["message"] in text_of(upload(player, file))
