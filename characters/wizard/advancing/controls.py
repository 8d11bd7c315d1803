"""A list as an advance shows it: first what the character has and can afford, and the rest behind a search."""

from functools import cached_property

from characters.wizard.list_controls import MOST_SHOWN, ListControl, OptionGroup, OptionRow
from rulesets.core.entries import Kind
from rulesets.core.questions import Choice, Option, Ranks

MOST_LEADING = 10
"""A veteran has more than this, and the rest of them are one tap away."""


class ShortList(ListControl):
    allows_custom_entries = True

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return super().kinds if self.allows_custom_entries else ()

    @property
    def searchable(self) -> bool:
        return True

    @property
    def folded(self) -> bool:
        return not self.search

    def is_in_reach(self, option: Option) -> bool:
        """Tell whether the advance began with enough for an option. That stays so, and no row goes as one is bought."""
        question: Choice = self.question
        budget = question.budget
        if option.chosen:
            return True
        if option.closed or budget is None or budget.waived:
            return not option.closed
        return option.cost is not None and option.cost <= budget.total

    @cached_property
    def leading(self) -> list[str]:
        options: list[Option] = self.question.options
        if self.shown_leading is not None:
            return [option.id for option in options if option.id in self.shown_leading]
        held = [option for option in options if option.floor]
        first = sorted(held, key=lambda option: (not self.is_in_reach(option), -option.floor))[:MOST_LEADING]
        return [option.id for option in options if option.chosen or option in first]

    @cached_property
    def groups(self) -> list[OptionGroup]:
        if self.search:
            return super().groups
        has_ranks = isinstance(self.question, Ranks)
        lead = OptionGroup("What you have" if has_ranks else "Chosen", leads=True)
        more = OptionGroup("More that you have", open=False)
        new = OptionGroup("New to you" if has_ranks else "Within reach", open=not has_ranks)
        leading = set(self.leading)
        for option in self.question.options:
            if option.id in leading:
                group = lead
            elif option.floor:
                group = more
            elif option.chosen or (self.is_in_reach(option) and len(new.rows) < MOST_SHOWN):
                group = new
            else:
                self.left_out += 1
                continue
            group.rows.append(self._build_row(option, hidden=False))
        new.open = new.open or not lead.rows
        return [group for group in (lead, more, new) if group.rows]

    @property
    def nothing_found(self) -> bool:
        return super().nothing_found and not self.left_out

    @property
    def reach(self) -> str:
        """What the list holds for this advance, in a few words."""
        if chosen := [option.name for option in self.question.options if option.chosen]:
            return ", ".join(chosen)
        return f"{sum(map(self.is_in_reach, self.question.options)) or 'None'} within reach"

    def _build_row(self, option: Option, *, hidden: bool) -> OptionRow:
        row = super()._build_row(option, hidden=hidden)
        row.boxes = []
        return row


class ShortChips(ListControl):
    """Chips, with those that would be pointless folded away."""

    @property
    def folded(self) -> bool:
        return any(option.odd for option in self.question.options)

    @cached_property
    def groups(self) -> list[OptionGroup]:
        groups = super().groups
        for group in groups:
            group.open = any(row.option.chosen or not row.option.odd for row in group.rows)
        return groups


SHORT_LISTS: dict[str, type[ListControl]] = {
    "list": ShortList,
    "ladder": ShortList,
    "shop": ShortList,
    "chips": ShortChips,
}
"""The controls that an advance uses, by a list's look."""
