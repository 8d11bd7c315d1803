"""The character: what the player chose and what the dice showed, addressed by question keys."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, PrivateAttr, StrictInt

from rulesets.core import limits
from rulesets.core.belongings import NO_BELONGINGS, Belongings
from rulesets.core.campaign_rules import NO_CAMPAIGN, CampaignRules
from rulesets.core.entries import Bonus, Entry, Name
from rulesets.core.game import games
from rulesets.core.validation import FrozenModel

FORMAT = 1
EXPORT_FORMAT = 2
"""The format of exports and archives, and the newest that can be read. The character file within them is unchanged."""
SECTIONS = ("dice", "rulings", "advances")

Answers = Mapping[str, Any]
"""Answers by question key. None takes an answer away."""


class Adjustment(FrozenModel):
    """One more labelled term on a value, by which a GM gives what no rule does."""

    key: Name
    amount: Bonus
    label: Name
    source: Literal["campaign", "custom"] = "custom"
    from_advance: Annotated[StrictInt, Field(ge=0, le=limits.ADVANCES + 1)] | None = None
    """The number of the first advance that it counts in, from 1, or 0 if it was made during creation.

    Without it the adjustment has no time, and the game decides where it counts: see `Build.adjust`.
    """


def _list_games(schema: dict[str, Any]) -> None:
    schema["enum"] = list(games())


class CharacterData(FrozenModel):
    """A character file. Answers are not typed here: a wrong one is kept, and the question that reads it reports it."""

    format: Literal[1]
    game: str = Field(json_schema_extra=_list_games)
    rulings: dict[str, Any] = {}
    content: Annotated[list[Entry], Field(max_length=limits.ENTRIES)] = []
    dice: dict[str, Annotated[list[StrictInt], Field(max_length=limits.DICE)]] = {}
    choices: dict[str, Any]
    advances: Annotated[list[dict[str, Any]], Field(max_length=limits.ADVANCES)] = []
    adjustments: Annotated[list[Adjustment], Field(max_length=limits.ADJUSTMENTS)] = []
    plan: Annotated[list[dict[str, Any]], Field(max_length=limits.PLANNED_LEVELS)] = []
    """Choices that are sketched for later advances. No rule reads them."""
    _campaign_rules: CampaignRules = PrivateAttr(default_factory=lambda: NO_CAMPAIGN)
    _belongings: Belongings = PrivateAttr(default_factory=lambda: NO_BELONGINGS)

    @classmethod
    def blank(cls, game: str) -> "CharacterData":
        return cls(format=1, game=game, choices={})

    def as_json(self) -> dict[str, Any]:
        """Return the file. It never holds a Book entry, though `content` may: see `keep_book_entries`."""
        own = [entry for entry in self.content if entry.source != "book"]
        return FrozenModel.as_json(self if len(own) == len(self.content) else self.with_content(own))

    @property
    def name(self) -> str:
        name = self.choices.get("name")
        return name.strip()[: limits.LINE] if isinstance(name, str) else ""

    @property
    def campaign_rules(self) -> CampaignRules:
        return self._campaign_rules

    def with_rules(self, campaign_rules: CampaignRules) -> "CharacterData":
        """Return the character as a campaign judges it. Copies made from the result keep those rules."""
        rulings = campaign_rules.rulings
        copy = self.model_copy(update={} if rulings is None else {"rulings": dict(rulings)})
        copy._campaign_rules = campaign_rules
        return copy

    @property
    def belongings(self) -> Belongings:
        return self._belongings

    def with_belongings(self, belongings: Belongings) -> "CharacterData":
        """Return the character with the money and gear of play. Copies made from the result keep them."""
        copy = self.model_copy()
        copy._belongings = belongings
        return copy

    def answer(self, key: str) -> Any:
        section, *path = _split_key(key)
        found = getattr(self, section)
        for part in path:
            if isinstance(found, dict):
                found = found.get(part)
            elif found is self.advances and int(part) < len(found):
                found = found[int(part)]
            else:
                return None
        return found

    def with_answers(self, answers: Answers) -> "CharacterData":
        sections: dict[str, Any] = {}
        for key, answer in answers.items():
            section, *path = _split_key(key)
            current = sections.get(section, getattr(self, section))
            if section == "advances":
                sections[section] = advances = list(current)
                advances[int(path[0])] = _replace_at(advances[int(path[0])], path[1:], answer)
            else:
                sections[section] = _replace_at(current, path, answer)
        return self.model_copy(update=sections)

    def with_content(self, content: list[Entry]) -> "CharacterData":
        return self.model_copy(update={"content": content})

    def with_advances(self, advances: list[dict[str, Any]]) -> "CharacterData":
        """Return a copy with these advances. An adjustment that followed one that is gone now follows the last."""
        following = len(advances) + 1
        adjustments = [
            each.model_copy(update={"from_advance": following}) if (each.from_advance or 0) > following else each
            for each in self.adjustments
        ]
        return self.model_copy(update={"advances": advances, "adjustments": adjustments})

    def with_plan(self, plan: list[dict[str, Any]]) -> "CharacterData":
        return self.model_copy(update={"plan": plan})

    def with_adjustments(self, adjustments: list[Adjustment]) -> "CharacterData":
        return self.model_copy(update={"adjustments": adjustments})

    def without_campaign(self) -> "CharacterData":
        """Return the character outside its campaign. Its numbers stay, but what a GM gave becomes custom content."""
        content = [entry.with_source("custom") if entry.source == "campaign" else entry for entry in self.content]
        adjustments = [adjustment.model_copy(update={"source": "custom"}) for adjustment in self.adjustments]
        outside = self.with_content(content).with_adjustments(adjustments).with_rules(NO_CAMPAIGN)
        return outside.with_belongings(self.belongings.without_campaign())


def as_whole_number(value: object) -> int | None:
    """Return an answer as an int, or None if it is no whole number. Some JSON writers spell 3 as 3.0."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) is int else None


def _split_key(key: str) -> list[str]:
    """Return the path to a key such as "age", "keyterms.empathy", "dice.str" or "advances.0.buy"."""
    parts = key.split(".")
    return parts if parts[0] in SECTIONS else ["choices", *parts]


def _replace_at(mapping: object, path: list[str], answer: Any) -> dict[str, Any]:
    """Return a copy with one answer changed. The original is shared and never altered."""
    copy = dict(mapping) if isinstance(mapping, dict) else {}
    first, *rest = path
    value = (_replace_at(copy.get(first), rest, answer) or None) if rest else answer
    if value is None:
        copy.pop(first, None)
    else:
        copy[first] = value
    return copy
