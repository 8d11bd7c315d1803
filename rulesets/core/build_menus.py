"""The calls of `Build` that ask for a choice from a menu.

Each one states the question, checks the saved answer and returns a safe value.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar, Unpack

from rulesets.core import limits
from rulesets.core.budget import Budget
from rulesets.core.build_inputs import BuildWithInputs
from rulesets.core.character import as_whole_number
from rulesets.core.questions import Choice, Display, Menu, Option, Pick, Picks, Ranks, Shortcuts
from rulesets.core.words import Amount, counted, figure, join_words, quoted

T = TypeVar("T")


class BuildWithMenus(BuildWithInputs):
    """Adds the calls that ask for picks and ranks."""

    def pick(
        self,
        key: str,
        label: str,
        menu: Menu[T],
        *,
        required: bool = True,
        default: str | None = None,
        written: bool = False,
        budget: Budget | None = None,
        canonical: Callable[[str], str] = str,
        **display: Unpack[Display],
    ) -> T | None:
        """Ask for one item, and charge its cost to `budget`.

        With `written` the player may write an answer instead. `canonical` gives the one spelling of an id.
        """
        question = self.ask(Pick(key, label, required=required, written=written, budget=budget, **display))
        saved = (self._read_answer(question, str, "one choice") or "").strip()
        chosen = canonical(saved) or default
        known = [chosen] if chosen is not None and chosen in menu.items else []
        written = written and _is_prose(saved, menu)
        if written and len(saved) > limits.LINE:
            self.error(key, f"{label} has {len(saved):,} characters, and the limit is {limits.LINE}.", code="too-long")
        elif known or written:
            question.answer = chosen
        elif saved:
            self._report_unknown(question, [saved], menu)
        elif required:
            self.todo(key, f"Choose your {label.lower()}.")
        allowed = self._take_items(question, menu, known)
        return allowed[0] if allowed else None

    def picks(
        self,
        key: str,
        label: str,
        menu: Menu[T],
        *,
        least: int = 0,
        most: int | None = None,
        unit: str = "",
        rule: str = "",
        repeats: bool = False,
        budget: Budget | None = None,
        canonical: Callable[[str], str] = str,
        **display: Unpack[Display],
    ) -> list[T]:
        """Ask for `least` to `most` items, counted in `unit`. A GM can waive that count under `rule`.

        With `repeats` an item may be taken again. `budget` and `canonical` are as for `pick`.
        """
        question = self.ask(
            Picks(key, label, least=least, most=most, unit=unit, repeats=repeats, budget=budget, **display)
        )
        known = self._keep_known(question, menu, self._read_answer(question, list, "a list") or [], canonical)
        if not repeats and (twice := [name for name, times in Counter(known).items() if times > 1]):
            message = f"{join_words(twice, show=menu.name_of)} can be taken only once."
            self.error(key, message, code="repeated", blame=tuple(twice))
            known = list(dict.fromkeys(known))
        question.answer = known
        question.waived = not self.holds(rule)
        if least and least == most and question.about is None:
            self.show(Budget(least, unit, charges={question.key: len(known)}, exact=True, rule=rule))
        if (short := least - len(known)) > 0:
            self.todo(key, f"{counted(short, unit)} left to choose.", short, rule)
        elif most is not None and len(known) > most:
            message = f"You have {counted(len(known), unit)}, but may have only {most}."
            self.error(key, message, code="too-many", size=len(known) - most, rule=rule)
        return self._take_items(question, menu, known[: limits.ENTRIES])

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
        listed: bool = False,
        **display: Unpack[Display],
    ) -> dict[str, int]:
        """Ask for a rank in each item, and return those above 0 that were bought or `held` before.

        `cost` is the price of all ranks up to one. A `listed` answer is a list of single raises, as in an advance.
        It returns only what it raised, so that an advance does not go through a whole career.
        """
        held = held or {}

        def price(name: str, rank: int) -> Amount:
            return cost(menu.items[name], rank + 1) - cost(menu.items[name], rank)

        question = self.ask(Ranks(key, label, budget=budget, price=price, listed=listed, **display))
        asked = self._read_raises(question, menu, held) if listed else self._read_levels(question, menu, least)
        ranks = {} if listed else dict(held)
        ranks |= {name: max(rank, held.get(name, 0)) for name, rank in asked.items() if rank or least}
        spent: Amount = 0
        for option in self._describe_options(question, menu, ranks):
            item = menu.items[option.id]
            before = held.get(option.id, 0)
            rank = ranks.get(option.id, before)
            # An absurd rank is named in its own error, and kept out of every other message and control.
            option.rank = min(rank, limits.AMOUNT)
            option.floor = max(before, least)
            option.most = top = most if isinstance(most, int) else most(option.id)
            if option.closed and rank > before:
                self._report_closed(question, option)
            if option.chosen and not least <= rank <= top:
                safe = min(max(rank, least), top)
                bound = f"at least {least}" if safe == least else f"at most {figure(top)}"
                message = f"{option.name} must be {bound}, not {quoted(rank)}."
                self.error(key, message, code="out-of-range", size=abs(option.rank - safe), blame=(option.id,))
                ranks[option.id] = rank = max(min(rank, top), before)
            spent += cost(item, rank) - cost(item, before)
            option.cost = price(option.id, option.rank) if option.rank < top else None
            if option.rank >= top:
                option.closed = option.closed or f"{figure(top)} is the highest"
        question.answer = question.store({name: ranks[name] for name in asked if name in ranks})
        self.charge(budget, key, spent)
        return {name: rank for name, rank in ranks.items() if rank}

    def shortcuts(self, key: str, label: str, help: str = "") -> Shortcuts:
        """Offer ready answers. The game fills in the options once it has asked the questions that they answer."""
        return self.ask(Shortcuts(key, label, help=help))

    def _read_levels(self, question: Ranks, menu: Menu[T], least: int) -> dict[str, int]:
        saved = self._read_answer(question, dict, "an object of numbers") or {}
        levels = dict.fromkeys(menu.items, least) if least else {}
        if least and saved and (absent := [name for name in menu.items if name not in saved]):
            names = join_words(absent, show=menu.name_of)
            self.error(question.key, f"{names} must be at least {least}.", code="absent", blame=tuple(absent))
        for name in self._keep_known(question, menu, saved):
            if (level := as_whole_number(saved[name])) is None or level < 0:
                message = f"{menu.name_of(name)} must be a whole number from {least} up, not {quoted(saved[name])}."
                self.error(question.key, message, code=f"wrong-type:{name}")
            else:
                levels[name] = level
        return levels

    def _read_raises(self, question: Ranks, menu: Menu[T], held: Mapping[str, int]) -> dict[str, int]:
        raises = Counter(self._keep_known(question, menu, self._read_answer(question, list, "a list of raises") or []))
        return {name: held.get(name, 0) + times for name, times in raises.items()}

    def _keep_known(
        self, question: Choice, menu: Menu[T], names: Collection[Any], canonical: Callable[[str], str] = str
    ) -> list[str]:
        ids = [canonical(name) if isinstance(name, str) else None for name in names]
        if unknown := [name for name, key in zip(names, ids, strict=True) if key not in menu.items]:
            self._report_unknown(question, unknown, menu)
        return [key for key in ids if key is not None and key in menu.items]

    def _report_unknown(self, question: Choice, names: list[Any], menu: Menu[T]) -> None:
        words = str(names[0]).lower().split()
        meant = [spelling for gap in ("-", "_", "") if (spelling := gap.join(words)) in menu.items]
        hint = f" Did you mean {quoted(meant[0])}?" if meant else ""
        message = f"{question.label}: there is no {join_words(names, 'or', show=quoted)}.{hint}"
        self.error(question.key, message, code="unknown")

    def _describe_options(self, question: Choice, menu: Menu[T], chosen: Collection[str]) -> list[Option]:
        """Return the chosen options first, so that their problems come in one order whichever step is open."""
        question.kinds = menu.kinds
        question.prefixed = menu.prefixed
        described = {name: menu.describe(menu.items[name]) for name in dict.fromkeys(chosen)}
        for option in described.values():
            option.chosen = True
            self._mark_used(question, option)
        for name in menu.items if self.is_open else described:
            option = described.get(name) or menu.describe(menu.items[name])
            if option.chosen or not (option.entry and self.library.refusal(option.entry)):
                question.options.append(option)
        return [*described.values(), *(option for option in question.options if not option.chosen)]

    def _mark_used(self, question: Choice, option: Option) -> None:
        entry = option.entry
        if entry is None or (entry.kind, entry.id) in self.used:
            return
        self.used[entry.kind, entry.id] = entry
        if entry.source == "custom":
            self.ask_gm(question.key, f"The custom entry {entry.name}", self.library.in_words(entry), (option.id,))

    def _take_items(self, question: Choice, menu: Menu[T], names: list[str]) -> list[T]:
        """Pay for the chosen items, and return those that the rules allow."""
        chosen = {option.id: option for option in self._describe_options(question, menu, names) if option.chosen}
        for option in chosen.values():
            if option.closed:
                self._report_closed(question, option)
        if question.budget:
            self.charge(question.budget, question.key, sum(chosen[name].cost or 0 for name in names))
        return [menu.items[name] for name in names if not chosen[name].closed or chosen[name].rule]

    def _report_closed(self, question: Choice, option: Option) -> None:
        message = f"{option.name} is not allowed. {option.closed}."
        self.error(question.key, message, code="closed", blame=(option.id,), rule=option.rule)


def _is_prose(answer: str, menu: Menu[T]) -> bool:
    """Tell a written answer from a mistyped id, such as "stat:luck" or "Stat: MND"."""
    family, colon, _ = answer.lower().partition(":")
    if colon and any(name.startswith(family + colon) for name in menu.items):
        return False
    return bool(answer) and (not colon or " " in answer)
