"""Works out what changing a pool, rolling or using an ability would do to a character. Nothing here changes it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from rulesets.core import limits
from rulesets.core.belongings import Remark
from rulesets.core.dice import Dice, DiceError, KnownFaces, Thrower
from rulesets.core.entries import ALL, ANY_POOL, Entry
from rulesets.core.play.dice import Result, Roll
from rulesets.core.play.kit import ROUND, BaseKit, Chance, Kit, Pool
from rulesets.core.play.state import Effect, OwnPool, Payment, PlayError, uses_key, validate_fields
from rulesets.core.validation import FrozenModel
from rulesets.core.words import figure, join_words, quoted, signed

NOTHING = Effect()


class Outcome(NamedTuple):
    """What an action would do: its line in the log, its effect, and any roll or payment."""

    text: str = ""
    effect: Effect = NOTHING
    result: Result | None = None
    payment: Payment | None = None


class RollLabel(FrozenModel):
    label: Remark


def change_pool(kit: BaseKit, key: str, amount: int, *, awards: bool = False, direct: bool = False) -> Outcome:
    """Add to a pool or take from it. A gain stops at the pool's size, unless the GM awards it and the pool allows.

    Unless it is `direct`, damage goes to the pool's shield while that lasts, and healing once the pool is full.
    """
    pool = _get_pool(kit, key)
    check_amount(amount)
    if pool.shield and not direct and (kit.pools[pool.shield].current > 0 if amount < 0 else pool.full):
        pool = kit.pools[pool.shield]
    if amount < 0:
        loss = min(-amount, pool.current) if pool.track else -amount
        return _pay(kit, {pool.key: loss}) if loss else Outcome()
    is_uncapped = pool.track or (pool.awarded and awards)
    gain = amount if is_uncapped else min(amount, max(pool.size - pool.current, 0))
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


def plain_roll(thrower: Thrower, dice: str, label: str = "", faces: str = "") -> Outcome:
    label = validate_fields(RollLabel, label=label).label
    return Outcome(result=_throw(Roll("", label or "Roll", None), thrower, dice, faces))


def roll(
    kit: BaseKit,
    thrower: Thrower,
    key: str,
    extras: Collection[str] = (),
    dice: str = "",
    faces: str = "",
    round_id: str = "",
) -> Outcome:
    """Make one of the kit's rolls.

    `dice` counts only where the rules leave them open. `faces` are of real dice. `round_id` tells the round of a
    fight, and without one nothing is limited to once a round.
    """
    if not (found := next((each for each in kit.offered() if each[0].key == key), None)):
        raise PlayError("That roll does not apply to this character now.")
    chosen, offered = found
    if unknown := set(extras) - {extra.key for extra in offered}:
        raise PlayError(f"{chosen.label} cannot take {join_words(sorted(unknown), 'or', show=quoted)}.")
    taken = [extra for extra in offered if extra.key in extras and extra.fits(chosen)]
    groups = [extra.group for extra in taken if extra.group]
    if len(set(groups)) < len(groups):
        raise PlayError(f"A roll takes only one {groups[0]}.")
    for extra in taken:
        chosen = extra.apply(chosen)
    steps = [_pay(kit, chosen.cost)]
    if round_id and chosen.once_a_round:
        steps.append(_use_for_round(kit, round_id, chosen.once_a_round))
    if chosen.heals and kit.pools[chosen.heals].full:
        raise PlayError(f"{kit.pools[chosen.heals].label}: there is nothing to heal.")
    result = _throw(chosen, thrower, dice, faces)
    if chosen.heals and result.total > 0:
        steps.append(change_pool(kit, chosen.heals, result.total, direct=True))
    return _join(steps)._replace(result=result)


def roll_initiative(kit: BaseKit, thrower: Thrower) -> Outcome:
    return (
        Outcome(result=_throw(kit.initiative, thrower, "", "")) if kit.initiative and kit.initiative.dice else Outcome()
    )


def _use_for_round(kit: BaseKit, round_id: str, name: str) -> Outcome:
    """Mark something as used in this round, and clear its mark from any other."""
    if name in kit.list_used(round_id):
        raise PlayError(f"{name} is allowed once a round, and has been used in this one.")
    earlier = {mark: False for mark in kit.state.marks if mark.startswith(ROUND) and mark.endswith(f" {name}")}
    return Outcome(effect=Effect(marks=earlier | {f"{ROUND}{round_id} {name}": True}))


def use(kit: Kit, thrower: Thrower, key: str, pool: str = "", faces: str = "") -> Outcome:
    """Use an ability, by "<kind>:<id>", or an item. `pool` is the player's choice, where the entry leaves one."""
    holding = kit.holdings.get(key)
    entry = holding.entry if holding and holding.number else kit.abilities.get(key)
    if entry is None or not is_usable(entry):
        raise PlayError("That cannot be used now.")

    def find_pool(name: str) -> Pool:
        if name == ANY_POOL and pool not in kit.game.pools:
            raise PlayError(f"Choose a pool for {entry.name}.")
        return _get_pool(kit, pool if name == ANY_POOL else name)

    cost = {uses_key(key): 1} if holding and entry.uses else {}
    for name, price in entry.spends.items():
        source = find_pool(name)
        cost[source.key] = cost.get(source.key, 0) + (price if isinstance(price, int) else max(source.current, 1))
    steps = [_pay(kit, cost)]
    targets = [(find_pool(name), amount) for name, amount in entry.restores.items()]
    if targets and all(target.full for target, _ in targets):
        raise PlayError(
            f"{entry.name} has nothing to restore: {join_words(each.label for each, _ in targets)} is full."
        )
    # All the dice are one roll in the log, and each pool then takes its own faces from that roll.
    all_dice = "+".join(str(Dice.read(each)) for _, each in targets if isinstance(each, str) and each != ALL)
    roll = Roll("", entry.name, None)
    result = _throw(roll, thrower, all_dice, faces).model_copy(update={"typed": False}) if all_dice else None
    thrown = KnownFaces(result.faces if result else ())
    for target, amount in targets:
        if isinstance(amount, str) and amount != ALL:
            gain = _throw(roll, thrown, amount, "").total
        else:
            gain = amount if isinstance(amount, int) else limits.AMOUNT
        if gain > 0:
            steps.append(change_pool(kit, target.key, gain, direct=True))
    text, effect, *_ = _join(steps)
    return Outcome(text if result or text.startswith(entry.name) else f"{entry.name}: {text}", effect, result)


