import json

import pytest

from characters.models import Campaign
from characters.services.approval import get_approval
from characters.services.saving import save_player_edit
from characters.services.seats import join_campaign, leave_campaign
from rulesets.core.evaluation import evaluate
from rulesets.core.file import read
from rulesets.core.packs import read_pack
from tests.characters.api.support import ApiClient
from tests.characters.content.support import MESH, send, totals
from tests.characters.play.support import act
from tests.characters.support import Tab, edit, fresh, text_of, url

STRONG_KIT = "name,bonuses\nMedkit,hp +3"
"""The Floater has 26 HP, to which the Book's Medkit adds nothing."""


def count_updates(character):
    return fresh(character).evaluation.update_count


def accept(group, hero):
    return send(group.player, group.player.get(url("updates", hero)), "accept")


@pytest.fixture
def hero(group):
    """She bought the Book's Medkit before the GM replaced it."""
    hero = group.seat({"gear.medkit": 1})
    group.load(STRONG_KIT)
    return hero


def test_the_real_rules_of_a_science_can_be_pasted(make_group):
    group = make_group("psi-morphs")
    group.load("name\ttext\nRegeneration I\tHeals 3 a round.", kind="")
    science = group.entries("science")["regeneration-i"]
    assert (science.text, science.group, science.source) == ("Heals 3 a round.", "psi_energy", "campaign")


def test_a_book_price_is_changed_by_the_form(group):
    assert "in place of the Book entry" in text_of(group.edit("gear", "medkit", cost=2))
    assert totals(group.seat())["gold_left"] - totals(group.seat({"gear.medkit": 1}))["gold_left"] == 2


def test_a_new_entry_with_a_book_entrys_name_replaces_it(group):
    group.edit("gear", "", name="medkit")
    assert group.entries("gear")["medkit"].replaces == "medkit"


def test_a_holder_keeps_the_books_figures_and_is_offered_the_replacement(hero):
    assert (totals(hero)["hp"], count_updates(hero)) == (26, 1)


def test_a_later_edit_does_not_take_the_replacement(hero):
    hero = fresh(hero)
    edit(hero, hero.document.with_answers({"concept": "Medic"}))
    assert (totals(hero)["hp"], count_updates(hero)) == (26, 1)


def test_a_kept_book_entry_is_not_written_to_the_file(hero):
    hero = fresh(hero)
    edit(hero, hero.document.with_answers({"concept": "Medic"}))
    assert "Medkit" not in json.dumps(fresh(hero).file)


def test_accepting_gives_the_replacement(group, hero):
    accept(group, hero)
    assert (totals(hero)["hp"], count_updates(hero)) == (29, 0)


def test_undo_gives_the_books_figures_back(group, hero):
    accept(group, hero)
    assert Tab(group.player, hero, "gear").press("undo").totals["hp"] == 26


def test_whoever_takes_it_afterwards_gets_the_replacement(group):
    group.load(STRONG_KIT)
    hero = group.seat({"gear.medkit": 1})
    assert (totals(hero)["hp"], count_updates(hero)) == (29, 0)


def test_a_character_that_joins_with_the_books_entry_keeps_it(make_campaign):
    table = make_campaign("cradle")
    table.campaign.store_entries(read_pack(table.campaign.game, "gear", STRONG_KIT).entries)
    hero = table.seat(table.ann, answers={"gear.medkit": 1})
    assert (totals(hero)["hp"], count_updates(hero)) == (26, 1)


def test_an_answer_that_only_looks_like_its_id_keeps_nothing(group):
    hero = group.seat({"concept": "medkit"})
    group.load(STRONG_KIT)
    assert count_updates(hero) == 0


def test_a_rule_that_reads_an_entry_by_id_reads_its_replacement(make_campaign):
    table = make_campaign("ad-astra")
    rows = "name,replaces\nHigh Birth,nobility"
    table.campaign.store_entries(read_pack(table.campaign.game, "affinity", rows).entries)
    hero = table.start_character(table.ann)
    answers = {"class_abilities": ["affinity:nobility", "combat-bonus"], "dice.credits": [1, 1, 1]}
    edit(hero, hero.document.with_answers(answers))
    assert (totals(hero)["credits_start"], fresh(hero).evaluation.library.label("rerolls:nobility")) == (
        2000 + 3 * 200,
        "High Birth",
    )


def test_a_file_gives_the_replacement_an_id_of_its_own(group, hero):
    accept(group, hero)
    [row] = [row for row in fresh(hero).file["content"] if row["name"] == "Medkit"]
    assert (row["id"], row["replaces"]) == ("medkit-replacement", "medkit")


def test_an_exported_character_keeps_the_replacement(group, hero):
    accept(group, hero)
    evaluation = evaluate(read(json.dumps(fresh(hero).file).encode()))
    assert (evaluation.legal, evaluation.values.totals["hp"]) == (True, 29)


@pytest.mark.parametrize("accepts", [True, False])
def test_leaving_changes_no_number(group, hero, accepts):
    if accepts:
        accept(group, hero)
    before = totals(hero)
    leave_campaign([fresh(hero)], None)
    assert totals(hero) == before


