"""What calamine would misread, or spend the machine's memory on."""

import pytest

from tests.rulesets.core.packs.samples import altered, entries, fault, read, saved, workbook

XLSX = workbook(Sheet=[["name", "cost"], ["Rope", 2]])
ODS = saved("gear.ods")
END = b'<table:table-row table:style-name="ro1" table:number-rows-repeated="1048572">'
"""The empty rows below the table."""


def with_cell(row, column, content="<v>1</v>"):
    cell = f'<row r="{row}"><c r="{column}{row}">{content}</c></row></sheetData>'
    return altered(XLSX, b"</sheetData>", cell.encode())


def with_ods_rows(text, rows=1, columns=1, after=""):
    cell = f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type="string">'
    cell += f"<text:p>{text}</text:p></table:table-cell>"
    row = f'<table:table-row table:number-rows-repeated="{rows}">{cell}{after}</table:table-row>'
    return altered(ODS, END, row.encode() + END)


@pytest.mark.parametrize("name", ["broken.xlsx", "broken.xls", "broken.ods"])
def test_dates_times_and_errors_are_faults_where_a_column_is_read(name):
    """Under `detail` stand a date, 6:02, 50:00, =1/0 and =NA(). The last row has a date only under `Bought`."""
    faults = read(saved(name)).faults
    assert [(each.row, each.column) for each in faults] == [(row, "detail") for row in range(2, 7)]
    causes = ["date or time"] * 3 + ['"#DIV/0!"', '"#N/A"']
    assert all(cause in each.message for cause, each in zip(causes, faults, strict=True))


@pytest.mark.parametrize(
    "data",
    [
        altered(XLSX, b"<v>2</v>", b"<f>1+1</f>"),
        altered(XLSX, b"<v>2</v>", b'<f t="shared" si="0"/><v></v>'),
        with_ods_rows("Rope", after='<table:table-cell table:formula="of:=1+1"/>'),
        saved("unsaved-formula.xls"),
    ],
    ids=["xlsx", "xlsx shared", "ods", "xls"],
)
def test_a_formula_without_a_result_is_a_fault(data):
    assert "cost: This formula has no saved result" in fault(data)


@pytest.mark.parametrize(
    "data",
    [
        altered(XLSX, b't="n"><v>2</v>', b't="str"><f>""</f><v></v>'),
        with_ods_rows("Rope", after='<table:table-cell table:formula="of:=A9"><text:p/></table:table-cell>'),
    ],
    ids=["xlsx", "ods"],
)
def test_a_formula_with_an_empty_result_is_an_empty_cell(data):
    assert entries(data)[-1].cost is None


@pytest.mark.parametrize("gap", ["<text:tab/>", "<text:line-break/>", "<text:s/>", "</text:p><text:p>"])
def test_words_stay_apart_in_ods(gap):
    assert entries(with_ods_rows(f"Long{gap}rope"))[-1].name == "Long rope"


def test_a_table_far_from_the_corner_keeps_its_row_numbers():
    data = workbook(Sheet=[*[[]] * 9, [None, None, "name", "cost"], [None, None, "Rope", "lots"]])
    assert fault(data).startswith("Row 11, cost")


@pytest.mark.slow
@pytest.mark.parametrize(
    "data",
    [
        with_cell(1_048_576, "XFD"),
        with_cell(1_048_576, "CA"),
        with_cell(1_048_576, "C"),
        with_ods_rows("x", rows=1_000_000, columns=90),
        with_ods_rows("x" * 100_000, rows=5_000, columns=100),
        with_ods_rows("x" * 7_000, rows=4_000),
    ],
    ids=["last cell", "83 million cells", "3 million cells", "repeats", "50 GB", "28 MB"],
)
def test_a_small_file_that_unpacks_into_a_vast_sheet_is_refused(data):
    assert "once unpacked, or has a cell far from the rest" in fault(data)


def test_an_ods_file_that_repeats_a_cell_over_the_whole_grid_is_refused():
    assert "millions of cells" in fault(with_ods_rows("x", rows=1_000_000, columns=16_000))


def test_a_long_sheet_matters_only_if_it_is_the_one_read():
    log = [[number] for number in range(6000)]
    assert entries(workbook(Log=log, Gear=[["name"], ["Rope"]]))[0].name == "Rope"
    assert "at most 5,000 entries" in fault(workbook(Gear=[["name"], *log]))
