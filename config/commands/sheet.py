import argparse
import sys
from pathlib import Path

HELP = "print a character file as a PDF"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a character file")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.pdf", help="where to write the PDF")
    parser.add_argument("--paper", choices=("a4", "letter"), default="a4", type=str.lower, help="default: a4")
    parser.add_argument("--fillable", action="store_true", help="make pools, money and notes form fields")
    parser.add_argument("--ink-saving", action="store_true", help="leave out filled areas and ornament")
    parser.add_argument("--no-story", action="store_true", help="leave out the appearance and the story")
    parser.add_argument("--secrets", action="store_true", help="include the private notes")
    parser.add_argument("--working", action="store_true", help="add an appendix with the sum behind each number")


def run(args: argparse.Namespace) -> int:
    from characters.sheets import pango
    from characters.sheets.paper import Paper, Printed, render
    from rulesets.core.evaluation import evaluate
    from rulesets.core.file import UnreadableError, read_path

    try:
        evaluation = evaluate(read_path(args.file))
    except UnreadableError as error:
        return _refuse(f"{args.file}: {error}")
    if advice := pango.missing():
        return _refuse(advice)
    paper = Paper(
        size=args.paper,
        ink_saving=args.ink_saving,
        fillable=args.fillable,
        story=not args.no_story,
        secrets=args.secrets,
        working=args.working,
    )
    pdf = render([Printed(evaluation)], paper)
    try:
        if args.output.exists() and args.output.samefile(args.file):
            return _refuse(f"{args.output} is the character file itself. Choose another name for the PDF.")
        args.output.write_bytes(pdf.data)
    except OSError as error:
        return _refuse(f"{args.output} cannot be written: {error.strerror}.")

    if not evaluation.legal:
        _say(f"{args.file} is not legal, so the sheet is marked as a draft. `musterbook check` says why.")
    if pdf.undrawable:
        codes = " ".join(f"U+{ord(character):04X}" for character in pdf.undrawable[:8])
        more = " and more" if pdf.undrawable[8:] else ""
        _say(f"No font here has {codes}{more}, so the sheet shows boxes. Install a font that does, such as Noto.")
    return 0


def _say(message: str) -> None:
    print(message, file=sys.stderr)


def _refuse(message: str) -> int:
    _say(message)
    return 2
