import argparse

HELP = "copy the data folder's database into the empty PostgreSQL database that DATABASE_URL names"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none: an address on the command line would show its password to other users."""


def run(args: argparse.Namespace) -> int:
    from config.boot import start_django

    start_django()
    from config.storage.errors import explained
    from config.storage.restoring import move_to_postgresql
    from config.storage.upgrading import whereabouts

    with explained("Nothing was moved"):
        count = move_to_postgresql()
    print(f"Copied {count:,} rows to {whereabouts()}. Keep DATABASE_URL set from now on.")
    print("The SQLite file is still in the data folder, and is no longer used.")
    return 0
