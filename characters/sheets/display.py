"""Sorts a character's sheet and kit into the cards of the one page that is both read and played."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from django.utils.functional import cached_property

from characters.models import Character, Fight, PlayRecord, Seat
from characters.services import play, trade
from characters.services.access import Access
from characters.services.combatants import build_character_card, load_cards, load_character_cards
from characters.services.play_state import MoneyEntry, RecentActivity, build_kit, list_last_payments
from characters.services.snapshots import CharacterStamp, read_stamps
from characters.services.table_dice import may_name_table_dice
from characters.services.turn_order import OrderLine, list_places
from rulesets.core.belongings import Holding
from rulesets.core.entries import ALL, ANY_POOL, Entry
from rulesets.core.inventory import describe_bonuses, list_gear
from rulesets.core.library import Library
from rulesets.core.play import outcomes
from rulesets.core.play import trade as trade_rules
from rulesets.core.play.dice import Roll
from rulesets.core.play.kit import Kit, Pool, Row, Tray
from rulesets.core.play.state import uses_key
from rulesets.core.problems import Problem
from rulesets.core.search import matches_search
from rulesets.core.sheet import Section, Sheet
from rulesets.core.values import Value
from rulesets.core.words import counted, figure, join_words

LISTED_GEAR = 150
"""The sheet carries so much of the table's list. The rest is found by searching."""
LISTED_PAYMENTS = 8


class Use(NamedTuple):
    """What a Use button needs."""

    key: str
    effect: str
    dice: str
    """The dice that it rolls, if any."""
    cost: dict[str, int]
    """What it is sure to take from each pool, so that the page can show that at once."""
    choices: list[Pool]
    """The pools to choose from, if the entry leaves that to the player."""


class ItemDisplay(NamedTuple):
    holding: Holding
    facts: str
    price: str
    pool: Pool | None
    use: Use | None
    rolls: list[Roll]
    unread: list[str]
    """The parts of its stat line whose dice cannot be read whole."""
    has_update: bool


class ListedItem(NamedTuple):
    entry: Entry
    group: str
    facts: str
    price: str


class GearList(NamedTuple):
    items: list[ListedItem]
    has_more: bool


def search_gear(library: Library, query: str = "") -> GearList:
    matching = (entry for entry in list_gear(library) if matches_search(query, entry.name, entry.group, entry.detail))
    items = [
        ListedItem(
            entry,
            entry.group or library.game.kind[entry.kind].name,
            _describe_facts(library, entry),
            _describe_price(library, entry),
        )
        for entry in islice(matching, LISTED_GEAR + 1)
    ]
    return GearList(items[:LISTED_GEAR], len(items) > LISTED_GEAR)


def _describe_facts(library: Library, entry: Entry) -> str:
    """Return an item's stat line and bonuses. The stat lines that we ship already say what helps a roll."""
    is_said = entry.detail and entry.source in ("book", "starter") and not entry.bonuses
    bonuses = "" if is_said else describe_bonuses(library, entry)
    return " · ".join(filter(None, (entry.detail, bonuses)))


def _describe_price(library: Library, entry: Entry) -> str:
    money = library.game.money
    return counted(entry.cost, money.unit) if money and entry.cost else ""


