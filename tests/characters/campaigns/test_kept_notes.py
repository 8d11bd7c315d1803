import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.utils import timezone

from characters.models import Campaign, Character, KeptNotes, Seat
from characters.transfer.archive_export import export_campaign
from tests.characters.support import fresh, text_of, url


@pytest.fixture
def table(make_campaign):
    table = make_campaign("cradle")
    table.pirate = table.seat(table.ann)
    Seat.objects.update(gm_notes="A <b>traitor")
    return table


def erase(table):
    Character.objects.update(deleted_at=timezone.now())
    table.ann.post(url("erase", table.pirate))


@pytest.mark.parametrize(
    "going",
    [lambda table: table.ann.post(table.url("leave")), erase, lambda table: table.ann.user.delete()],
    ids=["leaving", "erasing", "losing the account"],
)
def test_the_gms_notes_outlive_the_character_and_stay_the_gms(table, going):
    going(table)
    assert not Seat.objects.exists()
    page = table.gm.get(table.url("people")).text
    assert "<summary>Ilse Kade</summary>" in page
    assert "A &lt;b&gt;traitor" in page
    assert "traitor" not in table.bo.get(table.url("people")).text


def test_they_return_with_the_character(table):
    table.ann.post(url("standing", table.pirate), {"standing": "gone"})
    table.ann.post(table.url("bring", table.pirate.pk))
    assert (fresh(table.pirate).seat.gm_notes, KeptNotes.objects.count()) == ("A <b>traitor", 0)


def test_only_their_own_campaigns_gm_deletes_them(table, make_campaign):
    erase(table)
    asked, other = {"notes": KeptNotes.objects.get().pk}, make_campaign("cradle")
    other.gm.post(other.url("delete_notes"), asked)
    table.gm.post(table.url("delete_notes"), {"notes": "x"})
    assert KeptNotes.objects.exists()
    table.gm.post(table.url("delete_notes"), asked)
    assert not KeptNotes.objects.exists()


def test_they_go_with_the_campaign(table):
    table.gm.post(table.url("delete_campaign"), {"name": table.campaign.name})
    assert (Campaign.objects.count(), KeptNotes.objects.count()) == (0, 0)


def test_the_gm_reads_the_notes_on_a_character_in_the_bin(table):
    table.ann.post(url("delete", table.pirate))
    assert "Ilse Kade In the bin A <b>traitor" in text_of(table.gm.get(table.url("people")))


def test_the_notes_on_a_character_in_the_bin_are_exported(table):
    table.ann.post(url("delete", table.pirate))
    archive = ZipFile(BytesIO(b"".join(export_campaign(table.gm.member))))
    [campaign] = json.loads(archive.read("musterbook.json"))["campaigns"]
    assert json.loads(archive.read(campaign["logs"][0]))["kept_notes"] == [
        {"name": "Ilse Kade", "text": "A <b>traitor"}
    ]
