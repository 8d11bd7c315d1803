"""The commands that work on files, and so need no database and no data folder."""

import json
import os
import re
import sys
from pathlib import Path
from random import Random
from typing import Annotated, Any, Literal, NoReturn

from typer import Argument, Exit, Option, Typer, echo

GOOD = 0
FAULTY = 1
UNREADABLE = 2
VERDICTS = {GOOD: "legal", FAULTY: "not legal", UNREADABLE: "unreadable"}
MOST_RANDOM_CHARACTERS = 10_000
# These could move the cursor, break the line or turn its direction. The last range is a file name's stray bytes.
UNSAFE_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

GameId = Annotated[str, Argument(metavar="GAME", description="The game's id, as in a character file.")]

app = Typer()


@app.command(epilog="Exit status: 0 if all are legal, 1 if some are not, 2 if some could not be read.")
def check(
    files: list[str],
    as_json: Annotated[bool, Option("--json", description="Print one JSON object a file, with its values.")] = False,
) -> None:
    """Check character files against their game's rules."""
    raise Exit(max(_check_file(name, as_json) for name in files))


def _check_file(name: str, as_json: bool) -> int:
    """Print the verdict on one file, and return its exit status."""
    from rulesets.core.evaluation import evaluate
    from rulesets.core.file import UnreadableError, read_path

    lines = []
    try:
        evaluation = evaluate(read_path(Path(name)))
    except UnreadableError as error:
        status = UNREADABLE
        problem = {"at": "file", "severity": "error", "message": str(error)}
        report: dict[str, Any] = {"legal": False, "values": {}, "problems": [problem]}
    else:
        status = GOOD if evaluation.legal else FAULTY
        report = evaluation.as_json()
        if not as_json:
            sheet = evaluation.sheet
            lines.append(" · ".join(filter(None, (sheet.name, evaluation.game.name, sheet.tagline))))
            lines.append(", ".join(f"{line.short or line.name} {line.shown}" for line in sheet.key_numbers))

    if as_json:
        echo(json.dumps({"file": name, **report}))
    else:
        lines += [f"{each['severity']} at {each['at']}: {each['message']}" for each in report["problems"]]
        print_safely(f"{name}: {VERDICTS[status]}")
        for line in filter(None, lines):
            print_safely(f"  {line}")
    return status


@app.command()
def sheet(
    file: Annotated[Path, Argument(description="A character file.")],
    output: Annotated[Path, Option("-o", "--output", metavar="OUT.pdf", description="Where to write the PDF.")],
    paper: Annotated[Literal["a4", "letter"], Option(case_sensitive=False)] = "a4",
    fillable: Annotated[bool, Option("--fillable", description="Make pools, money and notes form fields.")] = False,
    ink_saving: Annotated[bool, Option("--ink-saving", description="Leave out filled areas and ornament.")] = False,
    no_story: Annotated[bool, Option("--no-story", description="Leave out the appearance and the story.")] = False,
    secrets: Annotated[bool, Option("--secrets", description="Include the private notes.")] = False,
    working: Annotated[bool, Option("--working", description="Add an appendix with each number's sum.")] = False,
) -> None:
    """Print a character file as a PDF."""
    from characters.sheets import pango
    from characters.sheets.paper import Paper, Printed, render
    from rulesets.core.evaluation import evaluate
    from rulesets.core.file import UnreadableError, read_path

    try:
        evaluation = evaluate(read_path(file))
    except UnreadableError as error:
        _refuse(f"{file}: {error}")
    if fault := pango.find_fault():
        other_way = "Or import the file on the site, which prints without Pango."
        _refuse(*pango.explain_fault(fault).splitlines(), other_way)
    options = Paper(
        size=paper, ink_saving=ink_saving, fillable=fillable, story=not no_story, secrets=secrets, working=working
    )
    pdf = render([Printed(evaluation)], options)
    try:
        if output.exists() and output.samefile(file):
            _refuse(f"{output} is the character file itself. Choose another name for the PDF.")
        output.write_bytes(pdf.data)
    except OSError as error:
        _refuse(f"{output} cannot be written: {error.strerror}.")

    if not evaluation.legal:
        _warn(f"{file} is not legal, so the sheet is marked as a draft. `musterbook check` says why.")
    if pdf.undrawable:
        codes = " ".join(f"U+{ord(character):04X}" for character in pdf.undrawable[:8])
        more = " and more" if pdf.undrawable[8:] else ""
        _warn(f"No font here has {codes}{more}, so the sheet shows boxes. Install a font that does, such as Noto.")


@app.command()
def random(
    game_id: GameId,
    count: Annotated[int, Option(min=1, max=MOST_RANDOM_CHARACTERS, description="How many to print.")] = 1,
    seed: Annotated[str | None, Option(description="Any text. The same seed gives the same characters.")] = None,
    archetype: Annotated[str | None, Option(description="An archetype, such as medic.  [default: any]")] = None,
    tier: Annotated[str | None, Option(description="A tier, such as mook, in a game that has tiers.")] = None,
    level: Annotated[int | None, Option(description="A level, in a game that has levels.  [default: 1]")] = None,
) -> None:
    """Print random legal characters, one file a line."""
    from rulesets.core.generator import UnknownChoiceError, find_game, generate, tier_answers

    chance = Random(None if seed is None else os.fsencode(seed))
    try:
        game = find_game(game_id)
        answers = None if tier is None else tier_answers(game, tier)
        for _ in range(count):
            echo(json.dumps(generate(game.id, chance, archetype=archetype, answers=answers, level=level).as_json()))
    except UnknownChoiceError as error:
        _refuse(f"musterbook random: {error}")


@app.command(epilog="Exit status: 0 if the pack was printed, 1 if it has faults, 2 if there is no such game or file.")
def pack(
    game_id: GameId,
    kind: Annotated[str, Argument(description="A kind, such as gear, or `any` if the file names each entry's kind.")],
    file: Annotated[Path, Argument(description="A table with the columns name, cost, text and so on.")],
) -> None:
    """Turn a spreadsheet into a content pack. The pack is printed as JSON."""
    from rulesets.core.generator import UnknownChoiceError, find_game
    from rulesets.core.packs import PACK_BYTES, pack_to_json, read_pack

    try:
        game = find_game(game_id)
        with file.open("rb") as opened:
            data = opened.read(PACK_BYTES + 1)
    except UnknownChoiceError as error:
        _refuse(f"musterbook pack: {error}")
    except OSError as error:
        _refuse(f"musterbook pack: {file} cannot be opened: {error.strerror}.")

    reading = read_pack(game, None if kind == "any" else kind, data, file_name=file.name)
    _warn(*(f"note: {note}" for note in reading.notes))
    _warn(*(f"error: {fault}" for fault in reading.faults))
    if unlisted := reading.fault_count - len(reading.faults):
        _warn(f"error: And {unlisted:,} more.")
    if not reading.ok:
        raise Exit(FAULTY)
    # It is printed as bytes, because a pack is UTF-8 whatever the terminal's encoding is.
    echo(json.dumps(pack_to_json(game, reading.entries), ensure_ascii=False, indent=2).encode())


def print_safely(line: str, *, err: bool = False) -> None:
    """Print a line that holds users' text, with escapes for what the terminal would obey or could not show."""
    line = UNSAFE_CHARACTERS.sub(lambda found: ascii(found[0])[1:-1], line)
    echo(line.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding), err=err)


def _warn(*lines: str) -> None:
    for line in lines:
        print_safely(line, err=True)


def _refuse(*lines: str) -> NoReturn:
    _warn(*lines)
    raise Exit(UNREADABLE)
