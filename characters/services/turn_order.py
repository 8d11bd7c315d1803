"""The turn order and the round of a campaign's fight. The caller checks that it is a GM who changes them."""

import secrets
from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from characters.common.errors import Refused, Stale
from characters.models import Campaign, Fight, Member, PlayEvent
from characters.services.combatants import (
    GONE,
    Card,
    act_on_combatants,
    blocks_on_screen,
    change_fight,
    load_cards,
    make_block_key,
)
from characters.services.dice import RANDOM
from characters.services.party import active_characters
from rulesets.core.play.dice import Result
from rulesets.core.play.kit import INITIATIVE
from rulesets.core.play.outcomes import roll_initiative
from rulesets.core.play.stat_blocks import get_fight_rules

OWN_ROLL_LASTS = timedelta(minutes=5)
"""A player who has just rolled initiative on the sheet keeps that roll."""
AT_ONCE = timedelta(seconds=1)
"""Two GMs who press within this time mean one turn, though the second one's page may show the next already."""
MOST_IN_ORDER = 100


class OrderLine(NamedTuple):
    """One line of the turn order as it is shown."""

    card: Card
    initiative: int | None
    has_turn: bool


def list_places(fight: Fight, cards: Mapping[str, Card]) -> list[OrderLine]:
    """Return the order, without any who have since left the screen. Such a one's turn falls to the next."""
    keys = fight.keys
    start = keys.index(fight.turn) if fight.turn in keys else 0
    turn = next((key for key in (*keys[start:], *keys[:start]) if key in cards), "")
    return [
        OrderLine(cards[place["key"]], place["score"] and place["score"][0], place["key"] == turn)
        for place in fight.order
        if place["key"] in cards
    ]


def describe_order(fight: Fight) -> list[object]:
    """Return all that players see of a fight, which a secret roll or an NPC's wound does not change."""
    places = list_places(fight, load_cards(fight.campaign, fight.keys))
    return [fight.round_id, *((card.key, card.name, card.down_count, has_turn) for card, _, has_turn in places)]


def start_fight(gm: Member) -> None:
    """Begin round 1, with the party and the encounters that are on the screen."""
    campaign = gm.campaign
    with change_fight(campaign) as fight:
        if fight.token:
            raise Stale("A fight is under way already.")
        brought_on = campaign.encounters.filter(on_screen=True).values("npcs")
        characters = active_characters(campaign).filter(Q(seat__npc=False) | Q(pk__in=brought_on))
        keys = [str(pk) for pk in characters.values_list("pk", flat=True)]
        keys += map(make_block_key, blocks_on_screen(campaign).values_list("pk", flat=True))
        fight.token = secrets.token_hex(4)
        fight.round = 1
        enter_order(gm, fight, keys)
        if not fight.order:
            raise Refused("There is nobody to fight yet. Bring an encounter onto the screen.")
        fight.turn = fight.keys[0]


def end_fight(gm: Member) -> None:
    with change_fight(gm.campaign) as fight:
        reset_fight(fight)


def reset_fight(fight: Fight) -> None:
    """End a fight that the caller has locked, and empty its order."""
    fight.token = ""
    fight.round = 0
    fight.order = []
    fight.turn = ""
    fight.turned_by = None


def enter_order(gm: Member, fight: Fight, keys: Collection[str]) -> None:
    """Add cards to a fight that is under way: by their initiative where the game rolls it, and otherwise last."""
    if not fight.token:
        return
    cards = load_cards(gm.campaign, [key for key in keys if key not in fight.keys])
    if len(fight.order) + len(cards) > MOST_IN_ORDER:
        raise Refused(f"A turn order holds at most {MOST_IN_ORDER} characters and stat blocks.")
    scores = _roll_scores(gm, cards.values()) if get_fight_rules(gm.campaign.game).initiative else {}
    for key in sorted(cards, key=lambda key: cards[key].is_npc):
        _insert(fight, key, scores.get(key))


def improve_initiative(fight: Fight, key: str, before: Result, after: Result) -> None:
    """Move a character that has taken a second chance on the roll by which it stands in the order."""
    if not fight.is_ordered_by(key, before):
        return
    is_opening = _is_opening(fight)
    fight.order.pop(fight.keys.index(key))
    _insert(fight, key, _score(after))
    if is_opening:
        fight.turn = fight.keys[0]


def leave_order(campaign: Campaign, fight: Fight, keys: Collection[str]) -> None:
    """Take cards out of the order. If one of them had the turn, it passes on."""
    if fight.turn in keys:
        _pass_turn(campaign, fight, 1, without=keys)
    fight.order = [place for place in fight.order if place["key"] not in keys]
    if not fight.order:
        reset_fight(fight)


