"""What a GM does from the screen, to one combatant or several. Each change is all or nothing.

The caller checks the role. `who` and `targets` are keys, as `combatants` describes them.
"""

import secrets
from collections.abc import Collection, Sequence
from decimal import Decimal
from uuid import UUID

from django.db.models import Q, QuerySet

from characters.common.errors import Refused, Stale, naming_refusal
from characters.models import Member, PlayEvent
from characters.services import play
from characters.services.access import Access
from characters.services.combatants import (
    LockedBlock,
    act_on_combatants,
    change_fight,
    get_fight,
    load_accesses,
    make_block_key,
    party_on_screen,
)
from characters.services.dice import RANDOM
from characters.services.party import active_characters, campaign_characters
from characters.services.play_state import filter_undoable
from characters.services.play_store import lock_for_trade, play_transaction, refusing_play_errors
from characters.services.play_undo import strike_out, undo_together
from rulesets.core.play import fight, outcomes, trade
from rulesets.core.play.dice import Result
from rulesets.core.play.kit import BaseKit
from rulesets.core.play.outcomes import Outcome


def change_pools(gm: Member, targets: Collection[str], key: str, amount: int) -> list[PlayEvent]:
    """Damage several at once by an amount below 0, or heal them. Without a key it is the pool that takes hits."""
    _require_targets(targets)
    with refusing_play_errors():
        outcomes.check_amount(amount)
    return act_on_combatants(gm, targets, lambda kit: fight.take_hit(kit, -amount, key))


def change_pool(gm: Member, who: str, key: str, amount: int) -> list[PlayEvent]:
    """Change the very pool whose button was pressed."""

    def decide(kit: BaseKit) -> Outcome:
        if kit.is_mook and kit.pools.get(key) is kit.wounds:
            return fight.take_hit(kit, -amount)
        return outcomes.change_pool(kit, key, amount, awards=True, direct=True)

    return act_on_combatants(gm, [who], decide)


def apply_damage(gm: Member, targets: Collection[str], event_id: int) -> list[PlayEvent]:
    """Deal the total of a roll in the log, once to each target, though two GMs or two tabs may offer it."""
    _require_targets(targets)
    total = _get_result(gm, event_id).total
    if total < 1:
        raise Refused(f"A roll of {total} does no damage.")
    with change_fight(gm.campaign):
        dealt = gm.campaign.play_events.filter(pk__gt=event_id, answers=event_id, undone=False)
        for event in dealt:
            key = f"{make_block_key(event.block_id)}-{event.block_number}" if event.block_id else event.character_id
            if str(key) in targets:
                raise Stale(f"{event.name} has taken that roll already. To deal it again, type the amount.")
        return act_on_combatants(gm, targets, lambda kit: fight.take_hit(kit, total), answers=event_id)


def take_refund(gm: Member, who: str, key: str, event_id: int) -> list[PlayEvent]:
    """Give a character one of the things that it may take for surviving an enemy's roll."""
    result = _get_result(gm, event_id)
    with change_fight(gm.campaign):
        events = act_on_combatants(gm, [who], lambda kit: fight.take_refund(kit, result, key), answers=event_id)
        taken = PlayEvent.objects.filter(character=events[0].character_id, answers=event_id, undone=False)
        if taken.count() > result.refunds:
            raise Stale(f"{events[0].name} has taken all that {result.label} gives.")
    return events


def add_condition(gm: Member, targets: Collection[str], name: str) -> list[PlayEvent]:
    _require_targets(targets)
    return act_on_combatants(gm, targets, lambda kit: fight.add_condition(kit, name))


def remove_condition(gm: Member, who: str, key: str) -> list[PlayEvent]:
    return act_on_combatants(gm, [who], lambda kit: fight.remove_condition(kit, key))


def roll_for(
    gm: Member,
    who: str,
    key: str,
    extras: Collection[str] = (),
    dice: str = "",
    secret: bool = False,
    in_the_open: bool = False,
) -> list[PlayEvent]:
    """Make one of a card's rolls. An NPC's is secret unless it is `in_the_open`."""
    round_id = get_fight(gm.campaign).round_id if extras else ""

    def decide(kit: BaseKit) -> Outcome:
        # A card shows the extras of all its trays together.
        offered = {extra.key for roll, own in kit.offered() if roll.key == key for extra in own}
        return outcomes.roll(kit, RANDOM, key, offered & set(extras), dice, round_id=round_id)

    return act_on_combatants(gm, [who], decide, secret=secret, in_the_open=in_the_open and not secret)


