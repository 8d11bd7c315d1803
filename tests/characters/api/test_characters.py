import pytest

from characters.models import Character
from rulesets.core.entries import Entry
from tests.characters.api.support import ApiClient
from tests.characters.files import pdf_text
from tests.characters.support import blank, fresh, make
from tests.support import case


def test_a_character_is_imported_read_listed_and_binned(api):
    made = api("POST", "/characters", case("cradle"))
    assert (made.status_code, made.json()["finished"], made.json()["values"]["gold_left"]) == (201, True, 20.2)
    character = Character.objects.get()
    assert {throw["source"] for throw in api.get(f"/characters/{character.pk}/dice")["items"]} == {"imported"}
    assert [each["name"] for each in api.get("/characters")["items"]] == ["Ilse Kade"]
    assert api.write("DELETE", character).status_code == 204
    assert api.get("/characters")["count"] == 0
    assert fresh(character).deleted_at


def test_a_write_against_an_old_revision_is_a_409_and_changes_nothing(api, user):
    character = make(user, "cradle")
    assert api.change(character, lambda file: file["choices"].update(story="First")).status_code == 200
    assert api("PUT", f"/characters/{character.pk}", case("cradle"), revision=character.revision).status_code == 409
    assert fresh(character).file["choices"]["story"] == "First"


def test_an_illegal_file_is_kept_as_a_draft_that_cannot_be_finished(api, user):
    character = make(user, "cradle")
    assert api.change(character, lambda file: file["choices"].update(age=20)).json()["values"]["xp_left"] == -27
    assert "You have spent 57 of 30 XP" in api.write("POST", character, "/finish").json()["detail"]


def test_the_server_rolls_what_the_rules_ask_for(api, user):
    character = blank(user, "ad-astra")
    first = api.write("POST", character, "/dice/stats").json()["file"]["dice"]["stats"]
    assert api.write("POST", character, "/dice/stats").json()["file"]["dice"]["stats"] == first
    api.write("POST", character, "/dice/stats", again=True)
    assert [throw["again"] for throw in api.get(f"/characters/{character.pk}/dice")["items"]] == [False, True]
    assert "They ask for stats and credits" in api.write("POST", character, "/dice/luck").json()["detail"]


def test_the_psionic_check_is_rolled_once_by_any_path(api, user):
    file = case("cradle", "a bought point opens psionics")
    del file["dice"]["psi_check"]
    character = make(user, file)
    api.write("POST", character, "/dice/psi_check")
    assert "only once" in api.write("POST", character, "/dice/psi_check", again=True).json()["detail"]
    other = [fresh(character).file["dice"]["psi_check"][0] % 20 + 1]
    assert "only once" in api.change(character, lambda file: file["dice"].update(psi_check=other)).json()["detail"]

    def out_of_sight(file):
        file["choices"]["psionics"], file["dice"]["psi_check"] = False, other

    assert api.change(character, out_of_sight).status_code == 400


CHEATS = {
    "Your GM sets the rulings": lambda file: file.update(rulings={"max_age": 900}),
    "only the GM gives": lambda file: file.update(advances=[{"xp": 99}]),
    "only the GM gives or": lambda file: file.update(
        adjustments=[{"key": "hp", "amount": 9, "label": "x", "source": "campaign"}]
    ),
    "ask your GM for a reroll": lambda file: file["dice"].update(str=[6, 6, 6]),
    "never taken back": lambda file: file["dice"].pop("str"),
    "its game cannot change": lambda file: file.update(game="ail"),
    "belongs to the book": lambda file: file.update(content=[{"kind": "gear", "id": "medkit", "name": "Free"}]),
}


@pytest.mark.parametrize("refusal", CHEATS)
def test_a_campaigns_rules_bind_the_api_too(make_campaign, refusal):
    table = make_campaign("cradle")
    character = table.seat(table.ann)
    assert refusal in ApiClient(table.ann.user).change(character, CHEATS[refusal]).json()["detail"]
    assert fresh(character).revision == character.revision


def test_a_campaign_entry_stays_one_only_while_it_is_unchanged(make_campaign):
    table = make_campaign("cradle")
    table.campaign.store_entries([Entry(kind="gear", id="flare", name="Flare", cost="0.3")])
    character, api = table.seat(table.ann), ApiClient(table.ann.user)
    api.change(character, lambda file: file["choices"].update(gear={"flare": 1}))
    assert api.change(character, lambda file: None).json()["problems"] == []
    cheaper = api.change(character, lambda file: file["content"][0].update(cost=0))
    assert [problem["severity"] for problem in cheaper.json()["problems"]] == ["ask"]


def test_the_gm_grants_the_player_spends_and_the_gm_undoes(make_campaign):
    table = make_campaign("cradle")
    character, gm, ann = table.seat(table.ann), ApiClient(table.gm.user), ApiClient(table.ann.user)
    assert ann.write("POST", character, "/advances", {"awards": {"xp": 10}}).status_code == 404
    assert gm.write("POST", character, "/advances", {"awards": {"xp": 10**15}}).status_code == 400
    gm.write("POST", character, "/advances", {"awards": {"xp": 10}})
    spent = ann.change(character, lambda file: file["advances"][0].update(buy=["skill:piloting"])).json()
    assert (spent["values"]["skill:piloting"], spent["values"]["xp_left"]) == (1, 3 + 10 - 12)
    assert gm.write("DELETE", character, "/advances/last").json()["values"]["xp_left"] == 3


def test_a_fellow_player_gets_numbers_but_no_file_secret_or_npc(make_campaign):
    table = make_campaign("cradle")
    character, bo = table.seat(table.ann, answers={"secrets": "A spy"}), ApiClient(table.bo.user)
    table.start_character(table.gm, npc=True)
    seen = bo.get(f"/characters/{character.pk}")
    assert (seen["values"]["hp"], seen["file"]) == (26, None)
    assert "A spy" not in pdf_text(bo("GET", f"/characters/{character.pk}/sheet.pdf", secrets=True).content)
    roster = f"/campaigns/{table.campaign.pk}/roster"
    assert (bo.get(roster)["count"], ApiClient(table.gm.user).get(roster)["count"]) == (1, 2)


def test_a_pool_change_counts_once_for_its_token_and_a_roll_shows_its_sum(api, user):
    path = f"/characters/{make(user, 'ad-astra', finish=True).pk}"
    for _ in range(2):
        state = api("POST", f"{path}/pools", {"pool": "hp", "amount": -5, "token": "once"}).json()
    assert {"key": "hp", "label": "Hit points", "size": 12, "left": 7} in state["pools"]
    melee = next(roll for roll in state["rolls"] if "elee" in roll["label"])
    rolled = api("POST", f"{path}/rolls", {"roll": melee["key"]}).json()
    assert rolled["total"] == rolled["faces"][0] + 4
    assert api.get(f"{path}/rolls")["items"] == [rolled]
    assert api("POST", f"{path}/rolls", {"dice": "9999d6"}).status_code == 400
