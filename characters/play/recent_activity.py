"""The end of a character's log, and what it leaves open: a second chance, and an undo."""

from collections.abc import Iterable
from typing import NamedTuple

from characters.models import PlayEvent
from characters.services.access import Access
from characters.services.play import may_undo
from characters.services.play_state import character_events, filter_undoable
from rulesets.core.play.kit import Chance, Kit
from rulesets.core.play.outcomes import chances_for

RECENT = 8


class RecentActivity(NamedTuple):
    acts: list[PlayEvent]
    latest: PlayEvent | None
    chances: list[Chance]
    undo: PlayEvent | None
    dice: str
    """Those that the player typed last."""


def get_recent_activity(access: Access, kit: Kit) -> RecentActivity:
    log = character_events(access)
    recent = list(log.select_related("by")[:RECENT])
    undo = next((each for each in recent if each.effect and not each.undone), None)
    if undo is None and len(recent) == RECENT:
        undo = filter_undoable(log).first()
    rolled = _roll_in_hand(access, recent)
    return RecentActivity(
        acts=recent,
        latest=rolled or next(iter(recent), None),
        chances=chances_for(kit, rolled.result) if rolled and rolled.result else [],
        undo=undo if undo and may_undo(access, undo) else None,
        dice=next((str(each.result.dice) for each in recent if each.result and each.result.typed), ""),
    )


def _roll_in_hand(access: Access, recent: Iterable[PlayEvent]) -> PlayEvent | None:
    """The latest roll, until the viewer does something else: an award from the GM may be what it is waiting for."""
    for each in recent:
        if each.result and not each.undone:
            return each
        if each.by_id == access.user.pk:
            break
    return None
