import argparse
import sys

HELP = "fill an empty installation with the ready-made characters, under a new account"
NAME = "demo"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(args: argparse.Namespace) -> int:
    from config.serving.prepare import prepare

    prepare()
    from characters.services.new_characters import fill_empty_installation

    filled = fill_empty_installation(NAME)
    if filled is None:
        print("This installation has accounts already, so nothing was added.", file=sys.stderr)
        return 1
    count, password = filled
    print(f"Added {count} characters. Start `musterbook serve` and sign in with:")
    print(f"  Name: {NAME}\n  Password: {password}")
    return 0