class SheetDisplay:
    """One reader's view of a character. `access` is None for a visitor by the share link.

    It evaluates nothing until it is drawn, so its tags are cheap. Without `has_party` it reads only the fellows' names.
    """

    def __init__(self, character: Character, access: Access | None, *, has_party: bool = False) -> None:
        self.character = character
        self.access = access
        self.record: PlayRecord = getattr(character, "play", None) or PlayRecord()
        self.can_play = access is not None and access.is_owner_or_gm
        self.recent = RecentActivity(access) if access else None
        self.may_enter_faces = access is not None and play.may_enter_faces(access)
        self.may_name_dice = access is not None and may_name_table_dice(access)
        self.fight: Fight | None = None
        self.fellows: list[CharacterStamp] = []
        if has_party and access and access.seat:
            self.fight = getattr(access.seat.campaign, "fight", None) or Fight(campaign=access.seat.campaign)
            self.fellows = read_stamps(trade.list_fellows(access))

    @cached_property
    def kit(self) -> Kit:
        return build_kit(self.character, self.record)

    @property
    def sheet(self) -> Sheet:
        return self.character.evaluation.sheet

    @cached_property
    def _sections(self) -> list[Section]:
        return [each for each in self.sheet.sections if self.can_play or not each.private]

    @cached_property
    def recipients(self) -> list[tuple[UUID, str]]:
        """The id and name of each fellow, to whom things can be handed."""
        names = [(each.pk, each.name) for each in self.fellows]
        if self.access and self.access.seat and self.fight is None:
            names = list(trade.list_fellows(self.access).values_list("pk", "name"))
        return [(pk, name or "Unnamed") for pk, name in names]

    def get_value(self, key: str) -> Value | None:
        return self.kit.evaluation.values.get(key)

    def show_total(self, value: Value) -> str:
        """Return a value as the sheet prints it, with any sign or unit."""
        return self._printed.get(value.key) or figure(value.total)

    @cached_property
    def _printed(self) -> dict[str, str]:
        return {line.value.key: line.shown for each in self._sections for line in each.lines if line.value}

    def list_sections(self, *styles: str) -> list[Section]:
        """Return the sections of these styles, without the gear, which has a card of its own."""
        sections = (each for each in self._sections if each.style in styles)
        kept = (replace(each, lines=[line for line in each.lines if not line.carried]) for each in sections)
        return [each for each in kept if each.lines]

    @property
    def number_sections(self) -> list[Section]:
        """The numbers that no tile or roll shows. What is left of the sections that those draw on is joined."""
        kit = self.kit
        shown = {*kit.pools, *(fact.value for fact in kit.facts)}
        shown |= {key for tray in kit.trays for row in tray.rows for key in row.values}
        shown |= {kit.game.money.outgo} if kit.game.money else set()
        sections = []
        others = []
        for section in self.list_sections("numbers"):
            lines = [line for line in section.lines if line.value and line.value.key not in shown]
            if len(lines) == len(section.lines):
                sections.append(section)
            else:
                others += lines
        return [*sections, Section("Other numbers", "numbers", others)] if others else sections

    @cached_property
    def needs_dice(self) -> bool:
        return any(roll.dice is None for tray in self.kit.trays for roll in tray.every)

    @staticmethod
    def list_rows(tray: Tray) -> list[Row]:
        """Return a tray's rows, and a row for each of its loose rolls."""
        return [*tray.rows, *(Row(roll.label, [roll]) for roll in tray.rolls)]

    def describe_row(self, row: Row) -> str:
        """Return a row's own note, and a few words on what the value that it is named after is good for."""
        is_own_value = row.values and self.kit.label(row.values[0]) == row.label
        meaning = self.kit.evaluation.library.meaning(row.values[0]).short if is_own_value else ""
        return " · ".join(filter(None, (row.note, meaning)))

    def describe_cost(self, roll_cost: dict[str, int]) -> str:
        return join_words(f"{amount} {self.kit.pools[key].label}" for key, amount in roll_cost.items())

    def find_use(self, entry: Entry | None, key: str = "") -> Use | None:
        """Return the Use button of an ability or, given its `key`, of an item."""
        if entry is None or not outcomes.is_usable(entry):
            return None
        phrases = self.kit.evaluation.library.describe_use(entry)
        effect = " · ".join(phrases[name] for name in ("spends", "restores") if name in phrases)
        dice = next((each for each in entry.restores.values() if isinstance(each, str) and each != ALL), "")
        cost = {name: price for name, price in entry.spends.items() if isinstance(price, int)}
        cost |= {uses_key(key): 1} if entry.uses else {}
        is_open = ANY_POOL in entry.spends or ANY_POOL in entry.restores
        choices = [self.kit.pools[name] for name in self.kit.game.pools if is_open and name in self.kit.pools]
        return Use(key or f"{entry.kind}:{entry.id}", effect, dice, cost, choices)

    @property
    def has_gear_list(self) -> bool:
        return any(list_gear(self.kit.evaluation.library))

    @property
    def items(self) -> list[ItemDisplay]:
        return [_describe_item(self, holding) for holding in self.kit.holdings.values()]

    @property
    def payments(self) -> list[MoneyEntry]:
        """The end of the ledger of play, for the owner. A GM reads the part since it joined on the ledger's page."""
        if self.access and self.access.is_owner and self.kit.evaluation.character.belongings.money:
            return list_last_payments(self.character, LISTED_PAYMENTS)
        return []

    @property
    def problems(self) -> list[Problem]:
        # A message may quote the answer that it is about, which could be a private one.
        problems = self.kit.evaluation.problems if self.can_play else []
        return [each for each in problems if each.severity != "notice" and not each.is_moot]

    def list_party(self, fight: Fight) -> list[OrderLine]:
        """Return the turn order and then the fellows who are not in it. Its own conditions put the character there."""
        own = build_character_card(self.character, self.kit)
        party = {card.key: card for card in (own, *load_character_cards(fight.campaign, self.fellows))}
        cards = party | load_cards(fight.campaign, [key for key in fight.keys if key not in party])
        if self.character.seat.standing != Seat.Standing.ACTIVE:
            del cards[own.key]
        places = list_places(fight, cards)
        placed = {place.card.key for place in places}
        others = [card for key, card in party.items() if key not in placed and (card is not own or self.kit.conditions)]
        return [*places, *(OrderLine(card, None, has_turn=False) for card in others)]

    def list_choices(self, keys: tuple[str, ...]) -> list[tuple[str, str]]:
        library = self.kit.evaluation.library
        return [(key, library.label(key)) for key in islice(library.expand(keys), LISTED_GEAR)]

    @property
    def attack_keys(self) -> tuple[str, ...]:
        return trade_rules.list_attacks(self.kit.game)


def _describe_item(display: SheetDisplay, holding: Holding) -> ItemDisplay:
    kit = display.kit
    entry = holding.entry
    rolls = kit.item_rolls(holding)
    # A roll that spends one of its uses is the way to use it.
    is_rolled = bool(rolls or entry.attack) and not (entry.spends or entry.restores)
    return ItemDisplay(
        holding,
        _describe_facts(kit.evaluation.library, entry),
        _describe_price(kit.evaluation.library, entry),
        kit.pools.get(uses_key(holding.key)),
        display.find_use(entry, holding.key) if holding.number and not is_rolled else None,
        rolls,
        [each.text for each in entry.stated_dice if each.dice is None],
        trade_rules.find_update(kit, holding) is not None,
    )
