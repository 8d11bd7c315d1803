import argparse
from pathlib import Path

HELP = "go back to a backup, keeping what it replaces"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a file that `musterbook backup` wrote")


def run(args: argparse.Namespace) -> int:
    from config.boot import start_django

    start_django()
    from config.storage.errors import explained
    from config.storage.restoring import restore

    with explained(f"Cannot restore {args.file}"):
        kept = restore(args.file)
    print(f"Restored {args.file}.")
    if kept:
        print(f"What it replaced is in {kept}")
    return 0
