"""Counts the keys and values of a JSON text without building them, which could take forty times its size."""

from codecs import BOM_UTF8

import msgspec

from rulesets.core import limits


class _HistoryEntry(msgspec.Struct):
    revision: msgspec.Raw
    file: msgspec.Raw = msgspec.Raw()


class _Record(msgspec.Struct):
    history: list[_HistoryEntry]


class _Export(msgspec.Struct):
    record: _Record


def count_items(data: bytes) -> int:
    """Return at least the number of keys and values. One of these marks stands before each but the first."""
    return 1 + sum(data.count(mark) for mark in b"[{:,")


def count_export_items(data: bytes) -> int:
    """Count an export's items. The files of its history are parsed one at a time, so only the largest counts."""
    total = count_items(data)
    if total <= limits.JSON_ITEMS:
        return total
    try:
        export = msgspec.json.decode(data.removeprefix(BOM_UTF8), type=_Export)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return total
    files = (bytes(entry.file) for entry in export.record.history)
    counts = [count_items(file) for file in files if file.startswith(b"{")]
    return total - sum(counts) + max(counts, default=0)
