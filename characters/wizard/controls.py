"""What the templates in wizard/questions/ need to draw each question. No rule is worked out here."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import zip_longest
from typing import Any

from django.forms import BoundField
from django.http import QueryDict
from django.utils.safestring import SafeString, mark_safe

from characters.dice import DiceLog
from characters.templatetags.musterbook import source_tag
from characters.wizard.custom import Editor
from characters.wizard.fields import LinesField, QuestionField, digest
from characters.wizard.form import Clash
from rulesets.core import limits
from rulesets.core.questions import Choice, Dice, Lines, Number, Option, Pick, Picks, Place, Ranks
from rulesets.core.words import Amount, counted, figure, signed

SEARCH_FROM = 16
FOLD_FROM = 28
MOST_SHOWN = 120
"""Unchosen options in one list. Searching reaches the rest."""
RUNGS = 8


@dataclass(slots=True)
class Row:
    option: Option
    name: str
    """Of its input, and the stem of its elements' ids."""
    input: str
    tag: str
    refusal: str
    reason: str
    """The part of `refusal` worth printing in the row: a rule, where a spent budget would say it of every row."""
    price: str
    hidden: bool
    """Chosen, so its input must stay in the form, but not what is being searched for."""
    follow_ups: list["Control"]
    gauge: str = ""
    rank: str = ""
    floor: str = ""
    lower: str = ""
    higher: str = ""


@dataclass
class Group:
    name: str
    rows: list[Row] = field(default_factory=list)
    open: bool = True

    @property
    def id(self) -> str:
        return digest(self.name)

    @property
    def hidden(self) -> bool:
        return all(row.hidden for row in self.rows)

    @property
    def chosen(self) -> int:
        return sum(row.option.chosen for row in self.rows)


