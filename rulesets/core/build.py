"""The object that a game's rules talk to. Its base classes hold the questions, and this file the content entries."""

from collections import Counter
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cached_property
from typing import Any

from rulesets.core import limits
from rulesets.core.budget import Budget
from rulesets.core.build_menus import BuildWithMenus
from rulesets.core.character import Adjustment
from rulesets.core.entries import Entry
from rulesets.core.questions import Choice, Menu, Option, Step
from rulesets.core.words import Amount, counted, figure, join_words


class Build(BuildWithMenus):
    """What a game's rules talk to. It adds the calls for content, gear and adjustments to those of its bases."""

    _entries_that_choose = 0

    def content(self, kind: str, describe: Callable[[Entry], Option] | None = None) -> Menu[Entry]:
        """Return a menu of the entries of one kind."""
        return Menu(self.library[kind], describe or self.library.option, (self.game.kind[kind],))

    def shop(self, key: str, label: str, kind: str, purse: Budget, money_left: str) -> dict[str, int]:
        """Ask how many of each entry are bought. Each purchase is a term of the value `money_left`."""
        price = self.game.kind[kind].price
        menu = self.content(kind)
        self.purse = purse
        purse.gone = max(-self.character.belongings.money, Decimal(0))
        if purse.gone:
            self.note(
                f"You have spent {counted(purse.gone, purse.unit)} in play since, which is no longer here to spend."
            )
        counts = self.ranks(key, label, menu, budget=purse, cost=lambda item, count: price(item) * count, look="shop")
        for name, count in counts.items():
            item = menu.items[name]
            self.add(money_left, -price(item) * count, name_with_count(item, count))
        return counts

    def equip(self, key: str, label: str, kind: str, help: str = "") -> None:
        """Ask which entries are carried, in a game without prices. It gives one of each, and the sheet adds more."""
        for entry in self.picks(key, label, self.content(kind), look="list", help=help):
            self.carry(entry, at=key)

    def carry(self, entry: Entry, at: str, count: int = 1) -> None:
        """Put gear into the inventory. Its bonuses count for as long as it is in use, but for any to `lacked_value`."""
        self.starting_gear[self.game.item_key(entry)] = (entry, count)
        self.grant(entry, at, times=count, skip=self.lacked_value)

    def grant(self, entry: Entry | None, at: str, times: int = 1, skip: str = "") -> None:
        """Add an entry's bonuses, and ask what it leaves to the player.

        `at` is the question that chose it, and `skip` a value that this character lacks.
        """
        if entry is None:
            return
        for key, amount in entry.bonuses.items():
            if key != skip:
                self.add(key, amount * times, name_with_count(entry, times))
        if entry.keyterm or entry.choose:
            self._ask_follow_ups(entry, about=(self.key(at), entry.id))

    def _ask_follow_ups(self, entry: Entry, about: tuple[str, str]) -> None:
        if entry.keyterm and self.key(f"keyterms.{entry.id}") not in self.questions:
            term = self.text(f"keyterms.{entry.id}", f"Keyterm for {entry.name}", required=True, about=about)
            self.keyterms[entry.id] = term
        self._entries_that_choose += bool(entry.choose)
        if entry.choose and self._entries_that_choose > limits.CHOOSING_ENTRIES:
            message = f"{entry.name}: at most {limits.CHOOSING_ENTRIES} entries may give a bonus of your choice."
            self.error(about[0], message, code="too-many", blame=(entry.id,))
            return
        for family, count in entry.choose.items():
            for key in self.picks(
                f"placed.{entry.kind}.{entry.id}.{family}",
                f"{entry.name}: choose what gets +1",
                self.library.menu(self.game.kind[entry.kind].choose[family]),
                least=count,
                most=count,
                unit=f"{family} for {entry.name}|{family}s for {entry.name}",
                look="chips",
                about=about,
            ):
                self.add(key, 1, entry.name)

    def adjust(self) -> None:
        """Add the adjustments of creation and those that have no time, for a step of creation that reads them.

        If the game never calls this, those of creation come at its end, and those with no time after all advances.
        """
        self._add_adjustments(self._pending_adjustments.pop(None, []))
        self.adjust_up_to(0)

    def adjust_up_to(self, number: int) -> None:
        """Add the adjustments that count from the advance with this number or before. Creation's number is 0."""
        due = [each for each in self._pending_adjustments if each is not None and each <= number]
        for each in sorted(due):
            adjustments = self._pending_adjustments.pop(each)
            self._add_adjustments(adjustments)
            for adjustment in adjustments:
                self.adjusted_by[adjustment.key] += adjustment.amount

    def list_later_adjustments(self) -> list[Adjustment]:
        """Return the adjustments that were made in play and are not added yet, in the order of their making."""
        numbers = sorted(filter(None, self._pending_adjustments))
        return [each for number in numbers for each in self._pending_adjustments[number]]

    @cached_property
    def adjusted_by(self) -> Counter[str]:
        """What the adjustments that have a time have added to each value so far."""
        return Counter()

    @cached_property
    def _pending_adjustments(self) -> dict[int | None, list[Adjustment]]:
        pending: dict[int | None, list[Adjustment]] = {}
        for each in self.character.adjustments:
            if self.library.is_among(each.key, self.game.adjustable):
                pending.setdefault(each.from_advance, []).append(each)
        return pending

    def _add_adjustments(self, adjustments: list[Adjustment]) -> None:
        for each in adjustments:
            self.add(each.key, each.amount, f"{each.label} (adjustment)")

    def identity(self, name_label: str = "Name", example: str = "") -> str:
        """Ask the questions that open every game, and return the concept."""
        self.text("name", name_label, required=True)
        return self.text("concept", "Concept", help="Who your character is, in one line.", example=example)

    def story(self) -> None:
        """Ask the questions that close every game."""
        self.text("appearance", "Appearance", long=True, story=True)
        self.text("story", "Story", long=True, story=True)
        self.text("secrets", "Private notes", long=True, private=True, help="Never shown on a share link.")

    def check_requirements(self, steps: list[Step], state: Any) -> None:
        """Judge `requires` on the sheet as it stands at the end of creation, or of an advance."""
        demanding = [
            (question, option, option.entry.requires)
            for step in steps
            for question in step.questions
            if isinstance(question, Choice)
            for option in question.options
            if option.entry and option.entry.requires
        ]
        if not demanding:
            return
        totals = dict(self._derive_totals(state, []))
        # Without advances, what is gained in play is chosen in creation's steps, so any moment of play will do.
        later = [] if self.game.advance else self.list_later_adjustments()
        for count in range(1, len(later) + 1):
            for key, total in self._derive_totals(state, later[:count]).items():
                totals[key] = max(totals.get(key, 0), total)
        for question, option, requires in demanding:
            unmet = {key: least for key, least in requires.items() if totals.get(key, 0) < least}
            if not unmet:
                continue
            needs = join_words(f"{self.library.label(key)} {figure(least)}" for key, least in unmet.items())
            if self.holds("requirements"):
                option.closed = option.closed or f"Needs {needs}"
            if option.chosen:
                lacks = join_words(
                    f"{self.library.label(key)} {figure(least)} (you have {figure(totals.get(key, 0))})"
                    for key, least in unmet.items()
                )
                message = f"{option.name} needs {lacks}."
                self.error(question.key, message, code="unmet", blame=(option.id,), rule="requirements")

    def _derive_totals(self, state: Any, adjustments: list[Adjustment]) -> Mapping[str, Amount]:
        """Return the totals with these adjustments and the game's formulas, which run on a copy that is thrown away."""
        real = self.values
        self.values = real.copy_totals()
        self._add_adjustments(adjustments)
        self.game.derive(self, state)
        totals = self.values.totals
        self.values = real
        return totals


def name_with_count(entry: Entry, count: int) -> str:
    return entry.name if count == 1 else f"{entry.name} × {count}"
