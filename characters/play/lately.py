"""The end of a character's log, and what it leaves open: a second chance, and an undo."""

from collections.abc import Iterable
from typing import NamedTuple

from characters.access import Access
from characters.play.acts import may_undo
from characters.play.models import Act
from characters.play.reading import acts_of, undoable
from rulesets.core.play.kit import Chance, Kit
from rulesets.core.play.outcomes import chances_for

RECENT = 8


class Lately(NamedTuple):
    acts: list[Act]
    latest: Act | None
    chances: list[Chance]
    undo: Act | None
    dice: str
    """Those that the player typed last."""


def lately(access: Access, kit: Kit) -> Lately:
    log = acts_of(access)
    recent = list(log.select_related("by")[:RECENT])
    undo = next((each for each in recent if each.effect and not each.undone), None)
    if undo is None and len(recent) == RECENT:
        undo = undoable(log).first()
    rolled = _roll_in_hand(access, recent)
    return Lately(
        acts=recent,
        latest=rolled or next(iter(recent), None),
        chances=chances_for(kit, rolled.result) if rolled and rolled.result else [],
        undo=undo if undo and may_undo(access, undo) else None,
        dice=next((str(each.result.dice) for each in recent if each.result and each.result.typed), ""),
    )


def _roll_in_hand(access: Access, recent: Iterable[Act]) -> Act | None:
    """The latest roll, until the viewer does something else: an award from the GM may be what it is waiting for."""
    for each in recent:
        if each.result and not each.undone:
            return each
        if each.by_id == access.user.pk:
            break
    return None
