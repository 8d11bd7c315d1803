"""Preparing encounters and their stat blocks, and bringing them onto the GM's screen. The caller checks the role."""

from collections.abc import Collection
from uuid import UUID

from characters.common.conflicts import require_unchanged
from characters.common.errors import Refused, Stale
from characters.common.hashing import fingerprint
from characters.models import Encounter, Fight, Member, StatBlock
from characters.models.fights import MOST_ENCOUNTER_NPCS, MOST_ENCOUNTERS, MOST_ON_SCREEN
from characters.services.combatants import change_fight, make_block_key
from characters.services.party import campaign_characters
from characters.services.turn_order import enter_order, leave_order, reset_fight
from rulesets.core import limits
from rulesets.core.play.stat_blocks import BlockStats

UNPLANNED = "Unplanned"


def create_encounter(gm: Member, name: str) -> Encounter:
    with change_fight(gm.campaign):
        if gm.campaign.encounters.count() >= MOST_ENCOUNTERS:
            raise Refused(f"A campaign holds at most {MOST_ENCOUNTERS} encounters. Delete one that you are done with.")
        return gm.campaign.encounters.create(name=name)


def rename_encounter(gm: Member, encounter: int, name: str) -> None:
    with change_fight(gm.campaign):
        found = _get_encounter(gm, encounter)
        found.name = name
        found.save(update_fields=["name"])


def copy_encounter(gm: Member, encounter: int) -> Encounter:
    """Make another like it, off the screen and with its stat blocks unhurt."""
    original = _get_encounter(gm, encounter)
    copy = create_encounter(gm, f"{original.name[: limits.LINE - 7]} (copy)")
    StatBlock.objects.bulk_create(StatBlock(encounter=copy, data=block.data) for block in original.blocks.all())
    copy.npcs.set(original.npcs.all())
    return copy


def delete_encounter(gm: Member, encounter: int) -> None:
    """Delete it with its stat blocks. Its generated NPCs stay in the campaign."""
    with change_fight(gm.campaign) as fight:
        found = _get_encounter(gm, encounter)
        _clear(gm, fight, found)
        found.delete()


def bring_encounter(gm: Member, encounter: int, fresh: bool = False) -> None:
    """Put an encounter on the screen, and into any fight. `fresh` first restores its stat blocks."""
    with change_fight(gm.campaign) as fight:
        found = _get_encounter(gm, encounter)
        if found.on_screen:
            return
        if fresh:
            found.blocks.update(states={})
            # What was done to them is gone, so Undo has nothing to take back.
            gm.campaign.play_events.filter(block__encounter=found).update(block=None)
        _show(gm, found)
        enter_order(gm, fight, _list_keys(found))


def clear_encounter(gm: Member, encounter: int) -> None:
    """Take an encounter off the screen, as it stands. A fight ends with the last of its NPCs."""
    with change_fight(gm.campaign) as fight:
        _clear(gm, fight, _get_encounter(gm, encounter))


def add_block(gm: Member, stats: BlockStats, encounter: int | None = None) -> StatBlock:
    """Add a stat block to an encounter or, with none named, straight to the screen."""
    with change_fight(gm.campaign) as fight:
        if encounter:
            found = _get_encounter(gm, encounter)
        elif unplanned := gm.campaign.encounters.filter(on_screen=True, name=UNPLANNED).first():
            found = unplanned
        else:
            found = create_encounter(gm, UNPLANNED)
            _show(gm, found)
        block = found.blocks.create(data=stats.as_json())
        _check_size(found)
        enter_order(gm, fight, [make_block_key(block.pk)])
        return block


def change_block(gm: Member, block: int, stats: BlockStats, seen: str) -> None:
    """Save a stat block. `seen` is the fingerprint of the data that the GM started from."""
    with change_fight(gm.campaign):
        found = _get_block(gm, block)
        if stats.as_json() != found.data:
            message = "This stat block was changed elsewhere, as shown above the form. Save again to replace that."
            require_unchanged(seen, fingerprint(found.data), message)
        found.data = stats.as_json()
        found.save(update_fields=["data"])
        _check_size(found.encounter)


def copy_block(gm: Member, block: int, encounter: int) -> None:
    add_block(gm, _get_block(gm, block).stats, encounter)


def delete_block(gm: Member, block: int) -> None:
    with change_fight(gm.campaign) as fight:
        found = _get_block(gm, block)
        leave_order(gm.campaign, fight, [make_block_key(found.pk)])
        found.delete()


def add_npcs(gm: Member, encounter: int, npcs: Collection[UUID]) -> None:
    """Put generated NPCs into an encounter. From then on they are on the screen only with one of their encounters."""
    with change_fight(gm.campaign) as fight:
        found = _get_encounter(gm, encounter)
        known = list(campaign_characters(gm.campaign).filter(pk__in=npcs, seat__npc=True).defer("undo"))
        if len(known) < len(set(npcs)):
            raise Stale("That NPC is no longer in this campaign.")
        found.npcs.add(*known)
        _check_size(found)
        if found.on_screen:
            enter_order(gm, fight, [str(npc.pk) for npc in known])


def remove_npc(gm: Member, encounter: int, npc: UUID) -> None:
    with change_fight(gm.campaign):
        npcs = _get_encounter(gm, encounter).npcs
        npcs.remove(*npcs.filter(pk=npc))


def _show(gm: Member, encounter: Encounter) -> None:
    if gm.campaign.encounters.filter(on_screen=True).count() >= MOST_ON_SCREEN:
        raise Refused(f"The screen holds {MOST_ON_SCREEN} encounters at once. Clear one first.")
    encounter.on_screen = True
    encounter.save(update_fields=["on_screen"])


def _clear(gm: Member, fight: Fight, encounter: Encounter) -> None:
    if not encounter.on_screen:
        return
    others = gm.campaign.encounters.filter(on_screen=True).exclude(pk=encounter.pk)
    staying = {str(pk) for pk in others.values_list("npcs", flat=True)}
    leave_order(gm.campaign, fight, set(_list_keys(encounter)) - staying)
    encounter.on_screen = False
    encounter.save(update_fields=["on_screen"])
    party = campaign_characters(gm.campaign).filter(seat__npc=False).values_list("pk", flat=True)
    if set(fight.keys) <= {str(pk) for pk in party}:
        reset_fight(fight)


def _list_keys(encounter: Encounter) -> list[str]:
    blocks = map(make_block_key, encounter.blocks.values_list("pk", flat=True))
    return [*blocks, *map(str, encounter.npcs.values_list("pk", flat=True))]


def _check_size(encounter: Encounter) -> None:
    if sum(block.stats.count for block in encounter.blocks.all()) + encounter.npcs.count() > MOST_ENCOUNTER_NPCS:
        raise Refused(f"An encounter holds at most {MOST_ENCOUNTER_NPCS} NPCs.")


def _get_encounter(gm: Member, pk: int) -> Encounter:
    if found := gm.campaign.encounters.filter(pk=pk).first():
        return found
    raise Stale("That encounter has been deleted.")


def _get_block(gm: Member, pk: int) -> StatBlock:
    if found := StatBlock.objects.filter(encounter__campaign=gm.campaign, pk=pk).first():
        return found
    raise Stale("That stat block has been deleted.")
