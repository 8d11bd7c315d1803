"""What a character can do at the table just now. A game's `play` fills it in, as `lay_out` does a sheet."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from rulesets.core.belongings import Holding
from rulesets.core.entries import Entry
from rulesets.core.evaluation import Evaluation
from rulesets.core.game import Game
from rulesets.core.inventory import collect_roll_bonuses
from rulesets.core.play.dice import Dice, Roll, Terms
from rulesets.core.play.state import PlayState, uses_key
from rulesets.core.rulings import ACTION_DICE, UNNAMED_DICE
from rulesets.core.search import name_sort_key
from rulesets.core.words import figure, signed

DAMAGE = "damage"
"""The tag of a weapon's damage roll."""
INITIATIVE = "initiative"
"""The tag of a roll for the turn order."""
CONDITION = "condition:"
"""A mark that begins so is a condition that the GM has named."""
DOWN = "Down"
"""The condition that takes a combatant out of the fight, whatever its pools say."""
ROUND = "round:"
"""A mark that begins so is something that has been used in one round."""


@dataclass(slots=True)
class Pool:
    """Something that runs down or fills up in play, such as hit points."""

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
    track: bool = False
    """It has no size, and counts up from 0."""
    item: bool = False
    """It holds an item's doses, charges or shots."""
    shield: str = ""
    """The pool that takes its damage for as long as that lasts."""

    @property
    def current(self) -> int:
        current = self.size - (self.spent if self.awarded or self.track else max(self.spent, 0))
        return current if self.harm else max(current, 0)

    @property
    def shown(self) -> str:
        return (signed if self.score else figure)(self.current)

    @property
    def size_shown(self) -> str:
        return (signed if self.score else figure)(self.size)

    @property
    def large(self) -> bool:
        return not self.score and (self.harm or self.track)

    @property
    def full(self) -> bool:
        return not self.track and self.current >= self.size

    @property
    def empty(self) -> bool:
        return self.current <= 0 and not (self.score or self.track)


class Move(NamedTuple):
    """A button that changes something without dice."""

    key: str
    label: str
    cost: Mapping[str, int] = {}
    mark: str = ""


class Fact(NamedTuple):
    """A number that is asked for in play and never rolled, such as a defence."""

    label: str
    shown: str
    value: str = ""
    """The key of the value whose sum explains it."""
    terms: Terms = ()
    """What play adds to that value."""
    note: str = ""


class Reset(NamedTuple):
    """A button that refills pools, such as a rest."""

    key: str
    label: str
    help: str
    pools: tuple[str, ...]
    each_session: bool = False
    """In a campaign, starting a session does it."""


class Refund(NamedTuple):
    """A change to a pool that may be taken for surviving an enemy's roll."""

    pool: str
    amount: int


class Alert(NamedTuple):
    """A state that the sheet announces, such as Dying, with the rolls and moves that it allows."""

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
    tag: str = ""
    """Only a roll with this tag can take it. While any other is made, it waits."""

    def fits(self, roll: Roll) -> bool:
        return not self.tag or self.tag in roll.tags


class Chance(NamedTuple):
    """Something that the player can do to a roll afterwards: add to it or, with nothing to add, throw it again."""

    key: str
    label: str
    tag: str
    adds: Terms = ()
    cost: Mapping[str, int] = {}
    times: int = 1


class Row(NamedTuple):
    """Rolls that stand on one line, such as a weapon's attack and damage."""

    label: str
    rolls: list[Roll]
    note: str = ""
    values: tuple[str, ...] = ()
    """The keys of the values that it rolls. It opens to their sums, and the sheet lists them nowhere else."""
    holding: str = ""
    """The key of the weapon that it rolls for, if any."""


@dataclass(slots=True)
class Tray:
    """Rolls that belong together. With `columns`, each row has a roll for each column."""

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


