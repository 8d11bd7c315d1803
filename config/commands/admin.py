import argparse

HELP = "make an account an administrator, creating it if need be"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("--remove", action="store_true", help="make it an ordinary account again")


def run(args: argparse.Namespace) -> int:
    from config.boot import start_with_database

    start_with_database()
    from django.core.exceptions import ValidationError

    from characters.models import User
    from config.console import account_named, print_reset_link

    if args.remove or User.objects.named(args.name).exists():
        user = account_named(args.name)
        user.is_superuser = not args.remove
        user.is_active |= user.is_superuser
        user.save()
        role = "an administrator" if user.is_superuser else "an ordinary account"
        print(f"{user}, who signed up on {user.date_joined:%Y-%m-%d}, is now {role}.")
        return 0
    try:
        user = User.objects.create_user(User.objects.clean_name(args.name), is_superuser=True)
    except ValidationError as error:
        raise SystemExit(error.messages[0]) from None
    print(f"Made a new account, {user}, as an administrator.")
    print_reset_link(user)
    return 0