@dataclass
class Control:
    reader: QuestionField[Any]
    bound: BoundField
    seen: str
    dice_log: Callable[[], DiceLog]
    search: str = ""
    error: str = ""
    sent: QueryDict | None = None
    """What was posted, where it was refused and must not be lost."""
    clash: Clash | None = None
    editor: Editor | None = None
    follow_ups: dict[str, list["Control"]] = field(default_factory=dict)
    left_out: int = 0

    def __post_init__(self) -> None:
        self.question = self.reader.question
        self.key = self.question.key
        self.type = type(self.question).__name__.lower()

    @property
    def template(self) -> str:
        question = self.question
        if isinstance(question, Pick | Picks):
            slots = question.look == "select" or (isinstance(question, Picks) and question.repeats)
            return f"wizard/questions/{'slots' if slots else 'options'}.html"
        return f"wizard/questions/{self.type}.html"

    @property
    def typed(self) -> str:
        return str(self.sent.get(self.key, "")) if self.sent else ""

    # Lists of options

    @property
    def searchable(self) -> bool:
        return self.question.look in ("list", "ladder", "shop") and len(self.question.options) >= SEARCH_FROM

    @cached_property
    def groups(self) -> list[Group]:
        question: Choice = self.question
        words, room = self.search.casefold().split(), MOST_SHOWN if self.searchable else limits.ENTRIES
        groups: dict[str, Group] = {}
        for option in question.options:
            about = " ".join((option.name, option.text, option.group, *option.facts)).casefold() if words else ""
            found = all(word in about for word in words)
            if option.chosen or (found and room > 0):
                groups.setdefault(option.group, Group(option.group)).rows.append(self._row(option, hidden=not found))
            if found and not option.chosen:
                room -= 1
        self.left_out = max(0, -room)
        if len(groups) == 1 and not words and not self.folded:
            next(iter(groups.values())).name = ""
        if self.folded:
            for place, group in enumerate(groups.values()):
                group.open = place == 0 or group.chosen > 0
        return list(groups.values())

    @property
    def folded(self) -> bool:
        return len(self.question.options) >= FOLD_FROM and self.searchable and not self.search

    @property
    def nothing_found(self) -> bool:
        return all(group.hidden for group in self.groups)

    def _row(self, option: Option, *, hidden: bool) -> Row:
        question: Choice = self.question
        ranks = question if isinstance(question, Ranks) else None
        refusal = question.refusal(option) if ranks or not option.chosen else ""
        budget = question.budget
        price = counted(option.cost, budget.unit) if budget and option.cost is not None and not budget.exact else ""
        follow_ups = self.follow_ups.get(option.entry.id, []) if option.entry and option.chosen else []
        row = Row(
            option,
            f"{self.key}/{option.id}",
            "checkbox" if isinstance(question, Picks) and not question.single else "radio",
            source_tag(option.entry.source if option.entry else ""),
            refusal,
            refusal and option.closed,
            price,
            hidden,
            follow_ups,
        )
        if ranks:
            row.rank, row.higher, row.floor = str(option.rank), str(option.rank + 1), str(option.floor)
            row.lower = str(option.rank - 1) if option.rank > option.floor else ""
            row.gauge = _gauge(ranks, option)
        return row

    @property
    def slots(self) -> list[str]:
        """The chosen id in each drop-down, with "" for an empty one."""
        question = self.question
        if isinstance(question, Pick):
            return [next((option.id for option in question.options if option.chosen), "")]
        return [*question.answer, *[""] * (question.least - len(question.answer))][: limits.LINES]

    @property
    def all_follow_ups(self) -> list["Control"]:
        return [control for controls in self.follow_ups.values() for control in controls]

    @property
    def own_entries(self) -> list[Option]:
        """The player's custom entries on this menu, which they may edit."""
        if not self.question.kinds:
            return []
        return [option for option in self.question.options if option.entry and option.entry.source == "custom"]

    # The other types

    @property
    def number(self) -> dict[str, str]:
        question: Number = self.question
        now = question.answer
        return {
            "value": self.typed or ("" if now is None else str(now)),
            "lower": str(min(now - 1, question.most)) if now is not None and now > question.least else "",
            "higher": str(question.least if now is None else max(now + 1, question.least)),
            "refusal": question.refusal(Option("", "", cost=1)) or ("At the limit" if now == question.most else ""),
        }

    @property
    def lines(self) -> list[list[tuple[str, str, str]]]:
        """Each cell as (input name, label, text), with a blank row to write in."""
        question: Lines = self.question
        columns = {f"{self.key}/{name}": label for name, label in question.columns.items()} or {self.key: ""}
        rows = [list(row.values()) if question.columns else [row] for row in question.answer]
        if self.sent and isinstance(self.reader, LinesField):
            rows = [row for row in self.reader.cells(self.sent) if any(row)]
        rows += [[""] * len(columns)] * max(1, question.least - len(rows))
        return [[(*column, cell) for column, cell in zip(columns.items(), row, strict=True)] for row in rows]

    @property
    def dice(self) -> list[tuple[int | None, str, bool]]:
        """Each die as (face, caption, whether it is dropped). None is a die still to throw."""
        question: Dice = self.question
        faces = [*question.answer, *[None] * question.missing(question.answer)]
        captioned = zip_longest(faces, question.captions)
        return [(face, caption or "", place == question.dropped) for place, (face, caption) in enumerate(captioned)]

    @property
    def missing(self) -> int:
        return int(self.question.missing(self.question.answer))

    @property
    def dice_mark(self) -> str:
        return self.dice_log().mark(self.key) if self.question.answer else ""

    @property
    def can_type(self) -> bool:
        return not (self.question.once and self.dice_log().rolled_here(self.key))

    @property
    def throws_seen(self) -> int:
        return sum(throw.key == self.key for throw in self.dice_log().throws)

    @property
    def placings(self) -> list[tuple[Option, list[tuple[int, str, str]]]]:
        """For each target, every different score as (score, as shown, "here" | "taken" | "free")."""
        question: Place = self.question
        show, placed = signed if question.signed else figure, list(question.answer.values())

        def state(target: str, score: int) -> str:
            if question.answer.get(target) == score:
                return "here"
            return "taken" if placed.count(score) >= question.scores.count(score) else "free"

        scores = sorted(set(question.scores), reverse=True)
        return [(each, [(score, show(score), state(each.id, score)) for score in scores]) for each in question.options]


def _gauge(question: Ranks, option: Option) -> str:
    if question.look == "pips" and question.budget:
        total = int(question.budget.total)
        return _pips(total if total <= 6 else min(12, total // 2), option.rank, option.ceiling)
    if question.look == "ladder":
        first = max(0, min(option.rank - RUNGS + 2, option.most - RUNGS))
        rungs = range(first, min(first + RUNGS, option.most))
        return _ladder(tuple(question.price(option.id, rank) for rank in rungs), option.rank - first)
    return ""


@lru_cache(1024)
def _pips(count: int, rank: int, ceiling: int | None) -> SafeString:
    def kind(pip: int) -> str:
        if ceiling is None or pip <= ceiling:
            return "on" if pip <= rank else "free"
        return "over" if pip <= rank else "barred"

    return mark_safe("".join(f'<i class="{kind(pip)}"></i>' for pip in range(1, count + 1)))


@lru_cache(1024)
def _ladder(prices: tuple[Amount, ...], climbed: int) -> SafeString:
    kinds = ["on"] * min(climbed, len(prices)) + ["next"] + ["free"] * len(prices)
    return mark_safe(
        "".join(f'<i class="{kind}">{figure(price)}</i>' for price, kind in zip(prices, kinds, strict=False))
    )
