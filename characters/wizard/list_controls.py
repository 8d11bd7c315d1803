"""Questions that are answered from a list: cards, chips, drop-downs and steppers."""

from dataclasses import dataclass, field
from functools import cached_property

from characters.common.hashing import fingerprint
from characters.ui.markup import source_tag
from characters.wizard.controls import Control
from characters.wizard.rank_boxes import RankBox, describe_costs, list_boxes
from rulesets.core import limits
from rulesets.core.entries import Kind
from rulesets.core.questions import Choice, Option, Pick, Picks, Ranks
from rulesets.core.search import matches_search
from rulesets.core.words import counted

LEAD_FROM = 8
"""A list of this many options starts with those that are chosen or suggested."""
SEARCH_FROM = 16
FOLD_FROM = 28
MOST_SHOWN = 120
"""A list shows at most this many unchosen options. Searching reaches the rest."""


@dataclass(slots=True)
class OptionRow:
    option: Option
    name: str
    """The name of its input, which is also the stem of its elements' ids."""
    tag: str
    refusal: str
    reason: str
    """The part of `refusal` worth printing in the row: a rule, where a spent budget would say it of every row."""
    price: str
    hidden: bool
    """It is not what the player searches for, but it is chosen, so its input must stay in the form."""
    follow_ups: list[Control]
    boxes: list[RankBox] = field(default_factory=list)
    group: str = ""
    """The name of its group, where it stands outside it."""
    outlook: str = ""
    lower: str = ""
    costs: str = ""
    """What it would cost to go to each rank nearby, as in "1:-6 3:9 4:21"."""


@dataclass
class OptionGroup:
    name: str
    rows: list[OptionRow] = field(default_factory=list)
    open: bool = True
    leads: bool = False
    """It is the start of a long list, and never folds."""

    @property
    def id(self) -> str:
        return "lead" if self.leads else fingerprint(self.name)

    @property
    def hidden(self) -> bool:
        return all(row.hidden for row in self.rows)

    @property
    def chosen(self) -> int:
        return sum(row.option.chosen for row in self.rows)


class ListControl(Control):
    left_out = 0

    @property
    def macro_name(self) -> str:
        question = self.question
        if isinstance(question, Pick | Picks):
            slots = question.look == "select" or (isinstance(question, Picks) and question.repeats)
            return "slots" if slots else "options"
        return self.type

    @property
    def kinds(self) -> tuple[Kind, ...]:
        question: Choice = self.question
        return question.kinds

    @property
    def input(self) -> str:
        return "checkbox" if isinstance(self.question, Picks) and not self.question.single else "radio"

    @property
    def searchable(self) -> bool:
        return self.question.look in ("list", "ladder", "shop") and len(self.question.options) >= SEARCH_FROM

    @cached_property
    def leading(self) -> list[str]:
        """The ids of the options that a long list starts with."""
        question: Choice = self.question
        if len(question.options) < LEAD_FROM or question.look == "chips" or self.macro_name == "slots":
            return []
        if self.shown_leading is not None:
            return [option.id for option in question.options if option.id in self.shown_leading]
        return [each.id for each in question.options if each.chosen or each.rank or each.id in self.suggested]

    @cached_property
    def groups(self) -> list[OptionGroup]:
        question: Choice = self.question
        room = MOST_SHOWN if self.searchable else limits.ENTRIES
        leading = set() if self.search else set(self.leading)
        lead = OptionGroup("Suggested and chosen" if self.suggested else "Chosen", leads=True)
        groups: dict[str, OptionGroup] = {}
        for option in question.options:
            if option.id in leading:
                lead.rows.append(self._build_row(option, hidden=False))
                continue
            found = matches_search(self.search, option.name, option.text, option.group, *option.facts)
            if option.chosen or (found and room > 0):
                row = self._build_row(option, hidden=not found)
                groups.setdefault(option.group, OptionGroup(option.group)).rows.append(row)
            if found and not option.chosen:
                room -= 1
        self.left_out = max(0, -room)
        places = {name: place for place, name in enumerate(self.suggested)}
        lead.rows.sort(key=lambda row: places.get(row.option.id, len(places)))
        if len({option.group for option in question.options}) > 1:
            for row in lead.rows:
                row.group = row.option.group
        elif groups and not self.search and not self.folded:
            next(iter(groups.values())).name = "Others" if lead.rows else ""
        if self.folded:
            for place, group in enumerate(groups.values()):
                group.open = (place == 0 and not lead.rows) or group.chosen > 0
        return [lead, *groups.values()] if lead.rows else list(groups.values())

    @property
    def folded(self) -> bool:
        return len(self.question.options) >= FOLD_FROM and self.searchable and not self.search

    @property
    def nothing_found(self) -> bool:
        return all(group.hidden for group in self.groups)

    def _build_row(self, option: Option, *, hidden: bool) -> OptionRow:
        question: Choice = self.question
        ranks = question if isinstance(question, Ranks) else None
        refusal = question.refusal(option) if ranks or not option.chosen else ""
        budget = question.budget
        price = counted(option.cost, budget.unit) if budget and option.cost is not None and not budget.exact else ""
        follow_ups = self.follow_ups.get(option.entry.id, []) if option.entry and option.chosen else []
        row = OptionRow(
            option,
            f"{self.key}/{option.id}",
            source_tag(option.entry.source if option.entry else ""),
            refusal,
            refusal and option.closed,
            price,
            hidden,
            follow_ups,
        )
        if ranks:
            row.lower = str(option.rank - 1) if option.rank > option.floor else ""
            row.boxes = list_boxes(ranks, option)
            row.costs = describe_costs(ranks, option, row.boxes)
            row.outlook = ranks.describe_next_rank(option) if ranks.listed and option.rank else ""
        return row

    @property
    def slots(self) -> list[str]:
        """The chosen id in each drop-down, with "" for an empty one."""
        question = self.question
        if isinstance(question, Pick):
            return [next((option.id for option in question.options if option.chosen), "")]
        empty = max(question.least - len(question.answer), int(question.waived))
        return [*question.answer, *[""] * empty][: limits.LINES]

    @property
    def written(self) -> str:
        """An answer in the player's own words."""
        return str(self.sent.get(f"{self.key}/written", "") if self.sent else self.question.answer or "")

    @property
    def all_follow_ups(self) -> list[Control]:
        return [control for controls in self.follow_ups.values() for control in controls]

    @property
    def own_entries(self) -> list[Option]:
        """The player's custom entries on this menu, which they may edit."""
        return [option for option in self.question.options if option.entry and option.entry.source == "custom"]
