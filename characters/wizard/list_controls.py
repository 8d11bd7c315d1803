"""Questions that are answered from a list: cards, chips, drop-downs and steppers."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from django.utils.safestring import SafeString, mark_safe

from characters.common.hashing import fingerprint
from characters.ui.markup import source_tag
from characters.wizard.controls import Control
from rulesets.core import limits
from rulesets.core.entries import Kind
from rulesets.core.questions import Choice, Option, Pick, Picks, Ranks
from rulesets.core.search import matches_search
from rulesets.core.words import Amount, counted, figure

SEARCH_FROM = 16
FOLD_FROM = 28
MOST_SHOWN = 120
"""A list shows at most this many unchosen options. Searching reaches the rest."""
RUNGS = 8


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
    gauge: str = ""
    outlook: str = ""
    lower: str = ""


@dataclass
class OptionGroup:
    name: str
    rows: list[OptionRow] = field(default_factory=list)
    open: bool = True

    @property
    def id(self) -> str:
        return fingerprint(self.name)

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
    def groups(self) -> list[OptionGroup]:
        question: Choice = self.question
        room = MOST_SHOWN if self.searchable else limits.ENTRIES
        groups: dict[str, OptionGroup] = {}
        for option in question.options:
            found = matches_search(self.search, option.name, option.text, option.group, *option.facts)
            if option.chosen or (found and room > 0):
                groups.setdefault(option.group, OptionGroup(option.group)).rows.append(
                    self._build_row(option, hidden=not found)
                )
            if found and not option.chosen:
                room -= 1
        self.left_out = max(0, -room)
        if len(groups) == 1 and not self.search and not self.folded:
            next(iter(groups.values())).name = ""
        if self.folded:
            for place, group in enumerate(groups.values()):
                group.open = place == 0 or group.chosen > 0 or any(row.option.rank for row in group.rows)
        return list(groups.values())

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
            row.gauge = draw_gauge(ranks, option)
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


def draw_gauge(question: Ranks, option: Option) -> str:
    if question.look == "pips" and question.budget:
        total = int(question.budget.total)
        return _draw_pips(total if total <= 6 else min(12, total // 2), option.rank, option.ceiling)
    if question.look == "ladder":
        first = max(0, min(option.rank - RUNGS + 2, option.most - RUNGS))
        rungs = range(first, min(first + RUNGS, option.most))
        return _draw_ladder(tuple(question.price(option.id, rank) for rank in rungs), option.rank - first)
    return ""


@lru_cache(1024)
def _draw_pips(count: int, rank: int, ceiling: int | None) -> SafeString:
    def kind(pip: int) -> str:
        if ceiling is None or pip <= ceiling:
            return "on" if pip <= rank else "free"
        return "over" if pip <= rank else "barred"

    return mark_safe("".join(f'<i class="{kind(pip)}"></i>' for pip in range(1, count + 1)))


@lru_cache(1024)
def _draw_ladder(prices: tuple[Amount, ...], climbed: int) -> SafeString:
    kinds = ["on"] * min(climbed, len(prices)) + ["next"] + ["free"] * len(prices)
    return mark_safe(
        "".join(f'<i class="{kind}">{figure(price)}</i>' for price, kind in zip(prices, kinds, strict=False))
    )
