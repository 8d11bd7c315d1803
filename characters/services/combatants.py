"""Who is on the GM's screen, and how something is done to any one of them.

A card is a character or a stat block. A combatant is a character or one numbered copy of a stat block. Their keys are
a character's id, "block-7" and "block-7-2".
"""

import secrets
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from characters.common.errors import Stale, naming_refusal
from characters.models import Campaign, Character, Fight, Member, PlayEvent, StatBlock
from characters.services.access import Access
from characters.services.party import active_characters
from characters.services.play_store import LockedCharacter, describe_outcome, play_transaction, refusing_play_errors
from characters.services.snapshots import CharacterStamp, list_snapshots, load_snapshots, read_stamps
from rulesets.core.play.kit import BaseKit
from rulesets.core.play.outcomes import NOTHING, Outcome

GONE = "One of those is no longer in play here."


@dataclass
class Combatant:
    """A character, or the copy of a stat block that has this `number`."""

    key: str
    name: str
    kit: BaseKit
    number: int = 0


@dataclass
class Card:
    """A character or a stat block on the GM's screen. It takes one place in the turn order."""

    key: str
    name: str
    combatants: list[Combatant]
    character: Character | None = None
    block: StatBlock | None = None
    version: object = None
    """Changes with all that the card holds."""

    @property
    def kit(self) -> BaseKit:
        """The kit that it rolls with. The copies of a stat block all roll alike."""
        return self.combatants[0].kit

    @property
    def is_npc(self) -> bool:
        return self.character is None or self.character.seat.npc

    @property
    def down_count(self) -> int:
        return sum(each.kit.is_down for each in self.combatants)

    @property
    def is_down(self) -> bool:
        return self.down_count == len(self.combatants)


def make_block_key(pk: int) -> str:
    return f"block-{pk}"


def list_character_ids(keys: Collection[str]) -> list[str]:
    return [key for key in keys if not key.startswith("block-")]


def build_character_card(character: Character, kit: BaseKit, version: object = None) -> Card:
    key = str(character.pk)
    return Card(key, str(character), [Combatant(key, str(character), kit)], character, version=version)


def load_character_cards(campaign: Campaign, stamps: Sequence[CharacterStamp]) -> list[Card]:
    """Return the cards of some of a campaign's characters. Only those that have changed are evaluated."""
    return [
        build_character_card(snapshot.character, snapshot.build_kit(stamp.play_state), (snapshot.tag, stamp.play_state))
        for snapshot, stamp in load_snapshots(campaign, stamps)
    ]


def build_block_card(block: StatBlock, campaign: Campaign) -> Card:
    key = make_block_key(block.pk)
    copies = [
        Combatant(f"{key}-{number}", block.stats.name_copy(number), block.build_kit(campaign, number), number)
        for number in range(1, block.stats.count + 1)
    ]
    version = (block.data, block.states, block.encounter_id, campaign.rulings)
    return Card(key, block.stats.title, copies, block=block, version=version)


def read_stamps_on_screen(campaign: Campaign, ids: Collection[str] | None = None) -> list[CharacterStamp]:
    """Return the stamps of the active characters, or of those with `ids`, but for NPCs that wait in an encounter."""
    characters = active_characters(campaign)
    stamps = read_stamps(characters if ids is None else characters.filter(pk__in=ids))
    if not any(stamp.is_npc for stamp in stamps):
        return stamps
    places = set(campaign.encounters.values_list("npcs", "on_screen"))
    return [each for each in stamps if not each.is_npc or (each.pk, True) in places or (each.pk, False) not in places]


def party_on_screen(campaign: Campaign) -> QuerySet[Character]:
    return active_characters(campaign).filter(seat__npc=False).defer("undo")


def blocks_on_screen(campaign: Campaign) -> QuerySet[StatBlock]:
    return StatBlock.objects.filter(encounter__campaign=campaign, encounter__on_screen=True)


