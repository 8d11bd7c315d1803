"""The questions that a game can ask, as its evaluation hands them to forms, repairs and the generator.

`answer` is the part of the saved answer that could be read, in the shape that the file stores.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from random import Random
from typing import Any, Generic, Literal, NamedTuple, TypedDict, TypeVar

from rulesets.core.budget import Budget
from rulesets.core.character import Answers
from rulesets.core.entries import Entry, Kind
from rulesets.core.problems import Problem
from rulesets.core.words import Amount, counted, figure, signed

T = TypeVar("T")

ADVANCE_STEP = "advance-"
"""The key of an advance's step is this, followed by its number."""


@dataclass(slots=True)
class Option:
    """One thing on offer in a question, as the wizard shows it."""

    id: str
    name: str
    text: str = ""
    group: str = ""
    facts: Sequence[str] = ()
    """What choosing it changes, a few words each."""
    scores: Sequence[tuple[str, int, int]] = ()
    """The scores that it would give, as (name, score, change)."""
    odd: bool = False
    """It is legal but pointless, so it is never picked on the player's behalf."""
    closed: str = ""
    """Why the rules forbid it (for ranks: one more of it)."""
    rule: str = ""
    """The waivable rule that closes it. Chosen all the same, it counts on the sheet, so no waiver moves a number."""
    cost: Amount | None = None
    """Its price (for ranks: the next one's)."""
    entry: Entry | None = None
    chosen: bool = False
    rank: int = 0
    floor: int = 0
    """The rank that it cannot go below."""
    most: int = 0
    ceiling: int | None = None
    """The highest rank that is legal as things stand."""
    fills: Answers = field(default_factory=dict)
    """For a shortcut, the answers that it gives."""


@dataclass(frozen=True, slots=True)
class Menu(Generic[T]):
    """What may be chosen. An item is described only when chosen or shown, so long lists cost little."""

    items: Mapping[str, T]
    describe: Callable[[T], Option]
    kinds: tuple[Kind, ...] = ()
    """The kinds of custom entry that a player may add to it."""
    prefixed: bool = False
    """An entry's id here is "<kind>:<id>"."""

    def name_of(self, key: str) -> str:
        return self.describe(self.items[key]).name


def menu_of(names: Mapping[str, str], describe: Callable[[str], Option] | None = None) -> Menu[str]:
    """Make a menu of a fixed list, given from id to name."""
    return Menu({key: key for key in names}, describe or (lambda key: Option(key, names[key])))


Look = Literal["", "half", "aside", "chips", "list", "select", "pips", "ladder", "shop"]


class Display(TypedDict, total=False):
    """The keywords that every question takes. They are the fields of `Question` with the same names."""

    help: str
    look: Look
    about: tuple[str, str] | None
    locked: str


@dataclass(slots=True)
class Question:
    """One thing that the rules ask. Its key addresses the answer in the file."""

    key: str
    label: str
    _: KW_ONLY
    help: str = ""
    look: Look = ""
    """The control that suits it. Each question type lists those that it has."""
    about: tuple[str, str] | None = None
    """The question and option that this one follows up, such as a science's keyterm."""
    answer: Any = None
    locked: str = ""
    """Why the player cannot change it: the GM decides it."""


@dataclass(slots=True, kw_only=True)
class Text(Question):
    """A line of text, or with `long` several paragraphs."""

    long: bool = False
    required: bool = False
    private: bool = False
    story: bool = False
    """It is background that is not needed in play, so a printed sheet may leave it out."""
    example: str = ""


@dataclass(slots=True, kw_only=True)
class Lines(Question):
    """A written list: of strings, or with `columns` of objects."""

    least: int = 0
    unit: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    offered: Sequence[str] = ()
    """The first cells of rows that the campaign wants the player to complete."""


@dataclass(slots=True, kw_only=True)
class Switch(Question):
    """A yes or a no."""


@dataclass(slots=True, kw_only=True)
class Choice(Question):
    """A question with options. The opened step lists them all, and any other step only the chosen ones."""

    options: list[Option] = field(default_factory=list)
    budget: Budget | None = None
    kinds: tuple[Kind, ...] = ()
    prefixed: bool = False

    def refusal(self, option: Option) -> str:
        """Say why this option cannot be added as things stand, or ""."""
        if option.closed or self.budget is None or option.cost is None:
            return option.closed
        return self.budget.refusal(option.cost - self.refund)

    @property
    def refund(self) -> Amount:
        """What comes back to the budget when another option is taken."""
        return 0

    @property
    def exact(self) -> bool:
        """Whether it has a budget that must be spent in full."""
        return self.budget is not None and self.budget.exact

    @property
    def floors(self) -> dict[str, int]:
        return {option.id: option.floor for option in self.options}


@dataclass(slots=True, kw_only=True)
class Number(Choice):
    """A whole number, each of which costs 1 of its budget. Its options are suggestions, with the number as id."""

    least: int
    most: int
    default: int | None = None


