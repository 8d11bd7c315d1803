"""Content packs: a table's own entries, read from and written to spreadsheets and JSON."""

from rulesets.core.packs.columns import Column, columns
from rulesets.core.packs.delimited import write_csv
from rulesets.core.packs.reader import read_pack, read_pasted
from rulesets.core.packs.reading import PACK_BYTES, Fault, Reading
from rulesets.core.packs.writers import TableFormat, pack_json, pack_table, template

__all__ = [
    "PACK_BYTES",
    "Column",
    "Fault",
    "Reading",
    "TableFormat",
    "columns",
    "pack_json",
    "pack_table",
    "read_pack",
    "read_pasted",
    "template",
    "write_csv",
]
