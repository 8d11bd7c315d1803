"""Content packs are a table's own entries, read from and written to spreadsheets and JSON.

`files` turns bytes into rows, `tables` finds the headings among them, and `reader` makes entries of what is below.
"""

from rulesets.core.packs.columns import list_columns
from rulesets.core.packs.reader import read_pack, read_pasted
from rulesets.core.packs.report import CONTENT_BYTES, PACK_BYTES, PackResult
from rulesets.core.packs.writer import TableFormat, pack_to_json, write_csv, write_table, write_template

__all__ = [
    "CONTENT_BYTES",
    "PACK_BYTES",
    "PackResult",
    "TableFormat",
    "list_columns",
    "pack_to_json",
    "read_pack",
    "read_pasted",
    "write_csv",
    "write_table",
    "write_template",
]
