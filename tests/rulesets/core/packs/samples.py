import io
import zipfile
from pathlib import Path

from openpyxl import Workbook

from rulesets.core.entries import Entry
from rulesets.core.game import games
from rulesets.core.packs import read_pack, read_pasted


def read(given, game="cradle", kind="gear", known=()):
    return (read_pasted if isinstance(given, str) else read_pack)(games()[game], kind, given, known)


def entries(*args, **kwargs):
    reading = read(*args, **kwargs)
    assert reading.faults == []
    return reading.entries


def fault(*args, **kwargs):
    """The one fault, as it is printed."""
    reading = read(*args, **kwargs)
    assert (reading.ok, reading.fault_count) == (False, 1), reading.faults
    return str(reading.faults[0])


def cell(field, value, game="cradle", kind="gear"):
    """What one cell is read as."""
    [entry] = entries(f"name\t{field}\nThing\t{value}", game, kind)
    return getattr(entry, field)


def campaign(kind, id, name, **fields):
    return Entry(kind=kind, id=id, name=name, source="campaign", **fields)


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def saved(name):
    """A workbook as LibreOffice saved it."""
    return (Path(__file__).parent / "workbooks" / name).read_bytes()


def altered(data, old, new):
    """An XLSX or ODS file with a change to its first sheet's XML."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as given, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as made:
        for name in given.namelist():
            part = given.read(name)
            if name.endswith(("sheet1.xml", "content.xml")):
                assert old in part
                part = part.replace(old, new)
            made.writestr(name, part)
    return out.getvalue()
