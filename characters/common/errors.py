"""The errors that a user is told of."""

from django.forms import BaseForm


class Refused(Exception):
    """Nothing was written. The message tells the user why."""


class Stale(Refused):
    """Somebody else wrote since this writer read."""


def describe_first_error(form: BaseForm) -> str:
    """For a form that is answered with a message instead of being shown again."""
    name, messages = next(iter(form.errors.items()))
    return f"{form[name].label}: {messages[0]}" if name in form.fields else str(messages[0])
