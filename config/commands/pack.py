"""`musterbook pack`: turns a spreadsheet into a content pack, without a database."""

import argparse
import json
import sys
from pathlib import Path

from config.commands.check import escaped

HELP = "read content entries from CSV, XLSX or JSON, and print them as a JSON pack"

ANY_KIND = "any"
SOUND, FAULTY, NOT_READ = 0, 1, 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="the game's id, as in a character file")
    parser.add_argument("kind", metavar="KIND", help=f"such as gear, or {ANY_KIND} if the file names each entry's kind")
    parser.add_argument("file", metavar="FILE", type=Path, help="a table with the columns name, cost, text and so on")
    parser.epilog = "Exit status: 0 if the pack was printed, 1 if it has faults, 2 if there is no such game or file."


def run(args: argparse.Namespace) -> int:
    from rulesets.core.generator import UnknownChoiceError, find_game
    from rulesets.core.packs import PACK_BYTES, pack_json, read_pack

    try:
        game = find_game(args.game)
        with args.file.open("rb") as file:
            data = file.read(PACK_BYTES + 1)
    except UnknownChoiceError as error:
        _tell(f"musterbook pack: {error}")
        return NOT_READ
    except OSError as error:
        _tell(f"musterbook pack: {args.file} cannot be opened: {error.strerror}.")
        return NOT_READ

    reading = read_pack(game, None if args.kind == ANY_KIND else args.kind, data)
    for note in reading.notes:
        _tell(f"note: {note}")
    for fault in reading.faults:
        _tell(f"error: {fault}")
    if unlisted := reading.fault_count - len(reading.faults):
        _tell(f"error: And {unlisted:,} more.")
    if not reading.ok:
        return FAULTY
    # As bytes, since a pack is UTF-8 whatever the terminal's encoding.
    sys.stdout.buffer.write(json.dumps(pack_json(game, reading.entries), ensure_ascii=False, indent=2).encode() + b"\n")
    return SOUND


def _tell(line: str) -> None:
    print(escaped(line), file=sys.stderr)