def is_usable(entry: Entry) -> bool:
    return bool(entry.spends or entry.restores or entry.uses)


def chances_for(kit: Kit, result: Result) -> list[Chance]:
    return [
        each
        for each in kit.chances
        if result.has_tag(each.tag) and result.chances.count(each.key) < each.times and kit.affords(each.cost)
    ]


def take_chance(kit: Kit, thrower: Thrower, result: Result, key: str, faces: str = "") -> Outcome:
    if not (taken := next((each for each in chances_for(kit, result) if each.key == key), None)):
        raise PlayError(f"That is not open to {result.label}, or is used up.")
    text, effect, *_ = _pay(kit, taken.cost)
    changed: dict[str, object] = {"chances": (*result.chances, key)}
    if taken.adds:
        changed["terms"] = (*result.terms, *taken.adds)
    else:
        changed |= {"faces": _find_faces(result.dice, thrower, faces), "real": bool(faces)}
    return Outcome(text or taken.label, effect, Result.model_validate(result.model_dump() | changed))


def check_amount(amount: int) -> None:
    if not 1 <= abs(amount) <= limits.AMOUNT:
        raise PlayError(f"The amount must be from 1 to {limits.AMOUNT:,}.")


@contextmanager
def _reading_dice() -> Iterator[None]:
    try:
        yield
    except DiceError as error:
        raise PlayError(str(error)) from None


def _find_faces(dice: Dice, thrower: Thrower, typed_faces: str) -> list[int]:
    with _reading_dice():
        return dice.read_faces(typed_faces) if typed_faces else dice.thrown(thrower)


def _throw(chosen: Roll, thrower: Thrower, typed_dice: str, typed_faces: str) -> Result:
    with _reading_dice():
        dice = chosen.dice or Dice.read(typed_dice)
    return Result(
        label=chosen.label,
        dice=dice,
        faces=_find_faces(dice, thrower, typed_faces),
        terms=chosen.terms,
        tags=chosen.tags,
        target=chosen.target,
        typed=chosen.dice is None,
        real=bool(typed_faces),
        refunds=chosen.refunds,
    )


def _join(steps: Iterable[Outcome]) -> Outcome:
    """Return one outcome for several changes to pools."""
    texts = []
    spent: dict[str, int] = {}
    marks: dict[str, bool] = {}
    for text, effect, *_ in steps:
        texts.append(text)
        spent |= {key: spent.get(key, 0) + amount for key, amount in effect.spent.items()}
        marks |= effect.marks
    return Outcome("; ".join(filter(None, texts)), Effect(spent=spent, marks=marks))


def _pay(kit: BaseKit, cost: Mapping[str, int]) -> Outcome:
    steps = []
    for key, amount in cost.items():
        pool = kit.pools[key]
        if not kit.affords({key: amount}):
            raise PlayError(f"That takes {figure(amount)} {pool.label}, with {figure(pool.current)} left.")
        marks = {mark: False for mark in pool.clears if mark in kit.state.marks}
        steps.append(Outcome(_describe_change(pool, -amount), Effect(spent=_spent_change(pool, -amount), marks=marks)))
    return _join(steps)


def _spent_change(pool: Pool, amount: int) -> dict[str, int]:
    # Counted from what the pool shows: after its size has shrunk, more may be spent than it now holds.
    return {pool.key: pool.size - (pool.current + amount) - pool.spent}


def _describe_change(pool: Pool, amount: int) -> str:
    return f"{pool.label} {signed(amount)}, to {figure(pool.current + amount)}"


def _get_pool(kit: BaseKit, key: str) -> Pool:
    if key not in kit.pools:
        raise PlayError(f"This character has no pool {quoted(kit.label(key))}.")
    return kit.pools[key]
