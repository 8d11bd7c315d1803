"""What a campaign lays down for one character. It is no part of the file, so a file cannot grant itself any of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rulesets.core.entries import Entry

COMMON_RULES = {
    "requirements": "Entries' requirements",
    "content": "The content that the table allows",
    "start": "The table's starting range",
}
"""Rules that a GM can waive in any game, by id. `Game.waivable` has the game's own."""


@dataclass(frozen=True, eq=False)
class CampaignRules:
    """A campaign's rules for one character. The defaults are those outside a campaign."""

    rulings: Mapping[str, Any] | None = None
    """They replace the file's own. None where the player sets them."""
    entries: Mapping[str, Mapping[str, Entry]] = field(default_factory=dict)
    """The campaign's content, by kind and id."""
    barred: frozenset[str] = frozenset()
    """Entries that may not be taken, each as "<kind>:<id>"."""
    custom_entries: bool = True
    start: tuple[int, int] | None = None
    """The least and most of the game's starting number."""
    shared_items: tuple[str, ...] = ()
    """What the GM and the players have put on the game's `SharedList`."""
    grants: bool = False
    """The GM makes the awards and adjustments, and the player only spends."""
    npc: bool = False
    """The GM plays it, so it lacks what a game keeps for the players' heroes."""
    asks: tuple[str, ...] = ()
    """Things outside the file that need the GM's consent, such as how the character arrived."""
    waived: frozenset[str] = frozenset()
    consents: Mapping[str, bool] = field(default_factory=dict)
    """The GM's answers, by the id of the ask."""

    @property
    def has_gm(self) -> bool:
        """Whether a GM answers the character's asks. Nobody does for an NPC, or outside a campaign."""
        return self.grants


NO_CAMPAIGN = CampaignRules()