class BaseKit:
    """The pools and rolls of anybody in a fight, be it a character or a typed stat block."""

    def __init__(self, game: Game[Any], state: PlayState) -> None:
        self.game = game
        self.state = state
        self.pools: dict[str, Pool] = {}
        self.facts: list[Fact] = []
        self.alerts: list[Alert] = []
        self.trays: list[Tray] = []
        self.refunds: list[Refund] = []
        self.initiative: Roll | None = None
        self.is_mook = False

    @property
    def wounds(self) -> Pool | None:
        """The pool that takes a hit."""
        pools = [pool for pool in self.pools.values() if pool.large]
        return next((pool for pool in pools if pool.shield), next(iter(pools), None))

    @property
    def conditions(self) -> list[str]:
        return [mark.removeprefix(CONDITION) for mark in self.state.marks if mark.startswith(CONDITION)]

    @property
    def is_down(self) -> bool:
        is_spent = self.wounds is not None and self.wounds.empty
        return is_spent or DOWN in self.conditions or any(alert.level == "error" for alert in self.alerts)

    def list_used(self, round_id: str) -> list[str]:
        """Return what is allowed once a round, and has been used in this one."""
        prefix = f"{ROUND}{round_id} "
        return [mark.removeprefix(prefix) for mark in self.state.marks if mark.startswith(prefix)]

    def label(self, key: str) -> str:
        return self.game.labels.get(key, key.removeprefix("own:"))

    def affords(self, cost: Mapping[str, int]) -> bool:
        return all(self.pools[key].harm or self.pools[key].current >= amount for key, amount in cost.items())

    def offered(self) -> Iterable[tuple[Roll, list[Extra]]]:
        """Yield every roll that can be made, with the extras of its tray."""
        for tray in self.trays:
            yield from ((roll, tray.extras) for roll in tray.every)


