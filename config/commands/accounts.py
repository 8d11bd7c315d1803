"""The commands that make accounts, fill them, and make the links that let people in."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Abort, Option, Typer, confirm

from config.commands.files import print_safely
from config.startup import start_with_database

if TYPE_CHECKING:
    from characters.models import User

DEMO_ACCOUNT = "demo"

app = Typer()


@app.command()
def admin(
    name: str,
    remove: Annotated[bool, Option("--remove", description="Make it an ordinary account again.")] = False,
    yes: Annotated[bool, Option("--yes", description="Promote an existing account without asking.")] = False,
) -> None:
    """Make an account an administrator. The account is created if there is none."""
    start_with_database()
    from django.core.exceptions import ValidationError

    from characters.models import User

    if remove or User.objects.named(name).exists():
        user = _find_account(name)
        if not (remove or yes or (user.is_superuser and user.is_active)):
            _confirm_promotion(user)
        user.is_superuser = not remove
        user.is_active |= user.is_superuser
        user.save(update_fields=["is_superuser", "is_active"])
        role = "an administrator" if user.is_superuser else "an ordinary account"
        print(f"{user}, who signed up on {user.date_joined:%Y-%m-%d}, is now {role}.")
        return
    try:
        user = User.objects.create_user(User.objects.clean_name(name), is_superuser=True)
    except ValidationError as error:
        raise SystemExit(error.messages[0]) from None
    print(f"Made a new account, {user}, as an administrator.")
    _print_reset_link(user)


@app.command()
def invite(cancel: Annotated[bool, Option("--cancel", description="Cancel all unused links instead.")] = False) -> None:
    """Print a link that lets one person sign up."""
    start_with_database()
    from characters.accounts.sign_up_links import LINK_DAYS, cancel_links, create_link

    if cancel:
        print(f"Unused links cancelled: {cancel_links()}")
    else:
        _print_link(f"This link lets one person sign up, within {LINK_DAYS} days:", create_link())


@app.command()
def reset_password(name: str) -> None:
    """Print a link that sets an account's password."""
    start_with_database()
    user = _find_account(name)
    if not user.is_active:
        raise SystemExit(f"{user} is deactivated. An administrator can reactivate the account in the browser.")
    _print_reset_link(user)


@app.command()
def demo() -> None:
    """Fill an empty installation with characters. They are the ready-made ones, under a new account."""
    start_with_database()
    from characters.services.new_characters import fill_empty_installation

    filled = fill_empty_installation(DEMO_ACCOUNT)
    if filled is None:
        raise SystemExit("This installation has accounts already, so nothing was added.")
    count, password = filled
    print(f"Added {count} characters. Start `musterbook serve` and sign in with:")
    print(f"  Name: {DEMO_ACCOUNT}\n  Password: {password}")


def _confirm_promotion(user: "User") -> None:
    """Stop unless the host knows the account, as a stranger may have signed up under the host's name."""
    print(f"There is already an account named {user}{'' if user.is_active else ', which is deactivated'}.")
    print(f"  Signed up: {user.date_joined:%Y-%m-%d %H:%M} UTC")
    print(f"  Last signed in: {f'{user.last_login:%Y-%m-%d %H:%M} UTC' if user.last_login else 'never'}")
    print(f"  Characters: {user.characters.count()}")
    print("Whoever made it knows its password, and an administrator can get into every ordinary account.")
    with suppress(Abort):
        if confirm(f"Make {user} an administrator?"):
            return
    raise SystemExit("Nothing was changed. If the account is not yours, choose another name. --yes skips the question.")


@app.command("import")
def import_archive(name: str, file: Path) -> None:
    """Import an archive of any size, or a character file, into an account."""
    start_with_database()
    from django.db import transaction

    from characters.services.staging import stage_import
    from characters.transfer.archive_import import stage_upload
    from rulesets.core.file import UnreadableError

    user = _find_account(name)
    try:
        with file.open("rb") as opened, stage_import(user) as staging:
            imported = stage_upload(opened, file.stat().st_size, staging, unlimited=True)
            with transaction.atomic():
                staging.hand_over()
    except OSError as error:
        raise SystemExit(f"{file} cannot be opened: {error.strerror}.") from None
    except UnreadableError as error:
        raise SystemExit(f"Nothing was imported. {error}") from None
    print_safely(imported.describe())


def _find_account(name: str) -> "User":
    from characters.models import User

    user = User.objects.named(name).first()
    if user is None:
        raise SystemExit(f"There is no account named {name!r}.")
    return user


def _print_reset_link(user: "User") -> None:
    from characters.accounts.adapter import RESET_LINK_DAYS, build_reset_path

    _print_link(f"This link sets a password for {user}, once, within {RESET_LINK_DAYS} days:", build_reset_path(user))


def _print_link(heading: str, path: str) -> None:
    from characters.common.http import is_loopback_url
    from config.server.address import find_address

    address = find_address()
    print(f"{heading}\n{address or 'http://127.0.0.1:8000'}{path}")
    if not address:
        print("Start `musterbook serve` first. If you give it another port, change the link to match.")
    elif is_loopback_url(address):
        print("It works only on this computer. For other people, serve with --lan or set MUSTERBOOK_URL.")
