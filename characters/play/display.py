"""Sorts the party, the encounters and the log into what the GM's screen shows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from characters.models import Encounter, Fight, Member, PlayEvent, StatBlock
from characters.services.combatants import Card, Combatant, blocks_on_screen, build_block_card, load_character_cards
from characters.services.game_sessions import divide_log, list_sessions
from characters.services.snapshots import CharacterStamp
from characters.services.turn_order import list_places
from rulesets.core.inventory import list_gear
from rulesets.core.play.fight import list_refunds
from rulesets.core.play.kit import DAMAGE, BaseKit, Extra, Kit, Pool, Refund, Reset, Row
from rulesets.core.play.stat_blocks import get_fight_rules

NPC_ROWS = 3
"""A generated NPC's card shows so many rows of rolls, and a player's one. The others are one tap further."""
LISTED_GEAR = 300


class ScreenDisplay:
    """One GM's view of the table. `events` is the end of the log, newest first."""

    def __init__(self, gm: Member, fight: Fight, stamps: Sequence[CharacterStamp], events: Sequence[PlayEvent]) -> None:
        campaign = gm.campaign
        self.campaign = campaign
        self.rules = get_fight_rules(campaign.game)
        self.fight = fight
        self._ordered = set(fight.keys)
        self.events = events
        self.cards = {card.key: card for card in load_character_cards(campaign, stamps)}
        self.party = [card for card in self.cards.values() if not card.is_npc]
        self.encounters = list(campaign.encounters.all())
        self.groups = self._group_npcs()
        self.places = list_places(fight, self.cards)
        self.turn = next((place.card for place in self.places if place.has_turn), None)
        sessions = list_sessions(campaign)
        self.session = next(iter(sessions), None)
        self.headings = divide_log(events, sessions)

    def _group_npcs(self) -> list[tuple[Encounter | None, list[Card]]]:
        """Return each encounter on the screen with its cards, and then the NPCs that are in none."""
        loose = {key: card for key, card in self.cards.items() if card.is_npc}
        groups: dict[int, list[Card]] = {each.pk: [] for each in self.encounters if each.on_screen}
        if groups:
            for block in blocks_on_screen(self.campaign).filter(encounter__in=groups):
                card = build_block_card(block, self.campaign)
                self.cards[card.key] = card
                groups[block.encounter_id].append(card)
        if groups and loose:
            for encounter, npc in Encounter.objects.filter(pk__in=groups).values_list("pk", "npcs"):
                groups[encounter] += [loose.pop(str(npc))] if str(npc) in loose else []
        named = [(each, groups[each.pk]) for each in self.encounters if each.on_screen]
        return [*named, (None, list(loose.values()))] if loose else [*named]

    @cached_property
    def _kits(self) -> list[Kit]:
        return [card.kit for card in self.cards.values() if isinstance(card.kit, Kit)]

    @cached_property
    def used_encounters(self) -> set[int]:
        """The ids of the encounters whose stat blocks have been played."""
        if all(each.on_screen for each in self.encounters):
            return set()
        played = StatBlock.objects.filter(encounter__campaign=self.campaign).exclude(states={})
        return set(played.values_list("encounter", flat=True))

    @property
    def resets(self) -> list[Reset]:
        return list({each.key: each for kit in self._kits for each in kit.resets}.values())

    @property
    def pool_names(self) -> dict[str, str]:
        """The pools to choose from beside the one that takes hits, by the game's names for them."""
        return {
            key: pool.label if pool.own or pool.track else card.kit.label(key)
            for card in self.cards.values()
            for key, pool in card.kit.pools.items()
            if not pool.item and key != self.rules.wounds
        }

    @property
    def conditions(self) -> list[str]:
        return sorted(
            {name for card in self.cards.values() for each in card.combatants for name in each.kit.conditions}
        )

    @cached_property
    def gear_names(self) -> list[str]:
        gear = list_gear(self._kits[0].evaluation.library) if self._kits else ()
        return [entry.name for entry in islice(gear, LISTED_GEAR)]

    @cached_property
    def needs_dice(self) -> bool:
        return any(roll.dice is None for kit in self._kits for tray in kit.trays for roll in tray.every)

    @cached_property
    def damage(self) -> PlayEvent | None:
        """The latest roll of damage, until it is applied, its roller rolls again or the session ends."""
        answered = {event.answers for event in self.events if not event.undone}
        rolled_since = set()
        for event in self.events:
            if self.session and self.session.ended_at and event.at < self.session.ended_at:
                break
            if event.result and not event.undone:
                roller = event.character_id or event.block_id
                if DAMAGE in event.result.tags:
                    is_open = event.pk not in answered and roller not in rolled_since and event.result.total > 0
                    return event if is_open else None
                rolled_since.add(roller)
        return None

    @staticmethod
    def can_hit(event: PlayEvent) -> bool:
        """Tell whether a roll in the log may be damage. Typed dice may be anything."""
        return bool(event.result and not event.undone and (DAMAGE in event.result.tags or event.result.typed))

    @cached_property
    def refundable_roll(self) -> PlayEvent | None:
        """The latest roll for whose survival an enemy may take a refund."""
        return next((each for each in self.events if each.result and each.result.refunds and not each.undone), None)

    def list_refunds(self, card: Card) -> tuple[int, list[Refund]]:
        """Return how many refunds a card may still take for `refundable_roll`, and those to choose from."""
        event = self.refundable_roll
        roller = self.cards.get(str(event.character_id)) if event else None
        if not (self.fight.token and event and event.result and roller and roller.is_npc != card.is_npc):
            return 0, []
        taken = Counter(str(each.character_id) for each in self.events if each.answers == event.pk and not each.undone)
        left = event.result.refunds - taken[card.key]
        return left, list_refunds(card.kit, event.result) if left > 0 else []

    def list_card_inputs(self, card: Card) -> list[object]:
        """Return all that a card is drawn from."""
        left, refunds = self.list_refunds(card)
        return [
            card.version,
            card is self.turn,
            self.fight.token and card.key in self._ordered,
            card.kit.list_used(self.fight.round_id),
            self.damage and self.damage.result and self.damage.result.total,
            self.needs_dice,
            self.refundable_roll and refunds and (self.refundable_roll.pk, left),
        ]

    def list_dialog_inputs(self) -> list[object]:
        """Return all that the dialogs are drawn from."""
        return [
            self.campaign.changed_at,
            [(each.pk, each.name, each.on_screen, each.pk in self.used_encounters) for each in self.encounters],
            [(card.key, card.name) for card in self.party],
            self.session and (self.session.number, self.session.ended_at),
            self.gear_names,
        ]

    @staticmethod
    def list_pools(combatant: Combatant) -> list[tuple[Pool, Pool]]:
        """Return each pool that a card shows, and a copy whose key and label also tell whose it is."""
        pools = (pool for pool in combatant.kit.pools.values() if not (pool.item or (pool.score and pool.full)))
        return [
            (pool, replace(pool, key=f"{combatant.key} {pool.key}", label=f"{combatant.name}: {pool.label}"))
            for pool in sorted(pools, key=lambda pool: not pool.large)
        ]

    @staticmethod
    def list_first_rows(card: Card) -> list[Row]:
        """Return the rolls on the face of a card.

        Where a row has a usual roll, that stands for it. A weapon's damage joins it from any other tray.
        """
        if not card.kit.trays:
            return []
        first, *others = card.kit.trays
        later = (row for tray in others for row in tray.rows if row.holding)
        damage = {row.holding: rolls for row in later if (rolls := [each for each in row.rolls if DAMAGE in each.tags])}
        rows = []
        for row in first.rows[: None if card.block else NPC_ROWS if card.is_npc else 1]:
            rolls = row.rolls
            if len(rolls) == len(first.columns):
                rolls = [replace(roll, short=column) for roll, column in zip(rolls, first.columns, strict=True)]
            usual = [roll for roll in rolls if roll.usual] or rolls
            rows.append(row._replace(rolls=usual + damage.get(row.holding, [])))
        return rows

    @staticmethod
    def list_extras(kit: BaseKit) -> list[Extra]:
        return list({extra.key: extra for tray in kit.trays for extra in tray.extras}.values())
