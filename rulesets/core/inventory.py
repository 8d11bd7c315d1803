"""Joins what creation bought with what play has changed, into one purse and one inventory."""

from collections.abc import Iterable, Iterator
from typing import Any

from rulesets.core.belongings import Holding, Item
from rulesets.core.build import Build, name_with_count
from rulesets.core.entries import Entry
from rulesets.core.game import Game
from rulesets.core.library import Library
from rulesets.core.search import name_sort_key
from rulesets.core.values import Term

OWN_ID = "own"
"""The id of an item that is on no list begins with this."""
OWN_KIND = "gear"
"""The kind of a custom item, in a game that has no list of gear."""


def count_belongings(build: Build) -> None:
    """Fill in `build.holdings`, and make the values count today's money and only what is in use today."""
    belongings = build.character.belongings
    if belongings.money and (account := build.game.money):
        build.values.add_last(account.outgo, Term("Gained and spent in play", belongings.money))
    holdings = {key: _hold(build, key) for key in (*build.starting_gear, *belongings.items)}
    # Armor that was put on in play goes before what creation bought, and then the dearest.
    armor = [each for each in holdings.values() if each.is_armor and each.in_use]
    armor.sort(key=lambda each: (each.in_use > each.started, each.entry.cost or 0), reverse=True)
    for place, each in enumerate(armor):
        holdings[each.key] = each._replace(in_use=int(place == 0))
    for holding in holdings.values():
        if holding.in_use != holding.started:
            _recount_bonuses(build, holding)
    held = (each for each in holdings.values() if each.number or each.in_use)
    build.holdings = {each.key: each for each in sorted(held, key=lambda each: name_sort_key(each.name))}


def ask_about_items(build: Build) -> None:
    """Ask the GM's consent to each custom item with a bonus. A refusal only takes the bonus away."""
    for holding in build.holdings.values():
        if _needs_consent(holding):
            build.ask_gm("belongings", *_describe_ask(build.library, holding), refused="notice")


def collect_roll_bonuses(abilities: Iterable[Entry], holdings: Iterable[Holding]) -> dict[str, list[tuple[str, int]]]:
    """Return, by value key, the name and amount of each ability and item in use that adds to its rolls."""
    in_use = (each.entry for each in holdings if each.in_use and each.number and not each.is_refused)
    bonuses: dict[str, list[tuple[str, int]]] = {}
    for entry in (*abilities, *in_use):
        for key, amount in entry.roll_bonuses.items():
            bonuses.setdefault(key, []).append((entry.name, amount))
    return bonuses


def list_gear(library: Library) -> Iterator[Entry]:
    """Yield the entries that the table's list offers."""
    for kind in library.game.gear_kinds:
        yield from (entry for entry in library[kind].values() if not library.refusal(entry))


def find_by_name(library: Library, name: str) -> Entry | None:
    wanted = name.casefold()
    return next((entry for entry in list_gear(library) if entry.name.casefold() == wanted), None)


def get_own_kind(game: Game[Any]) -> str:
    return game.gear_kinds[0] if game.gear_kinds else OWN_KIND


def describe_bonuses(library: Library, entry: Entry) -> str:
    """Say what an item adds while it is in use."""
    values = (library.describe_bonus(key, amount) for key, amount in entry.bonuses.items())
    return ", ".join(filter(None, (*values, library.describe_use(entry).get("roll_bonuses"))))


def _hold(build: Build, key: str) -> Holding:
    item = build.character.belongings.items.get(key)
    if key in build.starting_gear:
        entry, started = build.starting_gear[key]
    else:
        entry = _identify(build.library, key, build.character.belongings.items[key])
        started = 0
    number = max(started + (item.count if item else 0), 0)
    # The first release went on counting the bonus of starting gear that was gone, and an upgrade changes no number.
    most_in_use = max(number, started) if entry.bonuses else number
    in_use = min(max(started + (item.in_use if item else 0), 0), most_in_use)
    holding = Holding(key, entry, number, in_use, started, build.game.is_armor(entry))
    if _needs_consent(holding):
        consent = build.get_consent(*_describe_ask(build.library, holding))
        return holding._replace(is_refused=consent is False or bool(build.library.refusal(entry)))
    return holding


def _identify(library: Library, key: str, item: Item) -> Entry:
    """Return what an item is. Only an entry with the figures of one of ours counts as ours."""
    game = library.game
    if entry := item.entry:
        ours = game.shipped.get(entry.kind, {}).get(entry.id)
        if ours and ours.source == entry.source and (ours.source == "book" or game.refresh_copy(entry) == ours):
            return ours
        return entry if entry.source == "campaign" else entry.model_copy(update={"source": "custom"})
    kind = get_own_kind(game)
    listed = (library[kind].get(key) if game.gear_kinds else None) or find_by_name(library, item.name)
    if listed and listed.replaces:
        listed = game.shipped[listed.kind][listed.id]  # An item without a copy is older than any replacement.
    if listed and item.detail in ("", listed.detail):
        return listed
    return Entry(kind=kind, id=OWN_ID, name=item.name, detail=item.detail)


def _needs_consent(holding: Holding) -> bool:
    entry = holding.entry
    has_bonus = entry.bonuses or entry.roll_bonuses or (holding.is_armor and entry.detail)
    return not holding.started and entry.source == "custom" and bool(has_bonus)


def _describe_ask(library: Library, holding: Holding) -> tuple[str, str]:
    """Describe all of an item, so that one consent covers no other and no more. Stored consents depend on this text."""
    entry = holding.entry
    facts = (entry.detail, describe_bonuses(library, entry), *library.describe_use(entry).values(), entry.text)
    return f"The custom item {name_with_count(entry, holding.number)}", " · ".join(dict.fromkeys(filter(None, facts)))


def _recount_bonuses(build: Build, holding: Holding) -> None:
    """Replace the terms that creation gave for an item by those of what is in use now."""
    entry = holding.entry
    kind = build.game.kind.get(entry.kind)
    allowed = (*build.game.adjustable, *(kind.bonuses if kind else ()))
    for key, amount in entry.bonuses.items():
        if key == build.lacked_value or not build.library.is_among(key, allowed):
            continue
        if holding.started:
            build.values.withdraw(key, Term(name_with_count(entry, holding.started), amount * holding.started))
        if holding.in_use and not holding.is_refused:
            build.add(key, amount * holding.in_use, name_with_count(entry, holding.in_use))
