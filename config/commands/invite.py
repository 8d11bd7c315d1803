import argparse

HELP = "print a link that lets one person sign up"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cancel", action="store_true", help="cancel every unused link instead")


def run(args: argparse.Namespace) -> int:
    from config.boot import start_with_database

    start_with_database()
    from characters.accounts import sign_up_links
    from config.console import print_link

    if args.cancel:
        print(f"Unused links cancelled: {sign_up_links.cancel_links()}")
    else:
        print_link(
            f"This link lets one person sign up, within {sign_up_links.LINK_DAYS} days:", sign_up_links.new_link()
        )
    return 0