def load_cards(campaign: Campaign, keys: Collection[str]) -> dict[str, Card]:
    """Return the cards on the screen that have these keys."""
    cards: list[Card] = []
    if ids := list_character_ids(keys):
        cards += load_character_cards(campaign, read_stamps_on_screen(campaign, ids))
    if len(ids) < len(keys):
        blocks = (each for each in blocks_on_screen(campaign) if make_block_key(each.pk) in keys)
        cards += (build_block_card(block, campaign) for block in blocks)
    return {card.key: card for card in cards}


def get_fight(campaign: Campaign) -> Fight:
    fight = Fight.objects.filter(campaign=campaign).first() or Fight()
    fight.campaign = campaign
    return fight


@contextmanager
def change_fight(campaign: Campaign) -> Iterator[Fight]:
    """Lock the campaign's fight, and save it afterwards. Lock it before any character."""
    with play_transaction():
        fight = Fight.objects.select_for_update().get_or_create(campaign=campaign)[0]
        yield fight
        fight.version += 1
        fight.save()


class LockedBlock:
    """One copy of a stat block, to which one outcome can be saved, as it can to a `LockedCharacter`."""

    def __init__(self, gm: Member, block: StatBlock, number: int) -> None:
        self.gm = gm
        self.block = block
        self.number = number
        self.kit = block.build_kit(gm.campaign, number)

    def save(self, outcome: Outcome, *, in_the_open: bool = False, **columns: Any) -> PlayEvent:
        block = self.block
        if outcome.effect != NOTHING:
            block.states[str(self.number)] = self.kit.state.after(outcome.effect).as_json()
            block.save(update_fields=["states"])
        fields = describe_outcome(outcome) | columns | {"secret": not (in_the_open and outcome.result)}
        return PlayEvent.objects.create(
            campaign=self.gm.campaign,
            block=block,
            block_number=self.number,
            by=self.gm.user,
            name=block.stats.name_copy(self.number) if self.number else block.stats.name,
            **fields,
        )


def act_on_combatants(
    gm: Member, keys: Collection[str], decide: Callable[[BaseKit], Outcome], **columns: Any
) -> list[PlayEvent]:
    """Save what `decide` makes of each combatant's kit, all or none, as one batch for Undo.

    A stat block's own key stands for none of its copies in particular, and serves for its rolls.
    """
    batch = secrets.token_hex(8)
    events = []
    with play_transaction():
        for name, locked in _lock_combatants(gm, set(keys)):
            with naming_refusal(name), refusing_play_errors():
                outcome = decide(locked.kit)
                if outcome.text or outcome.result:
                    award = any(n < 0 and locked.kit.pools[key].awarded for key, n in outcome.effect.spent.items())
                    events.append(locked.save(outcome, batch=batch, from_screen=True, award=award, **columns))
    return events


def load_accesses(gm: Member, characters: QuerySet[Character]) -> list[Access]:
    """Return the GM's access to each character. Those that the screen has shown are not evaluated again."""
    return [Access(each.copy_character(), gm.user, gm.role) for each in list_snapshots(gm.campaign, characters)]


def _lock_combatants(gm: Member, keys: set[str]) -> list[tuple[str, LockedCharacter | LockedBlock]]:
    locked: list[tuple[str, LockedCharacter | LockedBlock]] = []
    ids = list_character_ids(keys)
    if len(ids) < len(keys):
        with change_fight(gm.campaign):
            for block in blocks_on_screen(gm.campaign):
                key = make_block_key(block.pk)
                numbers = {key: 0} | {f"{key}-{number}": number for number in range(1, block.stats.count + 1)}
                chosen = (number for each, number in numbers.items() if each in keys)
                locked += ((block.stats.name_copy(number), LockedBlock(gm, block, number)) for number in chosen)
    # Always in one order, so that two GMs changing the whole party cannot deadlock.
    accesses = load_accesses(gm, active_characters(gm.campaign).filter(pk__in=ids).order_by("pk"))
    locked += ((str(access.character), LockedCharacter(access)) for access in accesses)
    if len(locked) < len(keys):
        raise Stale(GONE)
    return locked