@pytest.mark.parametrize(
    "address", [["export_pack"], ["export_table", "gear", "csv"], ["export_table", "gear", "xlsx"]]
)
def test_a_replacement_survives_export_and_import(group, make_group, address):
    group.edit("gear", "medkit", name="Trauma kit", cost=2)
    other = make_group("cradle")
    other.load(group.gm.get(group.url(*address)).content, kind="")
    assert other.entries("gear") == group.entries("gear")


def test_a_file_sent_back_to_the_api_does_not_take_the_replacement(hero):
    answer = ApiClient(hero.owner).change(hero, lambda file: file["choices"].update(concept="Medic"))
    assert (answer.status_code, totals(hero)["hp"], count_updates(hero)) == (200, 26, 1)


def test_the_api_lists_a_replacement_as_a_file_has_it(group, hero):
    [row] = ApiClient(hero.owner).get(f"/campaigns/{group.campaign.pk}/content")["items"]
    assert (row["id"], row["replaces"]) == ("medkit-replacement", "medkit")


def test_a_returning_character_has_the_campaigns_replacement_again(group, hero):
    accept(group, hero)
    leave_campaign([fresh(hero)], None)
    join_campaign(fresh(hero), Campaign.objects.get(), hero.owner)
    assert (totals(hero)["hp"], count_updates(hero)) == (29, 0)


def test_a_file_cannot_replace_what_is_not_in_the_book(hero):
    file = hero.file | {"content": [{"kind": "gear", "id": "kit", "name": "Kit", "replaces": "nothing"}]}
    errors = evaluate(read(json.dumps(file).encode())).errors
    assert 'Kit: it replaces "nothing", which is not in the book.' in [error.message for error in errors]


def test_deleting_a_replacement_offers_its_holder_the_books_entry(group, hero):
    accept(group, hero)
    group.delete("gear", "medkit")
    assert (totals(hero)["hp"], count_updates(hero)) == (29, 1)
    accept(group, hero)
    assert (totals(hero)["hp"], count_updates(hero)) == (26, 0)


def test_deleting_a_replacement_offers_its_holder_the_starter_entry(group):
    group.load("name,cost,bonuses\nLaced Ribs,1,hp +7")
    hero = group.seat({"gear.laced-ribs": 1})
    group.delete("gear", "laced-ribs")
    accept(group, hero)
    assert fresh(hero).evaluation.used["gear", "laced-ribs"].source == "starter"


def test_going_back_to_the_books_entry_keeps_an_approval(group, hero):
    accept(group, hero)
    seat = fresh(hero).seat
    seat.approved_file = seat.character.file
    seat.approved_revision = seat.character.revision
    seat.save()
    group.delete("gear", "medkit")
    accept(group, hero)
    assert get_approval(fresh(hero)).state == "approved"


def test_once_an_old_copy_is_dropped_the_wizard_lists_what_it_would_give(group, hero):
    accept(group, hero)
    group.delete("gear", "medkit")
    hero = fresh(hero)
    save_player_edit(hero, hero.document.with_answers({"gear.medkit": None}), by=hero.owner, step="gear")
    [option] = [each for each in hero.evaluation.questions["gear"].options if each.id == "medkit"]
    assert option.entry.bonuses == {}


def test_the_holder_of_a_deleted_entry_is_told_so(group):
    group.load(MESH)
    hero = group.seat({"gear.mesh": 1})
    group.delete("gear", "mesh")
    page = text_of(group.player.get(url("updates", hero)))
    assert ("No longer in the campaign" in page, "Every copy is the same" in page) == (True, False)


def test_an_update_shows_on_the_card_and_the_roster(group, hero):
    pages = (group.player.get("/"), group.player.get(group.url("roster")), group.gm.get(group.url("roster")))
    assert ["1 update on offer" in text_of(page) for page in pages] == [True] * 3


def find_medkit(group, hero):
    act(group.player, hero, "add_listed", entry="gear:medkit", worn="on")


def renew_medkit(group, hero):
    act(group.player, hero, "renew", key="medkit")


def test_an_item_gained_in_play_keeps_its_figures_until_it_is_renewed(group):
    hero = group.seat()
    find_medkit(group, hero)
    group.edit("gear", "medkit", detail="2 HP a use")
    assert (fresh(hero).evaluation.holdings["medkit"].entry.detail, count_updates(hero)) == ("1 HP a use", 1)
    renew_medkit(group, hero)
    assert (fresh(hero).evaluation.holdings["medkit"].entry.detail, count_updates(hero)) == ("2 HP a use", 0)


def test_an_item_of_a_deleted_replacement_is_offered_the_books_figures(group):
    group.load(STRONG_KIT)
    hero = group.seat()
    find_medkit(group, hero)
    group.delete("gear", "medkit")
    assert (totals(hero)["hp"], count_updates(hero)) == (29, 1)
    renew_medkit(group, hero)
    assert totals(hero)["hp"] == 26
