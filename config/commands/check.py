"""`musterbook check`: judges character files, without a database."""

import argparse
import io
import json
import re
import sys
from pathlib import Path
from typing import Any

HELP = "check character files against their game's rules"

LEGAL, NOT_LEGAL, UNREADABLE = 0, 1, 2
VERDICTS = {LEGAL: "legal", NOT_LEGAL: "not legal", UNREADABLE: "unreadable"}
# Whatever could move the cursor, break the line or turn its direction; and the stray bytes of a file name.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a character file")
    parser.add_argument("--json", action="store_true", help="print one JSON object a file, with all of its values")
    parser.epilog = "Exit status: 0 if all are legal, 1 if some are not, 2 if some could not be read."


def run(args: argparse.Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    return max(_check(name, args.json) for name in args.files)


def _check(name: str, as_json: bool) -> int:
    from rulesets.core.evaluation import evaluate
    from rulesets.core.file import UnreadableError, read_path

    report: dict[str, Any]
    summary: list[str] = []
    try:
        evaluation = evaluate(read_path(Path(name)))
    except UnreadableError as error:
        problem = {"at": "file", "severity": "error", "message": str(error)}
        status, report = UNREADABLE, {"legal": False, "values": {}, "problems": [problem]}
    else:
        status, report = LEGAL if evaluation.legal else NOT_LEGAL, evaluation.as_json()
        if not as_json:
            sheet = evaluation.sheet
            summary = [
                " · ".join(filter(None, (sheet.name, evaluation.game.name, sheet.tagline))),
                ", ".join(f"{line.short or line.name} {line.shown}" for line in sheet.key_numbers),
            ]

    if as_json:
        print(json.dumps({"file": name, **report}))
    else:
        problems = [f"{each['severity']} at {each['at']}: {each['message']}" for each in report["problems"]]
        for line in (f"{name}: {VERDICTS[status]}", *(f"  {line}" for line in summary + problems if line)):
            print(escaped(line))
    return status


def escaped(line: str) -> str:
    return UNSAFE.sub(lambda found: ascii(found[0])[1:-1], line)
