"""Exact chances of dice, and the form in which a game shows them beside a choice.

They are worked out for the open step only, after `evaluate`, which therefore pays nothing for them.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, product
from typing import NamedTuple

from rulesets.core.evaluation import Evaluation
from rulesets.core.questions import Choice, Option, Step


@dataclass(frozen=True)
class Distribution:
    """All the throws of some dice, as the number of ways to get each total."""

    ways: Mapping[int, int]

    def at_least(self, target: int) -> Fraction:
        return Fraction(sum(ways for total, ways in self.ways.items() if total >= target), sum(self.ways.values()))

    def below(self, target: int) -> Fraction:
        return 1 - self.at_least(target)

    def above(self, target: int) -> Fraction:
        return self.at_least(target + 1)

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(total * ways for total, ways in self.ways.items()), sum(self.ways.values()))

    def plus(self, bonus: int) -> "Distribution":
        return Distribution({total + bonus: ways for total, ways in self.ways.items()})


@lru_cache(64)
def sum_dice(count: int, sides: int) -> Distribution:
    """Return the distribution of the sum of `count` dice."""
    ways = [1]
    for _ in range(count):
        # Each new total is reached from the `sides` totals below it, which is a difference of two running sums.
        running = list(accumulate([*[0] * sides, *ways, *[0] * (sides - 1)]))
        ways = [high - low for low, high in zip(running, running[sides:], strict=False)]
    return Distribution(dict(enumerate(ways, count)))


@lru_cache(16)
def keep_highest(count: int, sides: int, kept: int) -> Distribution:
    """Return the distribution of the sum of the `kept` highest dice. It counts every throw, so it suits a few dice."""
    throws = product(range(1, sides + 1), repeat=count)
    return Distribution(Counter(sum(sorted(throw)[-kept:]) for throw in throws))


def format_chance(chance: Fraction) -> str:
    """Write a chance in whole percent, with a half rounded up. Only what is impossible or certain is 0% or 100%."""
    if 0 < chance < Fraction(1, 100):
        return "under 1%"
    if Fraction(99, 100) < chance < 1:
        return "over 99%"
    return f"{int(chance * 100 + Fraction(1, 2))}%"


def format_mean(mean: Fraction) -> str:
    """Write an average to at most two decimals."""
    return f"{float(mean):,.2f}".rstrip("0").rstrip(".")


def compare_throw(distribution: Distribution, total: int) -> str:
    """Say how one total stands among all throws."""
    lower = distribution.below(total)
    higher = distribution.above(total)
    if not lower or not higher:
        return f"No throw is {'higher' if lower else 'lower'}."
    return f"Of all throws, {format_chance(lower)} are lower and {format_chance(higher)} are higher."


class Bar(NamedTuple):
    """One total in a chart. The tallest bar has a `height` of 100."""

    total: int
    height: int
    is_yours: bool


def draw_chart(distribution: Distribution, yours: int | None = None) -> list[Bar]:
    """Return a bar for each total, without the ends that are too unlikely to see unless the player's throw is there."""
    tallest = max(distribution.ways.values())
    shown = [total for total, ways in distribution.ways.items() if ways * 1000 >= tallest or total == yours]
    totals = range(min(shown), max(shown) + 1)
    return [Bar(total, max(2, 100 * distribution.ways[total] // tallest), total == yours) for total in totals]


@dataclass(frozen=True, kw_only=True)
class OddsPanel:
    """A box of odds: a few sentences, and perhaps a chart or a table."""

    title: str
    text: str
    chart: Sequence[Bar] = ()
    columns: Sequence[str] = ()
    """The table's headings. The first is that of the rows' names."""
    rows: Sequence[Sequence[str]] = ()
    note: str = ""
    after: str = ""
    """The key of the question that it follows. Without one it follows them all."""


@dataclass
class Odds:
    """The odds that one step shows. A game's `odds` function fills it in."""

    evaluation: Evaluation
    step: Step
    panels: list[OddsPanel] = field(default_factory=list)
    lines: dict[tuple[str, str], str] = field(default_factory=dict)
    """A sentence for an option, by its question's key and its id. With "" for an id, it is for the question."""

    def total(self, key: str) -> int:
        return int(self.evaluation.values.totals.get(key, 0))

    def options(self, key: str) -> Iterable[Option]:
        """Return the options of a question, or none if it is not asked."""
        question = self.evaluation.questions.get(key)
        return question.options if isinstance(question, Choice) else ()


def find_odds(evaluation: Evaluation, step: Step) -> Odds:
    """Work out the odds of the step that `evaluation` has opened."""
    odds = Odds(evaluation, step)
    if evaluation.game.odds:
        evaluation.game.odds(odds, evaluation.state)
    return odds
