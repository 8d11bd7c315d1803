"""Questions that are answered from a menu.

Each method states the question, checks the saved answer and returns a safe value.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

from rulesets.core import limits
from rulesets.core.asking import Asking, whole
from rulesets.core.budget import Budget
from rulesets.core.questions import Choice, Menu, Option, Pick, Picks, Ranks, Shortcuts
from rulesets.core.words import Amount, counted, figure, join_words, quoted

T = TypeVar("T")


def _same(key: str) -> str:
    return key


class Choosing(Asking):
    def pick(
        self,
        key: str,
        label: str,
        menu: Menu[T],
        *,
        default: str | None = None,
        canonical: Callable[[str], str] = _same,
        **traits: Any,
    ) -> T | None:
        """`canonical` gives the one spelling of an id that has several."""
        question = self.ask(Pick(key=key, label=label, **traits))
        saved = (self.saved(question, str, "one choice") or "").strip()
        chosen = canonical(saved) or default
        known = [chosen] if chosen is not None and chosen in menu.items else []
        written = question.written and _is_prose(saved, menu)
        if written and len(saved) > limits.LINE:
            self.error(key, f"{label} has {len(saved):,} characters, and the limit is {limits.LINE}.")
        elif known or written:
            question.answer = chosen
        elif saved:
            self._unknown(question, [saved], menu)
        elif question.required:
            self.todo(key, f"Choose your {label.lower()}.")
        allowed = self._take(question, menu, known)
        return allowed[0] if allowed else None

    def picks(
        self, key: str, label: str, menu: Menu[T], *, canonical: Callable[[str], str] = _same, **traits: Any
    ) -> list[T]:
        question = self.ask(Picks(key=key, label=label, **traits))
        known = self._known(question, menu, self.saved(question, list, "a list") or [], canonical)
        if not question.repeats and (twice := [name for name, times in Counter(known).items() if times > 1]):
            names = join_words(twice, show=lambda name: menu.describe(menu.items[name]).name)
            self.error(key, f"{names} can be taken only once.", blame=tuple(twice))
            known = list(dict.fromkeys(known))
        question.answer, question.waived, rule = known, not self.holds(question.rule), question.rule
        if question.least and question.least == question.most and question.about is None:
            self.show(Budget(question.least, question.unit, charges={question.key: len(known)}, exact=True, rule=rule))
        if (short := question.least - len(known)) > 0:
            self.todo(key, f"{counted(short, question.unit)} left to choose.", short, rule)
        elif question.most is not None and len(known) > question.most:
            message = f"You have {counted(len(known), question.unit)} and may have {question.most}."
            self.error(key, message, size=len(known) - question.most, rule=rule)
        return self._take(question, menu, known[: limits.ENTRIES])

    def ranks(
        self,
        key: str,
        label: str,
        menu: Menu[T],
        *,
        budget: Budget,
        cost: Callable[[T, int], Amount] = lambda _, rank: rank,
        held: Mapping[str, int] | None = None,
        least: int = 0,
        most: int | Callable[[str], int] = limits.COUNT,
        **traits: Any,
    ) -> dict[str, int]:
        """The ranks above 0 that were bought or `held` before. `cost` is the price of all ranks up to one.

        A `listed` question returns only what it raised, so that an advance does not go through a whole career.
        """
        held = held or {}

        def price(name: str, rank: int) -> Amount:
            return cost(menu.items[name], rank + 1) - cost(menu.items[name], rank)

        question = self.ask(Ranks(key=key, label=label, budget=budget, price=price, **traits))
        asked = self._raises(question, menu, held) if question.listed else self._levels(question, menu, least)
        ranks = {} if question.listed else dict(held)
        ranks |= {name: max(rank, held.get(name, 0)) for name, rank in asked.items() if rank or least}
        spent: Amount = 0
        for option in self._describe(question, menu, ranks):
            item, before = menu.items[option.id], held.get(option.id, 0)
            rank = ranks.get(option.id, before)
            # An absurd rank is named in its own error, and kept out of every other message and control.
            option.rank, option.floor = min(rank, limits.AMOUNT), max(before, least)
            option.most = top = most if isinstance(most, int) else most(option.id)
            if option.closed and rank > before:
                self._refuse(question, option)
            if option.chosen and not least <= rank <= top:
                safe = min(max(rank, least), top)
                bound = f"at least {least}" if safe == least else f"at most {figure(top)}"
                message = f"{option.name} must be {bound}, not {quoted(rank)}."
                self.error(key, message, size=abs(option.rank - safe), blame=(option.id,))
                ranks[option.id] = rank = max(min(rank, top), before)
            spent += cost(item, rank) - cost(item, before)
            option.cost = price(option.id, option.rank) if option.rank < top else None
            if option.rank >= top:
                option.closed = option.closed or f"{figure(top)} is the highest"
        question.answer = question.store({name: ranks[name] for name in asked if name in ranks})
        self.charge(budget, key, spent)
        return {name: rank for name, rank in ranks.items() if rank}

    def shortcuts(self, key: str, label: str) -> Shortcuts:
        """The game fills in the options once it has asked the questions that they answer."""
        return self.ask(Shortcuts(key=key, label=label))

    def _levels(self, question: Ranks, menu: Menu[T], least: int) -> dict[str, int]:
        saved = self.saved(question, dict, "an object of numbers") or {}
        levels = dict.fromkeys(menu.items, least) if least else {}
        if least and saved and (absent := [name for name in menu.items if name not in saved]):
            names = join_words(absent, show=lambda name: menu.describe(menu.items[name]).name)
            self.error(question.key, f"{names} must be at least {least}.", blame=tuple(absent))
        for name in self._known(question, menu, saved):
            if (level := whole(saved[name])) is None or level < 0:
                title = menu.describe(menu.items[name]).name
                self.error(question.key, f"{title} must be a whole number from {least} up, not {quoted(saved[name])}.")
            else:
                levels[name] = level
        return levels

    def _raises(self, question: Ranks, menu: Menu[T], held: Mapping[str, int]) -> dict[str, int]:
        raises = Counter(self._known(question, menu, self.saved(question, list, "a list of raises") or []))
        return {name: held.get(name, 0) + times for name, times in raises.items()}

    def _known(
        self, question: Choice, menu: Menu[T], names: Collection[Any], canonical: Callable[[str], str] = _same
    ) -> list[str]:
        known, unknown = [], []
        for name in names:
            if isinstance(name, str) and canonical(name) in menu.items:
                known.append(canonical(name))
            else:
                unknown.append(name)
        if unknown:
            self._unknown(question, unknown, menu)
        return known

    def _unknown(self, question: Choice, names: list[Any], menu: Menu[T]) -> None:
        words = str(names[0]).lower().split()
        meant = [spelling for gap in ("-", "_", "") if (spelling := gap.join(words)) in menu.items]
        hint = f" Did you mean {quoted(meant[0])}?" if meant else ""
        self.error(question.key, f"{question.label}: there is no {join_words(names, 'or', show=quoted)}.{hint}")

    def _describe(self, question: Choice, menu: Menu[T], chosen: Collection[str]) -> list[Option]:
        """Returns the chosen options first, so that their problems come in one order whichever step is open."""
        question.kinds, question.prefixed = menu.kinds, menu.prefixed
        described = {name: menu.describe(menu.items[name]) for name in dict.fromkeys(chosen)}
        for option in described.values():
            option.chosen = True
            self._use(question, option)
        for name in menu.items if self.is_open else described:
            option = described.get(name) or menu.describe(menu.items[name])
            if option.chosen or not (option.entry and self.library.refusal(option.entry)):
                question.options.append(option)
        return [*described.values(), *(option for option in question.options if not option.chosen)]

    def _use(self, question: Choice, option: Option) -> None:
        entry = option.entry
        if entry is None or (entry.kind, entry.id) in self.used:
            return
        self.used[entry.kind, entry.id] = entry
        if entry.source == "custom":
            self.ask_gm(question.key, f"The custom entry {entry.name}", self.library.in_words(entry), (option.id,))

    def _take(self, question: Choice, menu: Menu[T], names: list[str]) -> list[T]:
        """Pays for the chosen items, and returns those that the rules allow."""
        chosen = {option.id: option for option in self._describe(question, menu, names) if option.chosen}
        for option in chosen.values():
            if option.closed:
                self._refuse(question, option)
        if question.budget:
            self.charge(question.budget, question.key, sum(chosen[name].cost or 0 for name in names))
        return [menu.items[name] for name in names if not chosen[name].closed or chosen[name].rule]

    def _refuse(self, question: Choice, option: Option) -> None:
        self.error(
            question.key, f"{option.name} is not allowed. {option.closed}.", blame=(option.id,), rule=option.rule
        )


def _is_prose(answer: str, menu: Menu[T]) -> bool:
    """Tells a written answer from a mistyped id, such as "stat:luck" or "Stat: MND"."""
    family, colon, _ = answer.lower().partition(":")
    if colon and any(name.startswith(family + colon) for name in menu.items):
        return False
    return bool(answer) and (not colon or " " in answer)
