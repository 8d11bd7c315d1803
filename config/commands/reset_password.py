import argparse

HELP = "print a link that sets a new password for an account"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")


def run(args: argparse.Namespace) -> int:
    from config.boot import start_with_database

    start_with_database()
    from config.console import account_named, print_reset_link

    user = account_named(args.name)
    if not user.is_active:
        raise SystemExit(f"{user} is deactivated. An administrator can reactivate the account in the browser.")
    print_reset_link(user)
    return 0