@dataclass(slots=True, kw_only=True)
class Pick(Choice):
    """One option. It looks like cards, or with "select" like a drop-down list."""

    required: bool = True
    written: bool = False
    """The player may write an answer of their own in place of an option."""
    stored: Mapping[str, Any] = field(default_factory=dict)
    """The answer for an option, where that is not its id."""

    @property
    def refund(self) -> Amount:
        return self.budget.charges.get(self.key, 0) if self.budget else 0


@dataclass(slots=True, kw_only=True)
class Picks(Choice):
    """A list of options. With `repeats` it is shown as one slot for each pick."""

    least: int = 0
    most: int | None = None
    unit: str = ""
    repeats: bool = False
    waived: bool = False

    @property
    def single(self) -> bool:
        """Whether it takes exactly one, so that a new pick replaces the old."""
        return self.least == self.most == 1 and len(self.answer) <= 1 and not self.waived

    def refusal(self, option: Option) -> str:
        limited = not (self.repeats or self.single or self.waived)
        full = limited and self.most is not None and len(self.answer) >= self.most
        return Choice.refusal(self, option) or (f"You have chosen {self.most} already. Drop one first" if full else "")


@dataclass(slots=True, kw_only=True)
class Ranks(Choice):
    """A number for each option. Its looks are "pips", "ladder" and "shop"."""

    listed: bool = False
    """The answer is a list of single raises, as in an advance."""
    price: Callable[[str, int], Amount]
    """The cost of raising an option from this rank by one."""

    @property
    def is_shop(self) -> bool:
        """Whether its numbers count pieces of gear, and are not ranks."""
        return self.look == "shop"

    def describe_next_rank(self, option: Option) -> str:
        """Return a line such as "Piloting 3 costs 24 XP: 21 more to go", or "" where no price buys the next rank."""
        if option.closed or option.cost is None or self.budget is None:
            return ""
        short = f": {figure(option.cost - self.budget.left)} more to go" if self.budget.refusal(option.cost) else ""
        return f"{option.name} {option.rank + 1} costs {counted(option.cost, self.budget.unit)}{short}"

    def refusal(self, option: Option) -> str:
        # In play more will be earned, so a price out of reach is a goal.
        refusal = Choice.refusal(self, option)
        return (refusal and self.listed and self.describe_next_rank(option)) or refusal

    def store(self, ranks: Mapping[str, int]) -> dict[str, int] | list[str]:
        """Return the answer that gives these ranks."""
        if not self.listed:
            return {key: rank for key, rank in ranks.items() if rank}
        floors = self.floors
        return [key for key, rank in ranks.items() for _ in range(rank - floors[key])]

    @property
    def ranks(self) -> dict[str, int]:
        return {option.id: option.rank for option in self.options}


@dataclass(slots=True, kw_only=True)
class Shortcuts(Choice):
    """Ready answers to other questions, such as a sample race. Nothing is stored under its own key."""


@dataclass(slots=True, kw_only=True)
class Place(Choice):
    """Rolled scores, each put on one option."""

    scores: Sequence[int]
    signed: bool = False

    def format_score(self, score: int) -> str:
        return signed(score) if self.signed else figure(score)


@dataclass(slots=True, kw_only=True)
class DiceQuestion(Question):
    """A throw of dice. The rules ask for dice and never roll them."""

    sides: int
    count: int
    different: bool = False
    """Throw until `count` different faces have shown."""
    required: bool = True
    once: bool = False
    """The rules allow no second throw."""
    resets: tuple[str, ...] = ()
    """Answers that a new throw takes away."""
    captions: Sequence[str] = ()
    dropped: int | None = None
    result: str = ""

    def used(self, faces: Sequence[int]) -> list[int]:
        """Return the faces that count. Spare ones are kept in the file, and ignored."""
        if not self.different:
            return list(faces[: self.count])
        used: list[int] = []
        for face in faces:
            if not self.missing(used):
                break
            used.append(face)
        return used

    def missing(self, faces: Sequence[int]) -> int:
        return max(0, self.count - len(set(faces) if self.different else faces))

    def completed(self, faces: Sequence[int], chance: Random) -> list[int]:
        """Return the faces already thrown, followed by as many new ones as are missing."""
        thrown = list(faces)
        while missing := self.missing(thrown):
            thrown += [chance.randint(1, self.sides) for _ in range(missing)]
        return thrown


class Meter(NamedTuple):
    """A bar that shows progress, such as the way to the next tier."""

    label: str
    value: int
    total: int
    note: str = ""


@dataclass(slots=True)
class Step:
    """One page of the wizard, or one advance."""

    key: str
    title: str
    help: str = ""
    summary: str = ""
    questions: list[Question] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    budgets: list[Budget] = field(default_factory=list)
    meters: list[Meter] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    working: Sequence[str] = ()
    """Values to show with their sums laid out."""
    advance: int | None = None
    """Its place among the advances. None in creation."""
    capped_by: str = ""
    """On the first level that is too high, this is the key of the ruling that sets the highest."""
