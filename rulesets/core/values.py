"""Numbers that explain themselves."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from rulesets.core.words import Amount


def strip_family(key: str) -> str:
    """Return a key without its family: "skill:piloting" in an advance is "piloting" in creation."""
    return key.rpartition(":")[2]


class Term(NamedTuple):
    """One labelled amount in a value's sum."""

    label: str
    amount: Amount
    ruling: str = ""
    """The ruling that decided this term, and how."""
    unusual: bool = False
    """That ruling is not at its default."""
    advance: int | None = None
    """When it was added: in an advance, or with None at creation."""


@dataclass(frozen=True, slots=True)
class Value:
    """A number on the sheet, which is the sum of its terms."""

    key: str
    label: str
    terms: tuple[Term, ...]

    @property
    def total(self) -> Amount:
        return sum(term.amount for term in self.terms)


class Ledger(Mapping[str, Value]):
    """All of a character's values. Adding a term is the only way to change one."""

    def __init__(self, label: Callable[[str], str]) -> None:
        self._label = label
        self._terms: dict[str, list[Term]] = {}
        self._formulas: dict[str, list[Term]] = {}
        self._last: dict[str, Term] = {}
        self._totals: dict[str, Amount] = {}
        self.deriving = False
        """Terms added from now on are a value's formula, which reads best ahead of the bonuses to it."""

    def add(self, key: str, term: Term) -> None:
        """Add a term. A term of 0 only brings the value into being, unless an unusual ruling made it 0."""
        if term.amount or term.unusual:
            (self._formulas if self.deriving else self._terms).setdefault(key, []).append(term)
        self._totals[key] = self._totals.get(key, 0) + term.amount

    def add_last(self, key: str, term: Term) -> None:
        """Add the one term that play gives a value. It is listed after all others, and is none of its `entries`."""
        self._last[key] = term
        self._totals[key] = self._totals.get(key, 0) + term.amount

    def withdraw(self, key: str, term: Term) -> None:
        """Take out a term that no longer counts, such as that of armor which has been taken off."""
        if term in self._terms.get(key, ()):
            self._terms[key].remove(term)
            self._totals[key] -= term.amount

    def entries(self, key: str) -> list[Term]:
        """Return what was added to a value in the order of events, without its formula."""
        return self._terms.get(key, [])

    @property
    def totals(self) -> Mapping[str, Amount]:
        return self._totals

    def copy_totals(self) -> "Ledger":
        """Return a copy with the totals but not the terms, so that a long career is not copied at each advance."""
        copy = Ledger(self._label)
        copy._totals = dict(self._totals)
        return copy

    def __getitem__(self, key: str) -> Value:
        if key not in self._totals:
            raise KeyError(key)
        last = (self._last[key],) if key in self._last else ()
        return Value(key, self._label(key), (*self._formulas.get(key, ()), *self._terms.get(key, ()), *last))

    def __contains__(self, key: object) -> bool:
        return key in self._totals

    def __iter__(self) -> Iterator[str]:
        return iter(self._totals)

    def __len__(self) -> int:
        return len(self._totals)
