import json
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rulesets.core.packs.samples import altered, campaign, entries, fault, read, saved, workbook

GEAR = [
    campaign("gear", "épée", "Épée", cost=Decimal("12.5"), text="A duellist’s blade, never drawn."),
    campaign("gear", "flare", "Flare", cost=Decimal("0.3")),
]
CSV = 'name,cost,text\nÉpée,12.5,"A duellist’s blade, never drawn."\nFlare,0.3,\n'
SEMICOLONS = "name;cost;text\r\nÉpée;12,5;A duellist’s blade, never drawn.\r\nFlare;0,3;\r\n"
ROWS = [["name", "cost", "text"], ["Épée", 12.5, GEAR[0].text], ["Flare", 0.1 + 0.2]]
PACK = {
    "format": 1,
    "game": "cradle",
    "content": [
        {"kind": "gear", "id": "épée", "name": "Épée", "cost": 12.5, "text": GEAR[0].text, "source": "book"},
        {"name": "Flare", "cost": 0.3},
    ],
}
FORMS = {
    "pasted": SEMICOLONS.replace(";", "\t"),
    "utf-8": CSV.encode(),
    "bom": CSV.encode("utf-8-sig"),
    "utf-16": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "windows": SEMICOLONS.encode("cp1252"),
    "old mac lines": CSV.replace("\n", "\r"),
    "sep line": "sep=;\r\n" + SEMICOLONS,
    "title": "Gear, by price;;\r\nName;;\r\n;;\r\n" + SEMICOLONS,
    "empty rows and columns": "\n;name;;cost;text;\n\n;Épée;;12,5;A duellist’s blade, never drawn.;\n;;;\n;Flare;;0,3",
    "any order": 'TEXT , Price (oz),  Name\n"A duellist’s blade, never drawn.", 12.5 oz, Épée\n,.3,Flare',
    "repeated headings": CSV.replace("Flare", "name,cost,text\nFlare"),
    "total": CSV + "Total,12.8,\n",
    "xlsx": workbook(Sheet=ROWS),
    "xls": saved("gear.xls"),
    "ods": saved("gear.ods"),
    "later sheet": workbook(Cover=[["Name", "Our campaign"], ["GM", "Robin"]], List=[["Prices"], [], *ROWS]),
    "sheet named for the kind": workbook(Skills=[["name", "id", "text", "difficulty"], ["Dance"]], Gear=ROWS),
    "json": json.dumps(PACK).encode(),
    "pasted json": json.dumps(PACK["content"]),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_same_list_is_read_however_it_was_saved(form):
    assert entries(FORMS[form]) == GEAR


@pytest.mark.parametrize(
    ("form", "note"),
    [
        ("windows", "read as cp1252"),
        ("title", 'row 1 ("Gear, by price")'),
        ("total", "Skipped row 4"),
        ("any order", 'Read the column "Price (oz)" as cost'),
        ("later sheet", 'left out "Cover"'),
    ],
)
def test_what_was_guessed_or_skipped_is_noted(form, note):
    assert note in " ".join(read(FORMS[form]).notes)


def test_a_plain_file_has_no_notes():
    assert read(CSV.encode()).notes == []


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (names, encoding)
        for names, encodings in (
            (["Épée", "Fusée qui brûle", "Corde très légère"], "utf-8 utf-8-sig utf-16 cp1252 mac_roman cp850 cp437"),
            (["Rüstung", "Schlüssel für Türen", "Große Säge"], "cp1252 mac_roman cp850 cp437"),
            (["Нож боевой", "Верёвка"], "utf-8 cp1251 cp866"),
            (["Nóż bojowy", "Łańcuch", "Ciężki topór"], "cp1250"),
            (["Miner’s lamp", "Strong rope for climbing"], "cp1252"),
        )
        for encoding in encodings.split()
    ],
)
def test_letters_survive_the_encodings_that_spreadsheets_save_in(names, encoding):
    text = "name;cost\r\n" + "".join(f"{name};2\r\n" for name in names)
    assert [entry.name for entry in entries(text.encode(encoding))] == names


def test_a_lone_column_of_names_keeps_its_commas():
    assert [entry.name for entry in entries("Name\nRope, long\nHook")] == ["Rope, long", "Hook"]


def test_pasted_cells_keep_their_quotation_marks_and_lines():
    [coin] = entries('name\ttext\tdetail\n"Lucky" coin\t"Heads.\r\n""Always"" heads."\t1" wide')
    assert (coin.name, coin.text, coin.detail) == ('"Lucky" coin', 'Heads.\n"Always" heads.', '1" wide')


@pytest.mark.parametrize(
    "given",
    [
        'sep=,\nPrices\n\nName,Cost,Text\nRope,1,"Two\nlines"\n\nHook,lots,\n',
        workbook(Sheet=[["Prices"], [], ["Name", "Cost"], ["Rope", 1], [], ["Hook", "lots"]]),
    ],
    ids=["csv", "xlsx"],
)
def test_a_fault_has_the_row_and_heading_that_the_spreadsheet_shows(given):
    reading = read(given)
    assert [(each.row, each.column) for each in reading.faults] == [(6, "Cost")]
    assert [entry.name for entry in reading.entries] == ["Rope"]


