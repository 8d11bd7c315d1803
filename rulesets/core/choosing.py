"""Questions that are answered from a menu.

Each method states the question, checks the saved answer and returns a safe value.
"""

from collections import Counter
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from rulesets.core import limits
from rulesets.core.asking import Asking, whole
from rulesets.core.budget import Budget
from rulesets.core.questions import Choice, Menu, Option, Pick, Picks, Ranks, Shortcuts
from rulesets.core.words import Amount, counted, figure, listed, quoted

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
        if known or (question.written and _is_prose(saved)):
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
            names = listed(menu.describe(menu.items[name]).name for name in twice)
            self.error(key, f"{names} can be taken only once.", blame=tuple(twice))
            known = list(dict.fromkeys(known))
        question.answer = known
        if question.least and question.least == question.most and question.about is None:
            self.show(Budget(question.least, question.unit, charges={question.key: len(known)}, exact=True))
        if (short := question.least - len(known)) > 0:
            self.todo(key, f"{counted(short, question.unit)} left to choose.", short)
        elif question.most is not None and len(known) > question.most:
            message = f"You have {counted(len(known), question.unit)} and may have {question.most}."
            self.error(key, message, size=len(known) - question.most)
        return self._take(question, menu, known[: limits.ENTRIES])

    def ranks(
        self,
        key: str,
        label: str,
        menu: Menu[T],
        *,
        budget: Budget,
        cost: Callable[[T, int], Amount] = lambda _, rank: rank,
        held: dict[str, int] | None = None,
        least: int = 0,
        most: int | Callable[[str], int] = limits.COUNT,
        **traits: Any,
    ) -> dict[str, int]:
        """The ranks above 0 that were bought or `held` before. `cost` is the price of all ranks up to one."""
        held = held or {}

        def price(name: str, rank: int) -> Amount:
            return cost(menu.items[name], rank + 1) - cost(menu.items[name], rank)

        question = self.ask(Ranks(key=key, label=label, budget=budget, price=price, **traits))
        asked = self._raises(question, menu, held) if question.listed else self._levels(question, menu, least)
        ranks = {**held, **{name: max(rank, held.get(name, 0)) for name, rank in asked.items() if rank or least}}
        spent: Amount = 0
        # An advance describes what it buys, not all that earlier ones bought.
        for option in self._describe(question, menu, asked.keys() & ranks.keys() if question.listed else ranks):
            item, before = menu.items[option.id], held.get(option.id, 0)
            option.rank, option.floor = ranks.get(option.id, 0), max(before, least)
            option.most = top = most if isinstance(most, int) else most(option.id)
            if option.chosen and option.closed and option.rank > before:
                self._refuse(question, option)
            if not least <= option.rank <= top:
                safe = min(max(option.rank, least), top)
                bound = f"at least {least}" if safe == least else f"at most {figure(top)}"
                message = f"{option.name} must be {bound}, not {quoted(option.rank)}."
                self.error(key, message, size=abs(option.rank - safe), blame=(option.id,))
                ranks[option.id] = min(option.rank, top)
            spent += cost(item, ranks.get(option.id, 0)) - cost(item, before)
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
            self.error(question.key, f"{question.label}: {listed(absent)} must be at least {least}.")
        for name in self._known(question, menu, saved):
            if (level := whole(saved[name])) is None or level < 0:
                title = menu.describe(menu.items[name]).name
                self.error(question.key, f"{title} must be a whole number from {least} up, not {quoted(saved[name])}.")
            else:
                levels[name] = level
        return levels

    def _raises(self, question: Ranks, menu: Menu[T], held: dict[str, int]) -> dict[str, int]:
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
        meant = "-".join(str(names[0]).lower().split())
        hint = f" Did you mean {quoted(meant)}?" if meant in menu.items else ""
        self.error(question.key, f"{question.label}: there is no {listed(map(quoted, names), 'or')}.{hint}")

    def _describe(self, question: Choice, menu: Menu[T], chosen: Collection[str]) -> list[Option]:
        question.kinds, question.prefixed = menu.kinds, menu.prefixed
        wanted = set(chosen)
        for name in menu.items if self.is_open else filter(wanted.__contains__, menu.items) if wanted else ():
            option = menu.describe(menu.items[name])
            option.chosen = name in wanted
            if option.chosen or not (option.entry and self.library.refusal(option.entry)):
                question.options.append(option)
            if option.chosen and option.entry:
                self._use(question, option)
        return question.options

    def _use(self, question: Choice, option: Option) -> None:
        entry = option.entry
        if entry is None or (entry.kind, entry.id) in self.used:
            return
        self.used[entry.kind, entry.id] = entry
        if entry.source == "custom":
            kind = self.game.kind[entry.kind].name.lower()
            self.ask_gm(question.key, f"{entry.name} is a custom {kind}, so it needs your GM's consent.")

    def _take(self, question: Choice, menu: Menu[T], names: list[str]) -> list[T]:
        """Pays for the chosen items, and returns those that the rules allow."""
        chosen = {option.id: option for option in self._describe(question, menu, names) if option.chosen}
        for option in chosen.values():
            if option.closed:
                self._refuse(question, option)
        if question.budget:
            self.charge(question.budget, question.key, sum(chosen[name].cost or 0 for name in names))
        return [menu.items[name] for name in names if not chosen[name].closed]

    def _refuse(self, question: Choice, option: Option) -> None:
        self.error(question.key, f"{option.name} is not allowed. {option.closed}.", blame=(option.id,))


def _is_prose(answer: str) -> bool:
    """Tells a written answer from a mistyped id such as "stat:luck"."""
    return 0 < len(answer) <= limits.LINE and (":" not in answer or " " in answer)
