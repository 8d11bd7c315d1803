import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.models import Campaign, Character, CreationRoll, PlayRecord, Seat, User
from characters.services import portraits
from characters.services.access import Access
from characters.sheets.paper import Paper
from characters.sheets.printing.pdfs import character_pdf
from tests.characters.files import pdf_text, picture
from tests.characters.sheets.paper.reading import Reading
from tests.characters.support import edit, fresh, make, url


def download(table, **choices):
    return table.owner.get(url("pdf", table.character), choices).content


def fillable_text(client, character):
    pdf = client.get(url("pdf", character), {"size": "a4", "fillable": "on"}).content
    return f" {' '.join(pdf_text(pdf).split())} "


def answer(table, answers):
    character = fresh(table.character)
    edit(character, character.document.with_answers(answers))


CHANGES = {
    "an answer": (lambda table: answer(table, {"name": "Renamed"}), "Renamed"),
    "the player's name": (lambda table: User.objects.filter(username="Robin").update(username="Wren"), "Wren"),
    "the campaign's name": (lambda table: Campaign.objects.update(name="Short Light"), "Short Light"),
    "a ruling": (lambda table: Campaign.objects.update(rulings={"core_per": 0}), "Rulings in force"),
    "a waiver": (lambda table: Seat.objects.update(waived=["requirements"]), "Waived by the GM"),
    "what is barred": (lambda table: Campaign.objects.update(barred=["gear:holdout-pistol"]), "NOT YET LEGAL"),
    "approval": (lambda table: Seat.objects.update(review="returned"), "Returned"),
    "the share link": (lambda table: Character.objects.filter(share_token="token").update(share_token="new"), "/new/"),
    "the dice": (lambda table: CreationRoll.objects.update(source="typed"), "Dice: typed in"),
}


def test_a_download_writes_nothing_but_its_count_against_the_rate(table, settings):
    settings.RATES_APPLY = False
    with CaptureQueriesContext(connection) as queries:
        assert download(table).startswith(b"%PDF")
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


@pytest.mark.slow
@pytest.mark.parametrize("what", CHANGES)
def test_a_change_is_on_the_next_download(table, what):
    change, words = CHANGES[what]
    assert words not in pdf_text(download(table))
    change(table)
    assert words in pdf_text(download(table))


def test_the_portrait_is_printed(table):
    without = Reading(download(table)).images
    portraits.save_portrait(table.character, picture((40, 20)).read())
    assert Reading(download(table)).images == without + 1


@pytest.mark.slow
def test_a_fillable_sheet_follows_play_for_the_owner_and_gms_only(table):
    def typed(client):
        """Poppler reads a field's value where the field stands."""
        pdf = client.get(url("pdf", table.character), {"size": "a4", "fillable": "on"}).content
        return pdf_text(pdf).split()

    full = typed(table.owner)
    assert "17" not in full
    PlayRecord.objects.create(character=table.character, state={"spent": {"hp": 9}}, notes="Owes Vex")
    assert {"17", "Vex"} <= set(typed(table.owner)) & set(typed(table.gm))
    assert not {"17", "Vex"} & set(typed(table.fellow))


@pytest.mark.slow
def test_a_fillable_sheet_has_the_players_own_pools(table):
    state = {"pools": {"own:9.9 mm": {"name": "9.9 mm", "size": 48}}, "spent": {"own:9.9 mm": 11}}
    PlayRecord.objects.create(character=table.character, state=state)
    mine, theirs = (fillable_text(client, table.character) for client in (table.owner, table.fellow))
    for words in ("9.9 mm (48)", " 37 "):
        assert (words, words in mine, words in theirs) == (words, True, False)


@pytest.mark.slow
def test_every_readers_sheet_has_todays_money_and_gear(table):
    items = {
        "own:harpoon": {"name": "Harpoon", "detail": "3d6", "count": 2},
        "holdout-pistol": {"name": "Holdout Pistol", "count": -1},
    }
    Character.objects.filter(pk=table.character.pk).update(belongings={"money": "100", "items": items})
    for text in (fillable_text(client, table.character) for client in (table.owner, table.fellow)):
        assert ("120.2" in text, "Harpoon × 2 3d6" in text, "Holdout" in text) == (True, True, False)


@pytest.mark.slow
def test_a_fillable_sheet_has_stat_damage_and_money_that_came_only_in_play(player, user):
    soldier = make(user, "ad-astra", finish=True)
    assert "FROM PLAY" not in fillable_text(player, soldier)
    PlayRecord.objects.create(character=soldier, state={"spent": {"dex": 3}})
    Character.objects.filter(pk=soldier.pk).update(belongings={"money": "425"})
    text = fillable_text(player, soldier)
    assert all(words in text for words in ("FROM PLAY", "Dexterity -2 damaged, from +1", "Credits", " 425 "))


def test_the_function_itself_withholds_secrets(table, rf):
    request = rf.get("/")
    request.user = fellow = User.objects.get(username="fellow")
    for role, told in (("gm", True), ("player", False)):
        pdf = character_pdf(request, Access(table.character, fellow, role), Paper(secrets=True))
        assert ("Informer" in pdf_text(pdf.data)) is told


def test_every_download_counts_against_the_rate(table, settings):
    settings.RATES = settings.RATES | {"pdf": (2, 60)}
    assert [table.owner.get(url("pdf", table.character)).status_code for _ in range(3)] == [200, 200, 429]
