"""The errors that a user is told of."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm


class Refused(Exception):
    """A request that was turned down. Nothing was written, and the message tells the user why."""

    status = 400
    headers: dict[str, str] = {}


class Stale(Refused):
    """Somebody else wrote after this writer read."""

    status = 409


class TooMany(Refused):
    """One of the settings' `RATES` is used up."""

    status = 429

    def __init__(self, seconds: int) -> None:
        wait = f"up to {seconds // 60} minutes" if seconds > 60 else "a minute"
        super().__init__(f"That is too many at once. Wait {wait}, and try again.")
        self.headers = {"Retry-After": str(seconds)}


def describe_first_error(form: BaseForm) -> str:
    name, messages = next(iter(form.errors.items()))
    return f"{form[name].label}: {messages[0]}" if name in form.fields else str(messages[0])


def require_valid(form: BaseForm) -> None:
    if not form.is_valid():
        raise Refused(describe_first_error(form))


@contextmanager
def naming_refusal(subject: object) -> Iterator[None]:
    """Prefix a refusal with its subject's name, for a request that deals with several characters."""
    try:
        yield
    except Refused as refusal:
        raise Refused(f"{subject}: {refusal}") from refusal
