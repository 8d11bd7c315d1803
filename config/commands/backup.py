import argparse
from pathlib import Path

HELP = "save everything to one file, even while serving"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a new file, or a folder (default: the data folder's backups)",
    )


def run(args: argparse.Namespace) -> int:
    from config.boot import start_django

    start_django()
    from config.storage import files
    from config.storage.backups import back_up
    from config.storage.errors import Unusable, explained
    from config.storage.upgrading import whereabouts

    with explained(f"Cannot back up {whereabouts()}"):
        path: Path = args.file or files.backups_folder()
        if path.is_dir():
            path = files.dated(path, "musterbook")
        if path.exists():
            raise Unusable(f"{path} already exists")
        if not path.parent.is_dir():
            raise Unusable(f"there is no folder {path.parent}")
        back_up(path)
    print(path)
    return 0
