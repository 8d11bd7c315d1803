"""What a game consists of, and how games are found."""

import importlib
import json
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import rulesets
from rulesets.core.entries import Entry, Kind
from rulesets.core.rulings import STARTER_CONTENT, Ruling

if TYPE_CHECKING:
    from rulesets.core.build import Build
    from rulesets.core.sheet import Sheet

State = TypeVar("State")


@dataclass(frozen=True, eq=False)
class Game(Generic[State]):
    """`create` returns whatever the game's other functions need to know of the choices."""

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
    families: Mapping[str, str] = field(default_factory=dict)
    """For values named after entries, such as "skill:stealth": the key's prefix to the entries' kind."""
    kinds: tuple[Kind, ...] = ()
    rulings: tuple[Ruling, ...] = ()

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

    def data(self, name: str) -> dict[str, Any]:
        """One of the game's JSON files. Each is optional."""
        path = self.folder / f"{name}.json"
        return json.loads(path.read_bytes()) if path.exists() else {}


@cache
def games() -> Mapping[str, Game[Any]]:
    """Every package beside `core` is a game, and has a `GAME`."""
    names = [module.name for module in pkgutil.iter_modules(rulesets.__path__) if module.name != "core"]
    found = [importlib.import_module(f"rulesets.{name}").GAME for name in names]
    return {game.id: game for game in sorted(found, key=lambda game: game.name.casefold())}