@pytest.mark.parametrize("heading", ["cots", "Txt", "bonusses", "requries", "Grop"])
def test_a_misspelt_heading_is_a_fault(heading):
    assert "a misspelling of" in fault(f"name,{heading}\nRope,1")


def test_other_columns_are_named_if_they_hold_anything():
    reading = read("name,Weight,,Spare\nRope,2,long,")
    assert reading.ok
    assert 'Left out the column "Weight".' in reading.notes[0]
    assert '"long" in row 2' in reading.notes[1]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (b"", "nothing to read"),
        ("name,cost\n", "no entries"),
        ("Rope\t1\nHook\t2", 'No column is headed "name"'),
        ("name,cost,Cost\nRope,1,2", "Row 1, cost: Two columns"),
        ("name,cost\nRope,1,5", 'Row 2: It has more cells than there are headings: "5"'),
        ('name,text\nRope,"Long\nHook,"Sharp"\n', "Row 2: A cell is far too long, or opens with a quotation mark"),
        ("name,cost\nRope,1\nname,difficulty\nDance,average", "Row 3: A second table"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "damaged"),
        (b"\x89PNG\r\n\x1a\n" + bytes(500), "not CSV, XLSX, XLS, ODS or JSON"),
        (f"```csv\n{CSV}```\n", "wrapped in ```"),
        ('name,text\n"Rope" ,Long', "Leave no space after the closing mark"),
        (FORMS["xls"][:2000], "damaged"),
        ("name\nRo\0pe", "control characters"),
        (FORMS["xlsx"][:-40], "damaged"),
        (altered(FORMS["xlsx"], b"</sheetData>", b""), "damaged"),
        (workbook(Sheet=[["name", "detail"], ["Vest", date(2026, 6, 2)]]), "Row 2, detail: The spreadsheet has turned"),
        (workbook(Sheet=[["name", "text"], ["Vest", "#REF!"]]), "Row 2, text: The cell shows the error"),
        (workbook(Sheet=[["name", "cost"], ["Vest", "=1+1"]]), "Row 2, cost: This formula has no saved result"),
        ('{"content": [}', "Not valid JSON at line 1"),
        ('// ours\n{"content": []}', "Not valid JSON at line 1"),
        (json.dumps(PACK | {"game": "ail"}), "This pack is for AI:L"),
        (json.dumps(PACK | {"format": 3}), "newer Musterbook"),
        (json.dumps(PACK | {"choices": {}}), 'but not "choices"'),
        ('[{"name": "Rope"}, {"name": "Hook", "cots": 1}]', 'Entry 2: An entry has no "cots"'),
        ('[{"name": "Rope", "name": "Hook"}]', "stands twice"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_file_that_cannot_be_read_says_why(given, message):
    assert message in fault(given)


def test_a_formula_gives_its_saved_result():
    data = workbook(Sheet=[["name", "cost"], ["Vest", 2]])
    assert entries(altered(data, b"<v>2</v>", b"<f>1+1</f><v>2</v>"))[0].cost == 2


def test_the_size_that_a_sheet_claims_does_not_matter():
    for claim in (b"A1:XFD1048576", b"A1:A1"):
        data = altered(FORMS["xlsx"], b"A1:C3", claim)
        assert (
            entries(altered(data, b"</sheetData>", b'<row r="1048576"><c r="XFD1048576"/></row></sheetData>')) == GEAR
        )


def test_5000_entries_are_read_and_one_more_is_refused():
    most = "name\n" + "".join(f"Gadget {number}\n" for number in range(5000))
    full = entries(most)
    assert len(full) == 5000
    assert "at most 5,000 entries" in fault(most + "Rope")
    assert "more than 5,000 entries" in fault("name\nRope", known=full)


def test_more_than_5_mb_is_refused_packed_or_not():
    assert "larger than 25 MB" in fault(b"name\nRope" + b"\n" * 25_000_000)
    assert "too large once unpacked" in fault(
        altered(FORMS["xlsx"], b"</sheetData>", b" " * 60_000_000 + b"</sheetData>")
    )


def test_a_row_with_more_than_200_filled_cells_is_refused():
    assert fault(workbook(Sheet=[["name"], ["Rope"] * 201])) == "Row 2: It has more than 200 filled cells."


def test_faults_are_capped_and_counted():
    reading = read("name,cost\n" + "".join(f"Gadget {number},lots\n" for number in range(250)))
    assert (len(reading.faults), reading.fault_count, reading.faults[-1].row) == (100, 250, 101)


FIELDS = ["kind", "id", "cost", "text", "group", "attribute", "bonuses", "requires", "choose", "keyterm", "follows"]
SCRAPS = st.lists(st.sampled_from([*'019.,;:+-e" \n\t_é', "senses", "skill", "trait", "1e99", "٣"]), max_size=6).map(
    "".join
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4) | SCRAPS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(SCRAPS, inner, max_size=2),
    max_leaves=3,
)


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(st.dictionaries(st.sampled_from(FIELDS), VALUES, max_size=3), SCRAPS)
def test_whatever_the_cells_hold_there_is_an_entry_or_a_fault(fields, name):
    fields = {"name": f"A{name}"} | fields
    for text in (json.dumps([fields]), "\t".join(fields) + "\n" + "\t".join(map(str, fields.values()))):
        reading = read(text, "ail", "trait")
        assert reading.entries or reading.faults
