import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from rulesets.core.packs import PACK_BYTES
from tests.characters.content.support import MESH, ContentCampaign, send
from tests.characters.support import Controls, text_of


def test_a_preview_sorts_the_rows_and_importing_again_updates(group):
    group.load("name,cost\nFlare,1\nRope,2")
    page = group.preview("Name;Price;Weight\nFlare;0,5;1\nRope;2;1\nCafé;3;1".encode("utf-16"))
    for words in ("1 new 1 updated 1 unchanged", "Flare Cost 1 oz to 0.5 oz", 'Left out the column "Weight"'):
        assert words in text_of(page)
    assert group.entries("gear")["flare"].cost == 1
    assert "Imported 2 entries" in text_of(send(group.gm, page, "confirm"))
    assert {entry.name: entry.cost for entry in group.entries("gear").values()} == {"Flare": 0.5, "Rope": 2, "Café": 3}
    assert "No import is waiting" in text_of(send(group.gm, page, "confirm"))


def test_one_fault_imports_nothing_and_keeps_the_rows(group):
    page = group.preview("name,cost\nFlare,1\nRope,lots")
    assert (page.status_code, group.entries("gear")) == (400, {})
    assert "Row 3, cost:" in text_of(page)
    assert "Rope,lots</textarea>" in page.text


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (b"x" * (PACK_BYTES + 1), "larger than 25 MB"),
        ("name\n" + "\n".join(f"Item {n}" for n in range(5001)), "at most 5,000 entries"),
        (b"PK\x03\x04junk", "XLSX"),
        (b"", "empty"),
        (" ", "Paste some rows"),
        ('{"game": "ail", "content": []}', "This pack is for AI:L"),
    ],
    ids=range(6),
)
def test_a_refusal_names_its_cause(group, given, cause):
    page = group.preview(given)
    assert (page.status_code, cause in text_of(page)) == (400, True)


def test_only_what_was_previewed_is_imported(group):
    group.load(MESH)
    page = group.preview("name,cost\nMesh,9")
    group.edit("gear", "mesh", cost=5)
    again = send(group.gm, page, "confirm")
    assert (again.status_code, "5 oz to 9 oz" in text_of(again)) == (409, True)


def test_two_previews_in_two_tabs_each_import_their_own_rows(group):
    first = group.preview("name\nFlare")
    second = group.preview("name\nRope")
    send(group.gm, first, "confirm")
    assert set(group.entries("gear")) == {"flare"}
    send(group.gm, second, "confirm")
    assert set(group.entries("gear")) == {"flare", "rope"}


def test_after_a_fault_the_file_need_not_be_chosen_again(group):
    refused = group.preview(b"name\nFlare", kind="")
    assert refused.status_code == 400
    send(group.gm, send(group.gm, refused, "pasted", {"kind": "gear"}), "confirm")
    assert set(group.entries("gear")) == {"flare"}


def test_a_newly_chosen_file_takes_the_place_of_the_kept_one(group):
    refused = group.preview(b"name,cost\nFlare,lots")
    preview = send(group.gm, refused, "pasted", {"file": SimpleUploadedFile("pack", b"name\nRope")})
    send(group.gm, preview, "confirm")
    assert set(group.entries("gear")) == {"rope"}


@pytest.mark.parametrize("given", ["name\nFlare", b"name\nFlare"])
def test_going_back_from_the_preview_keeps_the_rows_or_the_file(group, given):
    back = next(link for link in Controls(group.preview(given)).links if "/import/?pack=" in link)
    assert "1 new" in text_of(send(group.gm, group.gm.get(back), "pasted"))


def test_an_import_keeps_what_another_gm_added_since_the_preview(group):
    page = group.preview(MESH)
    group.edit("gear", "", name="Rope")
    send(group.gm, page, "confirm")
    assert set(group.entries("gear")) == {"mesh", "rope"}


@pytest.mark.parametrize(
    "address", [("export_pack",), ("export_table", "gear", "csv"), ("export_table", "gear", "xlsx")]
)
def test_an_export_imports_into_another_campaign(group, user, other_user, address):
    group.load(f"{MESH}\n=Болт,3,")
    other = ContentCampaign("cradle", other_user, user)
    other.load(group.gm.get(group.url(*address)).content)
    assert other.entries("gear") == group.entries("gear")
    assert len(other.entries("gear")) == 2


def test_a_template_can_be_filled_in(group):
    blank = group.gm.get(group.url("content_template", "gear", "csv"))
    assert blank["Content-Disposition"] == 'attachment; filename="The-Cradle-gear-template.csv"'
    group.load(blank.content + b"Flare,2")
    assert group.entries("gear")["flare"].cost == 2


@pytest.mark.slow
def test_a_full_table_is_paged_searched_and_takes_no_more(group):
    group.load("name\n" + "\n".join(f"Item {n:04}" for n in range(5000)))
    last = text_of(group.player.get(group.url("content"), {"source": "campaign", "page": 125}))
    assert ("Page 125 of 125" in last, "Item 4999" in last, "Item 0000" in last) == (True, True, False)
    assert "1 entry Item 0777 Campaign" in text_of(group.player.get(group.url("content"), {"q": "0777 ITEM"}))
    assert "at most 5,000 entries" in text_of(group.edit("gear", "", name="One more"))


def test_a_list_whose_kind_cannot_be_told_is_imported_by_one_more_press(group):
    asked = group.preview(b"name,text\nFlare,Red.", kind="")
    assert "What kind of entry are these?" in asked.text
    send(group.gm, send(group.gm, asked, "pasted", {"as_kind": "gear"}), "confirm")
    assert set(group.entries("gear")) == {"flare"}
