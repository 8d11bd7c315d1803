"""Works out what each action in play would do to a character. Nothing here changes anything."""

from collections.abc import Collection, Mapping
from decimal import Decimal
from random import Random
from typing import NamedTuple

from rulesets.core import limits
from rulesets.core.play.dice import Dice, Result, Roll
from rulesets.core.play.kit import Chance, Kit, Pool
from rulesets.core.play.state import Effect, Item, OwnPool, Payment, PlayError, Remark, validate_fields
from rulesets.core.validation import FrozenModel
from rulesets.core.words import counted, figure, join_words, quoted, signed

NOTHING = Effect()


class Outcome(NamedTuple):
    text: str = ""
    effect: Effect = NOTHING
    result: Result | None = None
    payment: Payment | None = None


class RollLabel(FrozenModel):
    label: Remark


def change_pool(kit: Kit, key: str, amount: int, *, awards: bool = False) -> Outcome:
    """Add to a pool or take from it. A gain stops at the pool's size, unless the GM awards it and the pool allows."""
    pool = _get_pool(kit, key)
    _check_amount(amount)
    if amount < 0:
        return _pay(kit, {key: -amount})
    gain = amount if pool.awarded and awards else min(amount, max(pool.size - pool.current, 0))
    return Outcome(_describe_change(pool, gain), Effect(spent=_spent_change(pool, gain))) if gain else Outcome()


def reset(kit: Kit, key: str) -> Outcome:
    if not (chosen := next((each for each in kit.resets if each.key == key), None)):
        raise PlayError(f"{kit.game.name} has no reset {quoted(key)}.")
    spent = {key: -kit.state.spent[key] for key in chosen.pools if key in kit.state.spent}
    return Outcome(chosen.label, Effect(spent=spent))


def make_move(kit: Kit, key: str) -> Outcome:
    moves = (*kit.moves, *(move for alert in kit.alerts for move in alert.moves))
    if not (move := next((each for each in moves if each.key == key), None)):
        raise PlayError("That does not apply to this character now.")
    text, effect, *_ = _pay(kit, move.cost)
    marks = effect.marks | ({move.mark: True} if move.mark and move.mark not in kit.state.marks else {})
    return Outcome(f"{move.label}: {text}" if text else move.label, Effect(spent=effect.spent, marks=marks))


def add_pool(kit: Kit, name: str, size: int) -> Outcome:
    pool = validate_fields(OwnPool, name=name, size=size)
    key = f"own:{pool.name.casefold()}"
    if key in kit.pools or any(each.label.casefold() == pool.name.casefold() for each in kit.pools.values()):
        raise PlayError(f"There is a pool called {pool.name} already.")
    return Outcome(f"New pool: {pool.name}, {figure(pool.size)}", Effect(added={key: pool}))


def remove_pool(kit: Kit, key: str) -> Outcome:
    pool = _get_pool(kit, key)
    if not pool.own:
        raise PlayError(f"{pool.label} is part of the game, and cannot be removed.")
    return Outcome(f"Removed {pool.label}", Effect(spent={key: -pool.spent}, removed={key: kit.state.pools[key]}))


def change_money(kit: Kit, amount: Decimal, label: str) -> Outcome:
    if kit.account is None:
        raise PlayError(f"{kit.game.name} has no money.")
    payment = validate_fields(Payment, label=label, amount=amount)
    if not payment.amount:
        raise PlayError("The amount may not be 0.")
    sign = "+" if payment.amount > 0 else ""
    text = f"{payment.label}: {sign}{counted(payment.amount, kit.account.unit)}"
    return Outcome(text, Effect(money=payment.amount), payment=payment)


def add_item(kit: Kit, name: str, count: int = 1, detail: str = "") -> Outcome:
    """Add an item. A name that is carried already, or that the game's gear list has, means that item."""
    item = validate_fields(Item, name=name, detail=detail, count=count)
    if not 1 <= count <= limits.AMOUNT:
        raise PlayError(f"The count must be from 1 to {limits.AMOUNT:,}.")
    wanted = item.name.casefold()
    if held := next((each for each in kit.items.values() if each.name.casefold() == wanted), None):
        return change_item(kit, held.key, count)
    entry = next((each for each in kit.gear if each.name.casefold() == wanted), None)
    if entry:
        item = Item(name=entry.name, detail=item.detail or entry.detail, count=count)
    return Outcome(f"{item.name} {signed(count)}", Effect(items={entry.id if entry else f"own:{wanted}": item}))


def change_item(kit: Kit, key: str, count: int) -> Outcome:
    _check_amount(count)
    if not (held := kit.items.get(key)):
        raise PlayError("That item is not carried.")
    if held.number + count < 0:
        raise PlayError(f"{held.name}: there are {figure(held.number)} left.")
    before = kit.state.items[key].count if key in kit.state.items else 0
    item = validate_fields(Item, name=held.name, detail=held.detail, count=held.number + count - held.started - before)
    return Outcome(f"{held.name} {signed(count)}", Effect(items={key: item}))


