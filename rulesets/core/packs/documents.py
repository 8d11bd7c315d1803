"""From a JSON pack to records."""

import re
from typing import Any

from rulesets.core import limits
from rulesets.core.file import UnreadableError, check_document, parse_json
from rulesets.core.game import Game, games
from rulesets.core.packs.header import FIELDS
from rulesets.core.packs.reading import TOO_MANY, Record, RefusedError, Report
from rulesets.core.words import join_words, quoted

LOOKS_LIKE_JSON = re.compile(r"\s*+(//.*+\s*+)*+(\{|\[\s*+[{\]])")
KEYS = ("format", "game", "content")


def json_records(game: Game[Any], text: str, report: Report) -> list[Record]:
    report.counted_in = "Entry"
    records = []
    for number, item in enumerate(_content(game, text), 1):
        if not isinstance(item, dict):
            report.fault(number, "", "An entry must be an object, in { }.")
            continue
        if unknown := [key for key in item if key not in FIELDS and key != "source"]:
            known = join_words(FIELDS, most=len(FIELDS))
            report.fault(number, "", f"An entry has no {join_words(unknown, 'or', show=quoted)}. Its keys are {known}.")
        # A pack leaves out what is empty, so a missing key clears a field just as an empty cell does.
        records.append(Record(number, {name: item.get(name) for name in FIELDS}))
    return records


def _content(game: Game[Any], text: str) -> list[Any]:
    try:
        document = parse_json(text)
        if isinstance(document, list):
            document = {"content": document}
        content = document.get("content")
        if isinstance(content, list) and len(content) > limits.ENTRIES:
            raise RefusedError(TOO_MANY)
        check_document(document)
    except UnreadableError as error:
        raise RefusedError(str(error)) from error
    if unknown := [key for key in document if key not in KEYS]:
        raise RefusedError(f"A pack has the keys {join_words(KEYS)}, but not {join_words(unknown, 'or', show=quoted)}.")
    if (named := document.get("game", game.id)) != game.id:
        other = games().get(str(named))
        raise RefusedError(f"This pack is for {other.name if other else quoted(named)}, not {game.name}.")
    if not isinstance(content, list):
        raise RefusedError('A pack needs "content": a list of entries, in [ ].')
    return content