class Kit(BaseKit):
    """The pools, rolls and resets that a character has in play. A game's `play` fills it in."""

    def __init__(self, evaluation: Evaluation, state: PlayState) -> None:
        game = evaluation.game
        super().__init__(game, state)
        self.evaluation = evaluation
        self.holdings = evaluation.holdings
        named = evaluation.rulings.get(ACTION_DICE.key, UNNAMED_DICE)
        self.table_dice = None if named == UNNAMED_DICE else Dice.read(named)
        """The dice that the table has named, for a game whose book gives none."""
        self.healing: list[Roll] = []
        """Rolls that are used as abilities are."""
        self.moves: list[Move] = []
        self.chances: list[Chance] = []
        self.resets: list[Reset] = []
        self._has_weapon_rows = False
        if game.play:
            game.play(self, evaluation.state)
        else:
            self._add_sheet_pools()
        if not self._has_weapon_rows and (weapons := self.weapon_rows()):
            self.trays.insert(0, Tray("weapons", "Weapons", rows=weapons))
        for key, own in state.pools.items():
            self.pools[key] = Pool(key, own.name, own.size, state.spent.get(key, 0), own=True)
        for holding in self.holdings.values():
            if size := holding.entry.uses * holding.number:
                key = uses_key(holding.key)
                self.pools[key] = Pool(key, holding.name, size, state.spent.get(key, 0), item=True)

    def total(self, key: str) -> int:
        return int(self.evaluation.values.totals.get(key, 0))

    def has(self, key: str) -> bool:
        return key in self.evaluation.values.totals

    def label(self, key: str) -> str:
        return self.evaluation.library.label(key)

    def family(self, prefix: str) -> list[str]:
        """Return the keys of a family's values, with those that only gear helps to roll."""
        keys = {key for key in (*self.evaluation.values, *self._roll_bonuses) if key.startswith(prefix)}
        return sorted(keys, key=lambda key: name_sort_key(self.label(key)))

    def term(self, key: str) -> tuple[str, int]:
        return self.label(key), self.total(key)

    def terms(self, key: str) -> Terms:
        """Return a value's term, and one for each thing in use that adds to its rolls."""
        return (self.term(key), *self._roll_bonuses.get(key, ()))

    def pool(self, key: str, label: str = "", *, note: str = "", harm: bool = False) -> Pool:
        self.pools[key] = Pool(key, label or self.label(key), self.total(key), self.state.spent.get(key, 0), note, harm)
        return self.pools[key]

    def bonus(
        self, key: str, label: str = "", *, more: Terms = (), note: str = "", tray: str = "Rolls", about: str = ""
    ) -> None:
        """Add a row that rolls the table's dice with a value, and `more` terms, to the tray of that title.

        `about` is the value that this one is worked out from, such as a modifier's attribute.
        """
        label = label or self.label(key)
        terms = ((label, self.total(key)), *self.terms(key)[1:], *more)
        row = Row(
            label,
            [Roll(f"bonus:{key}", label, self.table_dice, terms, is_check=True)],
            note,
            (about, key) if about else (key,),
        )
        if not (found := next((each for each in self.trays if each.title == tray), None)):
            self.trays.append(found := Tray(f"tray-{len(self.trays)}", tray))
        found.rows.append(row)

    def weapon_rows(self, attacks: Callable[[Entry], list[Roll]] = lambda _: [], damage: Terms = ()) -> list[Row]:
        """Return a row for each weapon that is carried. `attacks` gives a weapon's rolls to hit."""
        self._has_weapon_rows = True
        rows = []
        for holding in self.holdings.values():
            entry = holding.entry
            stated = [each for each in holding.entry.stated_dice if each.purpose == "damage"]
            if not holding.number or not (stated or entry.attack):
                continue
            shot = {uses_key(holding.key): 1} if entry.uses else {}
            rolls = [
                replace(roll, key=f"{roll.key}:{holding.key}", label=f"{entry.name}, to hit", cost=shot)
                for roll in attacks(entry)
            ]
            for place, each in enumerate(stated):
                # The class bonus goes on once, and a second lot of damage is an extra.
                key = f"damage:{holding.key}:{place}" if place else f"damage:{holding.key}"
                terms = () if place else damage
                rolls.append(Roll(key, f"{entry.name} damage", each.dice, terms, "Damage", tags=(DAMAGE,)))
            note = "" if [entry.detail] == [each.text for each in stated] else entry.detail
            values = (entry.attack,) if self.has(entry.attack) else ()
            rows.append(Row(entry.name, rolls, note, values, holding.key))
        return rows

    def item_rolls(self, holding: Holding) -> list[Roll]:
        """Return a roll for any dice in an item's stat line that are not damage. They take no bonus."""
        wounds = next((pool.key for pool in self.pools.values() if pool.harm), "")
        return [
            Roll(
                f"item:{holding.key}:{place}",
                f"{holding.name}: {each.text}",
                each.dice,
                cost={uses_key(holding.key): 1} if holding.entry.uses else {},
                heals=wounds if each.purpose == "healing" else "",
            )
            for place, each in enumerate(holding.entry.stated_dice)
            if holding.number and each.dice and each.purpose != "damage" and not holding.entry.restores
        ]

    def offered(self) -> Iterable[tuple[Roll, list[Extra]]]:
        yield from super().offered()
        urgent = (roll for alert in self.alerts for roll in alert.rolls)
        of_items = (roll for holding in self.holdings.values() for roll in self.item_rolls(holding))
        yield from ((roll, []) for roll in (*self.healing, *urgent, *of_items))

    @cached_property
    def abilities(self) -> dict[str, Entry]:
        """The entries that the character has besides gear, by "<kind>:<id>"."""
        used = self.evaluation.used.items()
        return {f"{kind}:{name}": entry for (kind, name), entry in used if kind not in self.game.gear_kinds}

    @cached_property
    def _roll_bonuses(self) -> dict[str, list[tuple[str, int]]]:
        return collect_roll_bonuses(self.abilities.values(), self.holdings.values())

    def _add_sheet_pools(self) -> None:
        money = self.game.money.outgo if self.game.money else ""
        for section in self.evaluation.sheet.sections:
            for line in section.lines:
                if line.pool and line.value and line.value.key != money:
                    self.pool(line.value.key, line.name, note=line.note)
