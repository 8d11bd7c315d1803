"""What a character can do at the table just now. A game's `play` fills it in, as `lay_out` does a sheet."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rulesets.core.entries import Entry
from rulesets.core.evaluation import Evaluation
from rulesets.core.play.dice import Dice, Roll, Terms
from rulesets.core.play.state import PlayState
from rulesets.core.search import name_sort_key
from rulesets.core.words import Amount, figure, signed

SMALL_POOL = 15
"""A larger pool gets a box for the amount."""


@dataclass(slots=True)
class Pool:
    key: str
    label: str
    size: int
    spent: int
    note: str = ""
    harm: bool = False
    """It takes damage, which goes on below 0. Any other pool is spent, and only while it lasts."""
    awarded: bool = False
    """The GM can raise it above its size."""
    score: bool = False
    """A stat that can be damaged. It stays out of the way until it is."""
    clears: tuple[str, ...] = ()
    """The marks that a loss takes away."""
    own: bool = False

    @property
    def current(self) -> int:
        current = self.size - (self.spent if self.awarded else max(self.spent, 0))
        return current if self.harm else max(current, 0)

    @property
    def shown(self) -> str:
        return (signed if self.score else figure)(self.current)

    @property
    def size_shown(self) -> str:
        return (signed if self.score else figure)(self.size)

    @property
    def large(self) -> bool:
        return not self.score and (self.harm or self.size > SMALL_POOL)

    @property
    def full(self) -> bool:
        return self.current >= self.size

    @property
    def empty(self) -> bool:
        return self.current <= 0 and not self.score


class Move(NamedTuple):
    """A button that changes something without dice."""

    key: str
    label: str
    cost: Mapping[str, int] = {}
    mark: str = ""


class Reset(NamedTuple):
    key: str
    label: str
    help: str
    pools: tuple[str, ...]


class Alert(NamedTuple):
    title: str
    text: str
    level: Literal["error", "warning"] = "error"
    rolls: tuple[Roll, ...] = ()
    moves: tuple[Move, ...] = ()


class Extra(NamedTuple):
    """Something that the player can add to a roll beforehand."""

    key: str
    label: str
    apply: Callable[[Roll], Roll]
    group: str = ""
    """At most one of a group goes on a roll."""
    price: str = ""


class Chance(NamedTuple):
    """Something that the player can do to a roll afterwards: add to it or, with nothing to add, throw it again."""

    key: str
    label: str
    tag: str
    adds: Terms = ()
    cost: Mapping[str, int] = {}
    times: int = 1


class Row(NamedTuple):
    label: str
    rolls: list[Roll]
    note: str = ""


@dataclass(slots=True)
class Tray:
    """Rolls that belong together: loose buttons, or a table of them."""

    key: str
    title: str
    rolls: list[Roll] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    extras: list[Extra] = field(default_factory=list)
    help: str = ""

    @property
    def every(self) -> list[Roll]:
        return [*self.rolls, *(roll for row in self.rows for roll in row.rolls)]


class Carried(NamedTuple):
    """An item of gear. The character has `number` of it now, and had `started` before play."""

    key: str
    name: str
    detail: str
    number: int
    started: int


class Kit:
    def __init__(self, evaluation: Evaluation, state: PlayState) -> None:
        self.evaluation = evaluation
        self.state = state
        self.game = game = evaluation.game
        self.account = next((account for account in game.accounts if account.money), None)
        self.pools: dict[str, Pool] = {}
        self.facts: list[tuple[str, str]] = []
        """Numbers that are asked for in play and never rolled."""
        self.alerts: list[Alert] = []
        self.trays: list[Tray] = []
        self.bonuses: list[Roll] = []
        """What the plain roller can add to the player's own dice."""
        self.healing: list[Roll] = []
        """Rolls that stand with the pools."""
        self.moves: list[Move] = []
        self.chances: list[Chance] = []
        self.resets: list[Reset] = []
        self.gear_kind = ""
        self.items: dict[str, Carried] = {}
        self.carry("", {})
        if game.play:
            game.play(self, evaluation.state)
        else:
            self._add_sheet_pools()
        for key, own in state.pools.items():
            self.pools[key] = Pool(key, own.name, own.size, state.spent.get(key, 0), own=True)

    def total(self, key: str) -> int:
        return int(self.evaluation.values.totals.get(key, 0))

    def has(self, key: str) -> bool:
        return key in self.evaluation.values

    def label(self, key: str) -> str:
        return self.evaluation.library.label(key)

    def family(self, prefix: str) -> list[str]:
        keys = [key for key in self.evaluation.values if key.startswith(prefix)]
        return sorted(keys, key=lambda key: name_sort_key(self.label(key)))

    def term(self, key: str) -> tuple[str, int]:
        return self.label(key), self.total(key)

    def pool(self, key: str, label: str = "", *, note: str = "", harm: bool = False) -> Pool:
        self.pools[key] = Pool(key, label or self.label(key), self.total(key), self.state.spent.get(key, 0), note, harm)
        return self.pools[key]

    def bonus(self, key: str, label: str = "") -> None:
        label = label or self.label(key)
        self.bonuses.append(Roll(f"bonus:{key}", label, None, ((label, self.total(key)),)))

    def carry(self, kind: str, counts: Mapping[str, int]) -> None:
        """Set the starting gear, and work out what is carried after the gains and losses of play."""
        self.gear_kind = kind
        entries = {key: self.evaluation.library[kind][key] for key in counts}
        items = {key: Carried(key, each.name, each.detail, counts[key], counts[key]) for key, each in entries.items()}
        for key, item in self.state.items.items():
            start = items.get(key, Carried(key, item.name, item.detail, 0, 0))
            items[key] = start._replace(number=max(start.started + item.count, 0))
        held = (item for item in items.values() if item.number or item.started)
        self.items = {item.key: item for item in sorted(held, key=lambda item: name_sort_key(item.name))}

    @property
    def gear(self) -> Iterable[Entry]:
        """The game's list, from which items can be added."""
        return self.evaluation.library[self.gear_kind].values() if self.gear_kind else ()

    def weapons(self, terms: Terms = ()) -> list[Roll]:
        """Return a damage roll for each carried item that has dice in its stat line."""
        return [
            Roll(f"damage:{item.key}", f"{item.name} damage", dice, terms, short=item.name)
            for item in self.items.values()
            if item.number and (dice := Dice.within(item.detail))
        ]

    def affords(self, cost: Mapping[str, int]) -> bool:
        return all(self.pools[key].harm or self.pools[key].current >= amount for key, amount in cost.items())

    @property
    def money(self) -> Amount:
        start = self.evaluation.values.totals.get(self.account.outgo, 0) if self.account else 0
        return start + self.state.money

    def offered(self) -> Iterable[tuple[Roll, list[Extra]]]:
        for tray in self.trays:
            yield from ((roll, tray.extras) for roll in tray.every)
        urgent = (roll for alert in self.alerts for roll in alert.rolls)
        yield from ((roll, []) for roll in (*self.bonuses, *self.healing, *urgent))

    def _add_sheet_pools(self) -> None:
        money = self.account.outgo if self.account else ""
        for section in self.evaluation.sheet.sections:
            for line in section.lines:
                if line.pool and line.value and line.value.key != money:
                    self.pool(line.value.key, line.name, note=line.note)