def join_order(gm: Member, who: str) -> None:
    with change_fight(gm.campaign) as fight:
        _require_fight(fight)
        enter_order(gm, fight, [who])
        if who not in fight.keys:
            raise Stale(GONE)


def drop_from_order(gm: Member, who: str) -> None:
    with change_fight(gm.campaign) as fight:
        leave_order(gm.campaign, fight, [who])


def pass_turn(gm: Member, step: int, seen: str = "") -> None:
    """Go on to the next turn, or with a step of -1 back to the one before.

    `seen` is the `turn_id` that the GM's page showed. One GM's presses may run ahead of it, and each of them counts.
    """
    with change_fight(gm.campaign) as fight:
        _require_fight(fight)
        is_fresh = fight.turned_at is not None and timezone.now() - fight.turned_at < AT_ONCE
        if fight.turned_by not in (None, gm.user_id) and (is_fresh or seen not in ("", fight.turn_id)):
            raise Stale("Another GM has just passed the turn, so it was not passed again.")
        _pass_turn(gm.campaign, fight, step)
        _note_turn(gm, fight)


def give_turn(gm: Member, who: str) -> None:
    with change_fight(gm.campaign) as fight:
        _find_index(fight, who)
        fight.turn = who
        _note_turn(gm, fight)


def move_in_order(gm: Member, who: str, step: int) -> None:
    """Swap a card with its neighbour. Before the first turn is over, the turn stays with whoever comes first."""
    with change_fight(gm.campaign) as fight:
        _drop_absent(gm.campaign, fight)
        is_opening = _is_opening(fight)
        index = _find_index(fight, who)
        fight.order.insert(max(index + step, 0), fight.order.pop(index))
        if is_opening:
            fight.turn = fight.keys[0]


def _note_turn(gm: Member, fight: Fight) -> None:
    fight.turned_by = gm.user_id
    fight.turned_at = timezone.now()


def _is_opening(fight: Fight) -> bool:
    return fight.round == 1 and fight.keys[:1] == [fight.turn]


def _insert(fight: Fight, key: str, score: list[int] | None) -> None:
    slower = (index for index, place in enumerate(fight.order) if score and (place["score"] or score) < score)
    fight.order.insert(next(slower, len(fight.order)), {"key": key, "score": score})


def _score(result: Result) -> list[int]:
    """Return a roll's total, and the bonus that settles a tie."""
    return [result.total, sum(amount for _, amount in result.terms)]


def _drop_absent(campaign: Campaign, fight: Fight) -> dict[str, Card]:
    """Forget those who have left the screen, and return the cards of the rest."""
    cards = load_cards(campaign, fight.keys)
    fight.turn = next((place.card.key for place in list_places(fight, cards) if place.has_turn), "")
    fight.order = [place for place in fight.order if place["key"] in cards]
    return cards


def _pass_turn(campaign: Campaign, fight: Fight, step: int, without: Collection[str] = ()) -> None:
    """Skip NPCs that are down. A player who is down keeps the turn, since there may be a roll to make."""
    cards = _drop_absent(campaign, fight)
    keys = fight.keys
    start = keys.index(fight.turn) if keys else 0
    for distance in range(1, len(keys) + 1):
        rounds, index = divmod(start + step * distance, len(keys))
        card = cards[keys[index]]
        if fight.round + rounds < 1:
            return
        if card.key not in without and not (card.is_npc and card.is_down):
            fight.round += rounds
            fight.turn = card.key
            return


def _roll_scores(gm: Member, cards: Iterable[Card]) -> dict[str, list[int]]:
    events: dict[str, PlayEvent] = {}
    keys = []
    for card in cards:
        if own := _find_own_roll(card):
            events[card.key] = own
        else:
            keys.append(card.key)
    for event in act_on_combatants(gm, keys, lambda kit: roll_initiative(kit, RANDOM)):
        events[make_block_key(event.block_id) if event.block_id else str(event.character_id)] = event
    return {key: _score(event.result) for key, event in events.items() if event.result}


def _find_own_roll(card: Card) -> PlayEvent | None:
    if card.character is None:
        return None
    rolls = card.character.play_events.filter(campaign=card.character.seat.campaign_id, roll__isnull=False)
    latest = rolls.order_by("-id").first()
    if latest is None or latest.result is None or latest.from_screen or latest.undone:
        return None
    return latest if INITIATIVE in latest.result.tags and timezone.now() - latest.at < OWN_ROLL_LASTS else None


def _find_index(fight: Fight, key: str) -> int:
    if key not in fight.keys:
        raise Stale("That one is no longer in the turn order.")
    return fight.keys.index(key)


def _require_fight(fight: Fight) -> None:
    if not fight.token:
        raise Stale("No fight is under way.")
