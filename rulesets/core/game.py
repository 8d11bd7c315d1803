"""What a game consists of, and how games are found."""

import importlib
import json
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import rulesets
from rulesets.core.campaign_rules import COMMON_RULES
from rulesets.core.entries import Entry, Kind
from rulesets.core.meanings import Glossary, Meanings
from rulesets.core.rulings import STARTER_CONTENT, Ruling
from rulesets.core.search import name_sort_key

if TYPE_CHECKING:
    from rulesets.core.build import Build
    from rulesets.core.evaluation import Evaluation
    from rulesets.core.odds import Odds
    from rulesets.core.play.fight import FightRules
    from rulesets.core.play.kit import Kit
    from rulesets.core.repairs import Pitfall
    from rulesets.core.sheet import Sheet

State = TypeVar("State")


class Start(NamedTuple):
    """The number that says how far along a new character is. In a levelled game it is the level."""

    key: str
    label: str
    least: int
    most: int
    usual: int | None = None
    """What a new campaign fixes it at, where the book leaves it to the GM."""


class Account(NamedTuple):
    """A currency whose comings and goings make a ledger."""

    unit: str
    income: str
    outgo: str
    """The value keys that collect each."""
    money: bool = False
    """It is also spent in play, outside advances."""


class SharedList(NamedTuple):
    """A list that a campaign's GM starts and each player adds one item to. Every character responds to each item."""

    key: str
    """The key of the `lines` question that holds a character's responses."""
    title: str
    item: str
    response: str
    """`item` and `response` are the nouns that the pages use, and the keys of a row in the character file."""
    help: str = ""

    @property
    def columns(self) -> dict[str, str]:
        return {self.item: self.item.capitalize(), self.response: f"Your {self.response}"}


@dataclass(frozen=True, eq=False)
class Game(Generic[State]):
    """A game's declarations and functions. `create` returns the state that the other functions are given."""

    id: str
    name: str
    pitch: str
    credit: str
    folder: Path
    labels: Mapping[str, str]
    """Value key to name."""
    create: Callable[["Build"], State]
    derive: Callable[["Build", State], None]
    lay_out: Callable[["Sheet", State], None]
    advance: Callable[["Build", State], None] | None = None
    play: Callable[["Kit", State], None] | None = None
    """Pools, rolls and resets. Without it, the sheet has its `pool` lines and a plain roller."""
    fight: "FightRules | None" = None
    """Initiative, mooks and the usual parts of a stat block. Without it, the GM sets the turn order."""
    families: Mapping[str, str] = field(default_factory=dict)
    """For values named after entries, such as "skill:stealth": the key's prefix to the entries' kind."""
    kinds: tuple[Kind, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    waivable: Mapping[str, str] = field(default_factory=dict)
    """The rules that a GM can lift for one character, from id to name."""
    adjustable: tuple[str, ...] = ()
    """The values that take an adjustment. "skill:" stands for every skill."""
    compared: tuple[str, ...] = ()
    """The values by which a party's members are compared."""
    start: Start | None = None
    creation_dice: bool = True
    """Whether creation asks for any dice. Without them, a campaign has no dice settings."""
    awards: Mapping[str, str] = field(default_factory=dict)
    """The numbers in an advance that the GM gives, from key to unit. Without any, the advance is itself the gift."""
    accounts: tuple[Account, ...] = ()
    shared_list: SharedList | None = None
    odds: Callable[["Odds", State], None] | None = None
    """The chances that the open step of the wizard shows."""
    pitfalls: Callable[["Evaluation", State], Iterable["Pitfall"]] | None = None
    """Choices that are legal but regrettable, which the wizard warns of."""
    gear_kinds: tuple[str, ...] = ()
    """The kinds of entry that can be bought and carried in play. Custom armor is of the last, other items the first."""
    is_armor: Callable[[Entry], bool] = lambda entry: False
    """Tells the items of which only one is worn at a time."""
    pools: tuple[str, ...] = ()
    """The pools that an entry may spend from or restore."""

    @property
    def levelled(self) -> bool:
        return self.advance is not None and not self.awards

    @property
    def money(self) -> Account | None:
        return next((account for account in self.accounts if account.money), None)

    def item_key(self, entry: Entry) -> str:
        """Return the key of an entry in the inventory: its id, or "<kind>:<id>" for any but the first kind of gear."""
        return entry.id if entry.kind not in self.gear_kinds[1:] else entry.key

    @cached_property
    def rules(self) -> Mapping[str, str]:
        """The rules that a GM can waive, from id to name: the game's own and the common ones."""
        ranged = self.start is not None and not self.levelled
        return {**self.waivable, **{key: name for key, name in COMMON_RULES.items() if ranged or key != "start"}}

    @cached_property
    def kind(self) -> Mapping[str, Kind]:
        return {kind.id: kind for kind in self.kinds}

    @cached_property
    def ruling(self) -> Mapping[str, Ruling]:
        return {ruling.key: ruling for ruling in (*self.rulings, STARTER_CONTENT)}

    @cached_property
    def shipped(self) -> Mapping[str, Mapping[str, Entry]]:
        """Book and Starter entries by kind and id, from the folder's book.json and starter.json."""
        entries: dict[str, dict[str, Entry]] = {kind.id: {} for kind in self.kinds}
        for source in ("book", "starter"):
            for row in self.data(source).get("content", ()):
                entries[row["kind"]][row["id"]] = Entry(**row, source=source)
        return entries

    @cached_property
    def meanings(self) -> Meanings:
        """What the game's values, options and terms mean, from the folder's meanings.json."""
        return Meanings(**self.data("meanings"))

    @cached_property
    def glossary(self) -> Glossary:
        return Glossary(self.meanings, self.labels)

    def is_in_book(self, kind: str, entry_id: str) -> bool:
        entry = self.shipped.get(kind, {}).get(entry_id)
        return entry is not None and entry.source == "book"

    def refresh_copy(self, entry: Entry) -> Entry:
        """Return today's Starter entry for a copy of it with the same figures. Any other entry is returned as it is."""
        original = self.shipped.get(entry.kind, {}).get(entry.id)
        if original is None or not entry.source == original.source == "starter":
            return entry
        is_same = entry == original or entry.model_copy(update={"text": original.text}).is_copy_of(original)
        return original if is_same else entry

    def data(self, name: str) -> dict[str, Any]:
        """Read one of the game's JSON files. A missing one counts as empty."""
        path = self.folder / f"{name}.json"
        return json.loads(path.read_bytes()) if path.exists() else {}


@cache
def games() -> Mapping[str, Game[Any]]:
    """Every package beside `core` is a game, and has a `GAME`."""
    names = [module.name for module in pkgutil.iter_modules(rulesets.__path__) if module.name != "core"]
    found = [importlib.import_module(f"rulesets.{name}").GAME for name in names]
    return {game.id: game for game in sorted(found, key=lambda game: name_sort_key(game.name))}
