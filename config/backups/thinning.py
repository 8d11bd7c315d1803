"""Naming the automatic backups, and deleting those that are no longer needed."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.utils.crypto import salted_hmac

KEPT_DAYS = 7
KEPT_WEEKS = 8


def name_automatic_backup(at: datetime) -> str:
    return f"automatic-{at:%Y-%m-%d-%H%M%S}-{_tag_installation()}.sqlite3"


def thin_backups(newest: Path, now: datetime) -> None:
    """Delete the unneeded automatic backups beside a sound one. No file with any other name is touched."""
    found = {}
    for path in newest.parent.iterdir():
        if named := re.fullmatch(rf"automatic-([\d-]+)-{_tag_installation()}\.sqlite3", path.name):
            with suppress(ValueError):
                found[datetime.strptime(named[1], "%Y-%m-%d-%H%M%S").replace(tzinfo=UTC)] = path
    for at in found.keys() - choose_kept(found.keys(), now):
        if found[at] != newest:
            found[at].unlink(missing_ok=True)


def choose_kept(times: Collection[datetime], now: datetime) -> set[datetime]:
    """Keep all from the last 24 hours, and the last of each recent day and week.

    Only days and weeks that have a backup are counted, so a long break loses none. Backups from the future, which a
    wrong clock leaves, are kept and take nobody's place.
    """
    past = sorted(at for at in times if at <= now)
    last_of_day = {at.date(): at for at in past}
    last_of_week = {at.isocalendar()[:2]: at for at in past}
    recent = (at for at in times if now - at < timedelta(days=1))
    return {*recent, *list(last_of_day.values())[-KEPT_DAYS:], *list(last_of_week.values())[-KEPT_WEEKS:]}


def _tag_installation() -> str:
    """Return a tag of this installation, so that it never thins another's backups in a folder that they share."""
    return salted_hmac("automatic backups", "", algorithm="sha256").hexdigest()[:8]
