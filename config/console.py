"""What the commands for accounts share."""

from django.conf import settings

from characters.accounts.views.password_reset import LINK_DAYS, reset_link
from characters.models import User


def account_named(name: str) -> User:
    user = User.objects.named(name).first()
    if user is None:
        raise SystemExit(f"There is no account named {name!r}.")
    return user


def print_link(heading: str, path: str) -> None:
    print(f"{heading}\n{settings.PUBLIC_URL or 'http://127.0.0.1:8000'}{path}")
    if not settings.PUBLIC_URL:
        print("If the server is at another address, change the start of the link, or set MUSTERBOOK_URL.")


def print_reset_link(user: User) -> None:
    print_link(f"This link sets a password for {user}, once, within {LINK_DAYS} days:", reset_link(user))