def give_loot(
    gm: Member, to: UUID | None, money: Decimal, label: str, items: Sequence[tuple[str, str, int]]
) -> list[PlayEvent]:
    """Give money and items to one character or, with nobody named, deal them out over the party."""
    party = party_on_screen(gm.campaign)
    accesses = load_accesses(gm, party.filter(pk=to) if to else party)
    if not accesses:
        raise Stale("That character is no longer in the party." if to else "The party has nobody in it yet.")
    if not (money or items):
        raise Refused("Name some money or an item to give.")
    shares: list[list[tuple[str, str, int]]] = [[] for _ in accesses]
    dealt = 0
    for name, detail, count in items:
        for share, part in zip(shares, trade.deal(count, len(shares), dealt), strict=True):
            share += [(name, detail, part)] if part else []
        dealt += count
    batch = secrets.token_hex(8)
    events = []
    with play_transaction():
        purses = trade.split_money(money, len(shares))
        for locked, purse, share in zip(lock_for_trade(accesses), purses, shares, strict=True):
            with naming_refusal(locked.access.character), refusing_play_errors():
                if (outcome := trade.gain_loot(locked.kit, purse, label or "Loot", share)).text:
                    events.append(locked.save(outcome, batch=batch, from_screen=True))
    return events


def reset(gm: Member, key: str) -> list[PlayEvent]:
    """Apply a reset to the party, and to the NPCs that have been played."""
    characters = active_characters(gm.campaign).filter(Q(seat__npc=False) | Q(play__isnull=False))
    batch = secrets.token_hex(8)
    with play_transaction():
        # Always in one order, so that two GMs changing the whole party cannot deadlock.
        chosen = load_accesses(gm, characters.order_by("pk"))
        return [event for access in chosen if (event := play.reset(access, key, batch=batch, from_screen=True))]


def find_latest_batch(gm: Member) -> list[PlayEvent]:
    """Return the events of the GM's latest change from the screen that is not undone."""
    candidates = _filter_screen_changes(gm).filter(by=gm.user_id)
    latest = candidates.order_by("-id").values("batch")[:1]
    return list(candidates.filter(batch__in=latest).order_by("id"))


def undo(gm: Member, batch: str) -> list[PlayEvent]:
    """Undo every event of one of the GM's own batches, for those that are still in the campaign."""
    with change_fight(gm.campaign):
        targets = list(_filter_screen_changes(gm).filter(batch=batch))
        if targets and targets[0].by_id != gm.user_id:
            raise Refused("Another GM did that, and only they can undo it.")
        undone = [_undo_for_block(gm, event) for event in targets if event.block_id]
        if events := [event for event in targets if event.character_id]:
            character = campaign_characters(gm.campaign, binned=True).get(play_events=events[0])
            undone += undo_together(Access(character, gm.user, gm.role), events)
        return undone


def roll(gm: Member, dice: str, label: str = "", secret: bool = False, faces: str = "") -> PlayEvent:
    """Roll the GM's own dice, which belong to no character."""
    with play_transaction():
        result = outcomes.plain_roll(RANDOM, dice, label, faces).result
        return gm.campaign.play_events.create(by=gm.user, roll=result and result.as_json(), secret=secret)


def _filter_screen_changes(gm: Member) -> QuerySet[PlayEvent]:
    is_here = Q(character__seat__campaign=gm.campaign_id) | Q(block__isnull=False)
    return filter_undoable(gm.campaign.play_events.filter(is_here, from_screen=True))


def _undo_for_block(gm: Member, event: PlayEvent) -> PlayEvent:
    assert event.block is not None
    reverse = strike_out(event, event.block.play_events.filter(block_number=event.block_number), event.name)
    return LockedBlock(gm, event.block, event.block_number).save(reverse, effect=None)


def _get_result(gm: Member, event_id: int) -> Result:
    event = gm.campaign.play_events.filter(pk=event_id, undone=False).first()
    if event is None or event.result is None:
        raise Stale("That roll has been undone, or is not in this campaign's log.")
    return event.result


def _require_targets(targets: Collection[str]) -> None:
    if not targets:
        raise Refused("Tick at least one character.")
