"""The content entries that one character can draw on."""

import re
from collections.abc import Iterable, Iterator, Mapping
from textwrap import shorten
from typing import Any

from rulesets.core.campaign_rules import NO_CAMPAIGN, CampaignRules
from rulesets.core.dice import Dice, DiceError
from rulesets.core.entries import ALL, ANY_POOL, POOL_FIELDS, Entry, Kind
from rulesets.core.game import Game
from rulesets.core.meanings import Meaning
from rulesets.core.questions import Menu, Option, menu_of
from rulesets.core.words import Amount, counted, join_words, quoted, signed

NO_MEANING = Meaning()
SHORT_LENGTH = 32
"""A short meaning that is made from an entry's text has at most so many characters."""


class Library:
    """Holds the game's entries, then the campaign's, then the character's own copies on top.

    A copy's figures always win. A copy of a Starter entry whose figures are still ours reads as that entry does today.
    """

    def __init__(
        self,
        game: Game[Any],
        carried: Iterable[Entry],
        *,
        starter: bool = True,
        campaign_rules: CampaignRules = NO_CAMPAIGN,
    ) -> None:
        self.game = game
        self._starter = starter
        self._campaign_rules = campaign_rules
        self._entries = {
            kind: {**entries, **campaign_rules.entries.get(kind, {})} for kind, entries in game.shipped.items()
        }
        self._menus: dict[tuple[str, ...], Menu[str]] = {}
        self.faults: list[tuple[Entry, str]] = []
        seen: set[tuple[str, str]] = set()
        admitted = []
        for entry in map(game.refresh_copy, carried):
            if fault := self._find_clash(entry, seen):
                self.faults.append((entry, fault))
            else:
                self._entries[entry.kind][entry.id] = entry
                admitted.append(entry)
            seen.add((entry.kind, entry.id))
        # Entries may refer to one another, so they are judged once all are in.
        judged = [(entry, list(self.find_faults(entry))) for entry in admitted]
        for entry, flaws in judged:
            self.faults += [(entry, message) for _, message in flaws]
            if flaws:
                del self._entries[entry.kind][entry.id]
        # Those made while judging may offer an entry that has just been thrown out.
        self._menus.clear()

    def __getitem__(self, kind: str) -> Mapping[str, Entry]:
        return self._entries[kind]

    def refusal(self, entry: Entry) -> str:
        """Say why the campaign does not allow the entry, or return ""."""
        campaign_rules = self._campaign_rules
        if "content" in campaign_rules.waived:
            return ""
        if entry.source == "starter" and not self._starter:
            return "Starter content is switched off"
        if entry.source == "custom" and not campaign_rules.custom_entries:
            return "Your table takes no custom entries"
        return "Your table does not use it" if entry.key in campaign_rules.barred else ""

    def find_update(self, copy: Entry) -> Entry | None:
        """Return what the campaign offers in place of a character's copy, if that differs from it."""
        offered = self._find_offered(copy)
        return offered if offered != copy else None

    def is_withdrawn(self, copy: Entry) -> bool:
        """Tell whether the campaign has deleted the entry of which this is a copy, and offers nothing in its place."""
        return copy.source == "campaign" and self._find_offered(copy) is None

    def _find_offered(self, copy: Entry) -> Entry | None:
        """Return the campaign's entry for a copy or, for a replacement that it does not have, the one replaced."""
        campaign_rules = self._campaign_rules
        if offered := campaign_rules.entries.get(copy.kind, {}).get(copy.id):
            return offered
        if campaign_rules.rulings is None or not (copy.source == "campaign" or copy.replaces):
            return None
        shipped = self.game.shipped.get(copy.kind, {}).get(copy.id)
        return shipped if shipped and (self._starter or shipped.source == "book") else None

    def mentioned(self, entry: Entry) -> Iterator[Entry]:
        """Return the other entries that this one cannot be read without."""
        # What a Starter entry rolls is shipped with it, and a copy would change files that were saved without one.
        rolled = () if entry.source == "starter" else (*entry.roll_bonuses, entry.attack)
        others = map(self.entry_of, (*entry.bonuses, *entry.requires, *rolled))
        return filter(None, (*others, self._entries[entry.kind].get(entry.follows)))

    def in_words(self, entry: Entry) -> str:
        """Describe an entry in one line, without its name. Stored consents depend on this text: see `ask_gm`."""
        kind = self.game.kind[entry.kind]
        option = self.option(entry)
        cost = "" if option.cost is None else counted(option.cost, kind.unit)
        sorts = [kind.named(entry, name) for name in ("group", "difficulty", "attribute")]
        needs = [f"Needs {self.label(key)} {least}" for key, least in sorted(entry.requires.items())]
        earlier = self._entries[entry.kind].get(entry.follows)
        after = f"After {earlier.name if earlier else entry.follows}" if entry.follows else ""
        replaced = self.game.shipped[entry.kind].get(entry.replaces)
        instead = f"In place of the book's {replaced.name}" if replaced else ""
        return " · ".join(filter(None, (kind.name, instead, cost, *sorts, *option.facts, *needs, after, entry.text)))

    def entry_of(self, key: str) -> Entry | None:
        """Return the entry that a value such as "skill:stealth" is named after."""
        family, _, name = key.partition(":")
        return self._entries.get(self.game.families.get(family, ""), {}).get(name)

    def label(self, key: str) -> str:
        if key in self.game.labels:
            return self.game.labels[key]
        if key == ANY_POOL:
            return "Any pool"
        entry = self.entry_of(key)
        return entry.name if entry else key

    def describe_bonus(self, key: str, amount: Amount) -> str:
        """Write a bonus to a value, as in "+2 Stealth"."""
        return f"{signed(amount)} {self.label(key)}"

    def meaning(self, key: str) -> Meaning:
        """Return what a value means. Its `short` and `line` are empty where the game does not say."""
        values = self.game.meanings.values
        own = values.get(key, NO_MEANING)
        if (entry := self.entry_of(key)) is None:
            return own
        family = values.get(key.removesuffix(entry.id), NO_MEANING)
        # A campaign's entry may give one of our ids another sense.
        is_ours = entry.source in ("book", "starter")
        short = own.short if is_ours else shorten(entry.text, SHORT_LENGTH, placeholder="…").removeprefix("…")
        return Meaning(short=short or family.short, text=entry.text or family.text)

    def allowed_keys(self, kind: Kind, field: str) -> tuple[str, ...]:
        """Return the value keys that one field of this kind's entries may name."""
        if field in POOL_FIELDS:
            return (*self.game.pools, ANY_POOL) if self.game.pools else ()
        keys: tuple[str, ...] = getattr(kind, field)
        return keys

    def describe_use(self, entry: Entry) -> dict[str, str]:
        """Return a phrase for each of the entry's use fields that is filled, by the field's name."""
        phrases = {}
        if entry.spends:
            phrases["spends"] = f"Costs {self.list_amounts(entry.spends)}"
        if entry.restores:
            phrases["restores"] = f"Restores {self.list_amounts(entry.restores)}"
        if entry.uses:
            phrases["uses"] = counted(entry.uses, "use|uses")
        if entry.roll_bonuses:
            rolls = (f"{signed(amount)} on {self.label(key)} rolls" for key, amount in entry.roll_bonuses.items())
            phrases["roll_bonuses"] = ", ".join(rolls)
        if entry.attack:
            phrases["attack"] = f"Attack: {self.label(entry.attack)}"
        if entry.carries:
            phrases["carries"] = f"Keyterms: {', '.join(entry.carries)}"
        return phrases

    def list_amounts(self, amounts: Mapping[str, int | str]) -> str:
        """Write an entry's `spends` or `restores`, as in "1 Focus and all Adrenaline"."""
        return join_words((self._describe_amount(*pair) for pair in amounts.items()), most=len(amounts))

    def _describe_amount(self, pool: str, amount: int | str) -> str:
        if pool == ANY_POOL:
            return f"{amount} of a pool of your choice"
        label = self.label(pool)
        # One of "Hit points" or "Combat ISPs" drops the plural, and one of "Focus" does not.
        return f"{amount} {re.sub(r'(?<=[^su])s$', '', label) if amount == 1 else label}"

    def expand(self, keys: Iterable[str]) -> list[str]:
        """Return value keys, with each family such as "skill:" written out."""
        expanded = []
        for key in keys:
            if key.endswith(":"):
                expanded += [key + name for name in self._entries[self.game.families[key[:-1]]]]
            else:
                expanded.append(key)
        return expanded

    def menu(self, keys: tuple[str, ...]) -> Menu[str]:
        """Return a menu of the values that `keys` expand to. It is cached, since many entries may offer it."""
        if keys not in self._menus:
            names = {key: self.label(key) for key in self.expand(keys)}
            self._menus[keys] = menu_of(names, lambda key: Option(key, names[key], self.meaning(key).short))
        return self._menus[keys]

    def option(self, entry: Entry, prefix: str = "") -> Option:
        kind = self.game.kind[entry.kind]
        facts = [entry.detail] if entry.detail else []
        facts += [self.describe_bonus(key, amount) for key, amount in entry.bonuses.items()]
        facts += [f"+1 to {n} {family}{'s' * (n > 1)} of your choice" for family, n in entry.choose.items()]
        if entry.keyterm:
            facts.append("Takes a keyterm")
        # The stat lines that we ship already say what their items do.
        said = ("restores", "uses", "roll_bonuses") if entry.detail and entry.source in ("book", "starter") else ()
        facts += [phrase for name, phrase in self.describe_use(entry).items() if name not in said]
        return Option(
            prefix + entry.id,
            entry.name,
            entry.text,
            kind.named(entry, "group"),
            facts,
            closed=(refusal := self.refusal(entry)),
            rule="content" if refusal else "",
            cost=kind.price(entry) if kind.unit else None,
            entry=entry,
        )

    def find_faults(self, entry: Entry) -> Iterator[tuple[str, str]]:
        """Yield (field, message) for each thing in an entry that its kind does not allow."""
        kind = self.game.kind[entry.kind]
        for name, allowed in kind.options.items():
            value = getattr(entry, name)
            if value not in allowed and (value or name in kind.needs):
                given = f", not {quoted(value)}" if value else ""
                yield name, f"its {name} must be {join_words(allowed, 'or')}{given}."
        if entry.cost is not None and kind.unit and entry.cost != kind.price(entry):
            yield "cost", "its cost must be a whole number."
        for key in entry.bonuses:
            if not self.is_among(key, kind.bonuses):
                yield "bonuses", f"{_with_article(kind)} cannot give a bonus to {quoted(key)}."
        for key in entry.requires:
            if key not in self.game.labels and not self.entry_of(key):
                yield "requires", f"it requires {quoted(key)}, which is not a value in {self.game.name}."
        for family, count in entry.choose.items():
            if family not in kind.choose:
                yield "choose", f"{_with_article(kind)} cannot give a bonus to a chosen {quoted(family)}."
            elif count > len(self.menu(kind.choose[family]).items):
                yield "choose", f"there are not {count} different {family}s to choose."
        if entry.follows and entry.follows not in self._entries[entry.kind]:
            yield "follows", f"it follows {quoted(entry.follows)}, which is not {_with_article(kind)}."
        yield from self._find_faults_of_use(entry, kind)

    def _find_faults_of_use(self, entry: Entry, kind: Kind) -> Iterator[tuple[str, str]]:
        for name in POOL_FIELDS:
            for key in getattr(entry, name):
                if key not in self.allowed_keys(kind, name):
                    yield name, f"it {name} {quoted(key)}, which is not a pool in {self.game.name}."
        for amount in entry.restores.values():
            if isinstance(amount, str) and amount != ALL and not _is_dice(amount):
                yield "restores", f'it restores {quoted(amount)}, which is not a number, "all" or dice such as 2d4.'
        for key in entry.roll_bonuses:
            if not self.is_among(key, kind.roll_bonuses):
                yield "roll_bonuses", f"{_with_article(kind)} cannot give a bonus on rolls of {quoted(key)}."
        if entry.attack and not self.is_among(entry.attack, kind.attack):
            yield "attack", f"{_with_article(kind)} cannot attack with {quoted(entry.attack)}."

    def is_among(self, key: str, allowed: tuple[str, ...]) -> bool:
        """Tell whether a value's key is one of `allowed`, in which "skill:" stands for every skill."""
        family, colon, _ = key.partition(":")
        if not colon:
            return key in allowed
        return f"{family}:" in allowed and self.entry_of(key) is not None

    def _find_clash(self, entry: Entry, seen: set[tuple[str, str]]) -> str:
        if entry.kind not in self._entries:
            return f"its kind must be {join_words(self._entries, 'or')}, not {quoted(entry.kind)}."
        if (entry.kind, entry.id) in seen:
            return f"another entry in this file has the id {quoted(entry.id)}."
        shipped = self.game.shipped[entry.kind].get(entry.id)
        is_in_book = self.game.is_in_book(entry.kind, entry.id)
        if entry.replaces and not is_in_book:
            return f"it replaces {quoted(entry.replaces)}, which is not in the book."
        if shipped and is_in_book and not entry.replaces and entry != shipped:
            return f"the id {quoted(entry.id)} belongs to the book's {shipped.name}."
        return ""


def _is_dice(text: str) -> bool:
    try:
        Dice.read(text)
    except DiceError:
        return False
    return True


def _with_article(kind: Kind) -> str:
    name = kind.name.lower()
    return f"{'an' if name[0] in 'aeiou' else 'a'} {name} entry"
