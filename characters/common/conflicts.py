"""Detecting a form that was drawn before somebody else's change.

A form posts a version of what its page showed: a character's revision, or the `fingerprint` of anything else.
"""

from enum import Enum, auto

from characters.common.errors import Stale


class Merge(Enum):
    """Who has changed a value since a page showed it."""

    AGREED = auto()
    ONLY_THEIRS = auto()
    ONLY_MINE = auto()
    CLASH = auto()


def compare_changes(*, seen: object, mine: object, saved: object) -> Merge:
    """Compare the versions of what a page showed, what it posted and what is saved now."""
    if mine == saved:
        return Merge.AGREED
    if mine == seen:
        return Merge.ONLY_THEIRS
    return Merge.ONLY_MINE if seen == saved else Merge.CLASH


def require_unchanged(seen: object, saved: object, message: str) -> None:
    """Raise `Stale` unless the version that a form posted is still that of what is saved."""
    if str(seen) != str(saved):
        raise Stale(message)