def plain_roll(chance: Random, dice: str, label: str = "") -> Outcome:
    label = validate_fields(RollLabel, label=label).label
    return Outcome(result=_throw(Roll("", label or "Roll", None), chance, dice))


def roll(kit: Kit, chance: Random, key: str, extras: Collection[str] = (), dice: str = "") -> Outcome:
    """Make one of the kit's rolls. `dice` counts only where the rules leave them to the player."""
    if not (found := next((each for each in kit.offered() if each[0].key == key), None)):
        raise PlayError("That roll does not apply to this character now.")
    chosen, offered = found
    if unknown := set(extras) - {extra.key for extra in offered}:
        raise PlayError(f"{chosen.label} cannot take {join_words(sorted(unknown), 'or', show=quoted)}.")
    taken = [extra for extra in offered if extra.key in extras]
    groups = [extra.group for extra in taken if extra.group]
    if len(set(groups)) < len(groups):
        raise PlayError(f"A roll takes only one {groups[0]}.")
    for extra in taken:
        chosen = extra.apply(chosen)
    text, effect, *_ = _pay(kit, chosen.cost)
    if chosen.heals and kit.pools[chosen.heals].full:
        raise PlayError(f"{kit.pools[chosen.heals].label}: there is nothing to heal.")
    result = _throw(chosen, chance, dice)
    if chosen.heals:
        healed = change_pool(kit, chosen.heals, result.total)
        text = f"{text}; {healed.text}"
        effect = Effect(spent=effect.spent | healed.effect.spent, marks=effect.marks)
    return Outcome(text, effect, result)


def chances_for(kit: Kit, result: Result) -> list[Chance]:
    return [
        each
        for each in kit.chances
        if each.tag in result.tags and result.chances.count(each.key) < each.times and kit.affords(each.cost)
    ]


def take_chance(kit: Kit, chance: Random, result: Result, key: str) -> Outcome:
    if not (taken := next((each for each in chances_for(kit, result) if each.key == key), None)):
        raise PlayError(f"That is not open to {result.label}, or is used up.")
    text, effect, *_ = _pay(kit, taken.cost)
    changed = {"terms": (*result.terms, *taken.adds)} if taken.adds else {"faces": result.dice.thrown(chance)}
    return Outcome(
        text or taken.label, effect, result.model_copy(update={**changed, "chances": (*result.chances, key)})
    )


def reverse_effect(kit: Kit, effect: Effect) -> Effect:
    """Return the opposite of an effect, short of filling a pool past its size: it may have been healed since."""
    spent = {
        key: -amount if key in kit.pools and kit.pools[key].awarded else -min(amount, kit.state.spent.get(key, 0))
        for key, amount in effect.spent.items()
    }
    return Effect(
        spent=spent,
        marks={key: not on for key, on in effect.marks.items()},
        money=-effect.money,
        items={key: item.model_copy(update={"count": -item.count}) for key, item in effect.items.items()},
        added=effect.removed,
        removed=effect.added,
    )


def _throw(chosen: Roll, chance: Random, typed: str) -> Result:
    dice = chosen.dice or Dice.read(typed)
    return Result(
        label=chosen.label,
        dice=dice,
        faces=dice.thrown(chance),
        terms=chosen.terms,
        tags=chosen.tags,
        target=chosen.target,
        typed=chosen.dice is None,
    )


def _pay(kit: Kit, cost: Mapping[str, int]) -> Outcome:
    texts = []
    spent: dict[str, int] = {}
    marks: dict[str, bool] = {}
    for key, amount in cost.items():
        pool = kit.pools[key]
        if not kit.affords({key: amount}):
            raise PlayError(f"That takes {figure(amount)} {pool.label}, with {figure(pool.current)} left.")
        texts.append(_describe_change(pool, -amount))
        spent |= _spent_change(pool, -amount)
        marks |= {mark: False for mark in pool.clears if mark in kit.state.marks}
    return Outcome("; ".join(texts), Effect(spent=spent, marks=marks))


def _spent_change(pool: Pool, amount: int) -> dict[str, int]:
    # Counted from what the pool shows: after its size has shrunk, more may be spent than it now holds.
    return {pool.key: pool.size - (pool.current + amount) - pool.spent}


def _describe_change(pool: Pool, amount: int) -> str:
    return f"{pool.label} {signed(amount)}, to {figure(pool.current + amount)}"


def _get_pool(kit: Kit, key: str) -> Pool:
    if key not in kit.pools:
        raise PlayError(f"This character has no pool {quoted(key)}.")
    return kit.pools[key]


def _check_amount(amount: int) -> None:
    if not 1 <= abs(amount) <= limits.AMOUNT:
        raise PlayError(f"The amount must be from 1 to {limits.AMOUNT:,}.")
