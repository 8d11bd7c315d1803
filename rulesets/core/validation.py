"""The base of our pydantic models, and their errors in plain words. Pydantic's own messages never reach a user."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

MOST_LISTED_ERRORS = 50_000
"""Pydantic lists all of its errors or none, and each takes a kilobyte."""
EXPLANATIONS = {
    "missing": "is missing",
    "extra_forbidden": "is not a key that Musterbook knows",
    "string_too_short": "is empty",
    "string_too_long": "may have at most {max_length:,} characters",
    "string_pattern_mismatch": "may hold only letters, digits, - and _",
    "too_long": "may hold at most {max_length:,} items",
    "greater_than_equal": "must be at least {ge:,}",
    "less_than_equal": "may be at most {le:,}",
    "decimal_max_places": "may have at most {decimal_places} decimals",
    "int_parsing_size": "has too many digits",
    "literal_error": "must be {expected}",
    "value_error": "is not valid, as {error}",
}
"""What to say of each of pydantic's error types. The fields come from the error's context."""
EXPECTED = {
    "bool": "true or false",
    "bytes": "text in base64",
    "datetime": "a date and time, such as 2030-01-31T18:00:00Z",
    "timezone": "a date and time with its zone, such as 2030-01-31T18:00:00Z",
    "decimal": "a number",
    "finite": "a number",
    "dict": "an object, in { }",
    "model": "an object, in { }",
    "int": "a whole number",
    "list": "a list, in [ ]",
    "string": "text, in quotes",
    "uuid": "a UUID",
}
"""What a value must be, by the first word of every other error type, such as `int_parsing`."""


class FrozenModel(BaseModel):
    """An immutable model that refuses unknown keys, and leaves its defaults out of its JSON."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


def explain_error(error: Mapping[str, Any]) -> str:
    """Return the rest of a sentence whose subject is the faulty value, such as "must be a whole number"."""
    if explanation := EXPLANATIONS.get(error["type"]):
        return explanation.format(**error.get("ctx", {}))
    expected = EXPECTED.get(error["type"].partition("_")[0])
    return f"must be {expected}" if expected else "is not allowed"


def describe_errors(errors: Iterable[Mapping[str, Any]]) -> str:
    """Return a sentence for each of the first three errors."""
    return " ".join(f"{format_path(error['loc'])} {explain_error(error)}." for error in list(errors)[:3])


def describe_failure(error: ValidationError) -> str:
    """Describe a failed validation of a whole file, which may hold any number of faults."""
    if error.error_count() > MOST_LISTED_ERRORS:
        return f"It has {error.error_count():,} unknown keys or faulty values, which are too many to list."
    return describe_errors(error.errors())


def format_path(path: Sequence[str | int]) -> str:
    if path and path[-1] == "[key]":
        return f"A key in {format_path(path[:-2])}"
    return ".".join(str(part)[:40] for part in path) or "The file"
