"""Works out what gaining, wearing, selling or handing over money and gear would do. Nothing here changes them."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from rulesets.core import limits
from rulesets.core.belongings import Holding, Item
from rulesets.core.entries import Entry, Source
from rulesets.core.evaluation import Evaluation
from rulesets.core.game import Game
from rulesets.core.inventory import OWN_ID, find_by_name, get_own_kind
from rulesets.core.play.kit import Kit
from rulesets.core.play.outcomes import Outcome
from rulesets.core.play.state import Effect, Payment, PlayError, PlayState, uses_key, validate_fields
from rulesets.core.words import Amount, counted, figure, join_words, quoted

MOST_BONUSES = 10


def change_money(kit: Kit, amount: Amount, label: str) -> Outcome:
    """Add to the purse or take from it. A fine or a loan may leave it in debt."""
    if kit.game.money is None:
        raise PlayError(f"{kit.game.name} has no money.")
    payment = validate_fields(Payment, label=label, amount=amount)
    if not payment.amount:
        raise PlayError("The amount may not be 0.")
    sign = "+" if payment.amount > 0 else ""
    text = f"{payment.label}: {sign}{counted(payment.amount, kit.game.money.unit)}"
    return Outcome(text, Effect(money=payment.amount), payment=payment)


def find_entry(kit: Kit, entry_id: str) -> Entry:
    """Return the entry of the table's list that has this id or "<kind>:<id>", or else the item with this key."""
    library = kit.evaluation.library
    prefix, _, name = entry_id.rpartition(":")
    for kind in kit.game.gear_kinds:
        if prefix in ("", kind) and (entry := library[kind].get(name)):
            if refusal := library.refusal(entry):
                raise PlayError(f"{entry.name} is not on offer. {refusal}.")
            return entry
    if entry_id in kit.holdings:
        return kit.holdings[entry_id].entry
    raise PlayError(f"The table's list has no item {quoted(entry_id)}.")


def make_entry(
    kit: Kit,
    name: str,
    detail: str = "",
    *,
    text: str = "",
    bonuses: Mapping[str, int] | None = None,
    uses: int = 0,
    attack: str = "",
    armor: bool = False,
    source: Source = "custom",
) -> Entry:
    """Return the entry for a typed item. A name alone means the item of that name which is carried or listed."""
    item = validate_fields(Item, name=name, detail=detail)
    library = kit.evaluation.library
    bonuses = {key: amount for key, amount in (bonuses or {}).items() if amount}
    if armor and not bonuses:
        raise PlayError("Give the armor's bonus, and what it adds to. A stat line alone adds nothing.")
    if not (text or bonuses or uses or attack):
        wanted = item.name.casefold()
        carried = (each.entry for each in kit.holdings.values() if each.name.casefold() == wanted)
        for known in filter(None, (*carried, find_by_name(library, item.name))):
            if item.detail in ("", known.detail):
                return known
    if len(bonuses) > MOST_BONUSES or "\0" in text:
        raise PlayError(f"An item has at most {MOST_BONUSES} bonuses, and its description no null character.")
    for key in bonuses:
        if not library.is_among(key, kit.game.adjustable):
            raise PlayError(f"An item cannot add to {quoted(library.label(key))} in {kit.game.name}.")
    if attack and not library.is_among(attack, list_attacks(kit.game)):
        raise PlayError(f"A weapon cannot attack with {quoted(library.label(attack))} in {kit.game.name}.")
    kind = kit.game.gear_kinds[-1] if armor and kit.game.gear_kinds else get_own_kind(kit.game)
    figures = {"detail": item.detail, "text": text, "bonuses": bonuses, "uses": uses, "attack": attack}
    digest = hashlib.blake2s(ascii((item.name.casefold(), figures)).encode(), digest_size=6).hexdigest()
    entry = validate_fields(Entry, kind=kind, id=f"{OWN_ID}-{digest}", name=item.name, source=source, **figures)
    if bonuses and (refusal := library.refusal(entry)):
        raise PlayError(f"{refusal}, so an item of your own can have no bonus.")
    return entry


def list_attacks(game: Game[Any]) -> tuple[str, ...]:
    """Return the values that a custom weapon may roll to hit."""
    return game.kind[game.gear_kinds[0]].attack if game.gear_kinds else ()


def gain_item(kit: Kit, entry: Entry, count: int = 1, *, pay: Amount | bool = False, worn: bool = False) -> Outcome:
    """Add items. `pay` is what they cost in all, or True for the list's price. Without it they are found."""
    _check_count(count)
    if pay is True and kit.game.money is None:
        pay = False  # Its lists have no prices, whatever a spreadsheet's column said.
    if pay is True and entry.cost is None and entry.id.startswith(OWN_ID):
        raise PlayError(f"{entry.name} is not on the table's list, so say what you pay for it.")
    price = (entry.cost or 0) * count if pay is True else pay or 0
    holding = _find_stack(kit, entry)
    holding = holding._replace(number=holding.number + count)
    _check_count(holding.number)
    items = _put_on(kit, holding) if worn and holding.can_be_worn else _change_to(kit, holding)
    what = _name_items(holding, count)
    if price < 0:
        raise PlayError("A price cannot be below 0.")
    if not price:
        return Outcome(f"Found {what}", Effect(items=items))
    return _with_payment(kit, Effect(items=items), -price, f"Bought {what}")


def split_money(amount: Decimal, shares: int) -> list[Decimal]:
    """Split money in the smallest unit that it was given in. The first shares take what is left over."""
    unit = Decimal(1).scaleb(min(int(amount.normalize().as_tuple().exponent), 0))
    return [share * unit for share in deal(int(amount / unit), shares)]


def deal(count: int, shares: int, first: int = 0) -> list[int]:
    """Deal things out one at a time, beginning with the share at the index `first`."""
    each, left = divmod(count, shares)
    return [each + ((place - first) % shares < left) for place in range(shares)]


def gain_loot(kit: Kit, money: Decimal, label: str, items: Sequence[tuple[str, str, int]]) -> Outcome:
    """Add money and items, each a name, a stat line and a count, as one change."""
    counts: dict[str, tuple[Entry, int]] = {}
    for name, detail, count in items:
        entry = make_entry(kit, name, detail)
        key = _find_stack(kit, entry).key
        first, before = counts.get(key, (entry, 0))
        counts[key] = (first, before + count)
    paid = change_money(kit, money, label) if money else Outcome()
    parts = [counted(money, kit.game.money.unit)] if money and kit.game.money else []
    changes: dict[str, Item] = {}
    for entry, count in counts.values():
        changes |= gain_item(kit, entry, count).effect.items
        parts.append(_name_items(_find_stack(kit, entry), count))
    if not parts:
        return Outcome()
    text = f"{label}: {join_words(parts, most=len(parts))}"
    return Outcome(text, Effect(money=paid.effect.money, items=changes), payment=paid.payment)


def wear_item(kit: Kit, key: str, *, worn: bool) -> Outcome:
    """Put an item on or take it off. Putting armor on takes any other off."""
    holding = _get_holding(kit, key)
    if not holding.can_be_worn or (worn and not holding.number):
        raise PlayError(f"Wearing {holding.name} would make no difference.")
    items = _put_on(kit, holding) if worn else _change_to(kit, holding._replace(in_use=0))
    verbs = ("Put on", "Took off") if holding.is_armor else ("Began to use", "Put away")
    return Outcome(f"{verbs[not worn]} {holding.name}", Effect(items=items)) if items else Outcome()


def lose_item(kit: Kit, key: str, count: int = 1, *, used_up: bool = False) -> Outcome:
    """Drop items or use them up. Of those with uses, the emptiest go first."""
    holding = _get_holding(kit, key)
    freed = min(kit.state.spent.get(uses_key(key), 0), holding.entry.uses * count)
    effect = _remove(kit, holding, count, freed)
    return Outcome(f"{'Used up' if used_up else 'Dropped'} {_name_items(holding, count)}", effect)


def sell_item(kit: Kit, key: str, count: int = 1, price: Amount | None = None) -> Outcome:
    """Sell items for `price` in all, or else at the list's price."""
    holding = _get_holding(kit, key)
    if price is None:
        price = (holding.entry.cost or 0) * count
    if price <= 0:
        raise PlayError(f"Say what {holding.name} sells for, or drop it.")
    effect = _remove(kit, holding, count, _count_spent_uses(kit, holding, count))
    return _with_payment(kit, effect, price, f"Sold {_name_items(holding, count)}")


def renew_item(kit: Kit, key: str) -> Outcome:
    """Replace the copy of an item by the table's entry as it now stands."""
    holding = _get_holding(kit, key)
    if not (entry := find_update(kit, holding)):
        raise PlayError(f"{holding.name} is the same as on the table's list.")
    item = Item(name=entry.name, detail=entry.detail, entry=entry)
    return Outcome(f"Updated {entry.name} from the table's list", Effect(items={key: item}))


def find_update(kit: Kit, holding: Holding) -> Entry | None:
    """Return the table's entry for an item gained in play, if the GM has changed it since."""
    return None if holding.started else kit.evaluation.library.find_update(holding.entry)


def give_item(giver: Kit, receiver: Kit, key: str, count: int = 1) -> tuple[Outcome, Outcome]:
    """Hand items over. They arrive as they are, with their uses, and not in use."""
    holding = _get_holding(giver, key)
    spent = _count_spent_uses(giver, holding, count)
    taken = _remove(giver, holding, count, spent)
    stack = _find_stack(receiver, holding.entry)
    _check_count(stack.number + count)
    items = _change_to(receiver, stack._replace(number=stack.number + count))
    given = Effect(items=items, spent={uses_key(stack.key): spent} if spent else {})
    what = _name_items(holding, count)
    return Outcome(f"Gave {what} to {_name(receiver)}", taken), Outcome(f"Got {what} from {_name(giver)}", given)


def give_money(giver: Kit, receiver: Kit, amount: Decimal) -> tuple[Outcome, Outcome]:
    if amount <= 0:
        raise PlayError("The amount must be above 0.")
    paid = _with_payment(giver, Effect(), -amount, f"Given to {_name(receiver)}")
    return paid, change_money(receiver, amount, f"From {_name(giver)}"[: limits.LINE])


def check_reversal(kit: Kit, reversal: Effect) -> None:
    """Refuse to take back items that are no longer there, since creation's purchases have been changed."""
    for key, item in reversal.items.items():
        if -item.count > (kit.holdings[key].number if key in kit.holdings else 0):
            raise PlayError(f"That cannot be undone, because {item.name} is no longer carried.")


def check_creation_edit(before: Evaluation, after: Evaluation, read_state: Callable[[], PlayState]) -> None:
    """Refuse a change of creation's purchases that spends money, or returns gear, that has gone in play since."""
    bought_before = before.starting_counts
    bought = after.starting_counts
    for key, item in after.character.belongings.items.items():
        if bought.get(key, 0) < min(-item.count, bought_before.get(key, 0)):
            raise PlayError(f"{item.name} has been sold, given away or used up in play, so it cannot be returned.")
    for key, holding in before.holdings.items():
        kept = after.holdings[key].number if key in after.holdings else 0
        uses = holding.entry.uses
        if uses and kept < holding.number and read_state().spent.get(uses_key(key), 0) > uses * kept:
            raise PlayError(f"{holding.name} has been used in play, so it cannot be returned.")
    purse = after.purse
    if not (purse and purse.gone) or purse.waived:
        return
    if before.purse and purse.spent > before.purse.spent and after.money < 0:
        gone = counted(purse.gone, purse.unit)
        raise PlayError(f"That costs {figure(-after.money)} more than you have, since you have spent {gone} in play.")


def _get_holding(kit: Kit, key: str) -> Holding:
    if key not in kit.holdings:
        raise PlayError("That item is no longer carried.")
    return kit.holdings[key]


def _find_stack(kit: Kit, entry: Entry) -> Holding:
    """Return the holding that more of an entry join, which may be an empty one. Other figures make another stack."""
    if same := next((each for each in kit.holdings.values() if each.entry == entry), None):
        return same
    key = kit.game.item_key(entry)
    started = kit.evaluation.starting_counts
    if key in kit.holdings or (key in started and kit.evaluation.used.get((entry.kind, entry.id)) != entry):
        key = f"{key}:{hashlib.blake2s(entry.model_dump_json().encode(), digest_size=4).hexdigest()}"
    return Holding(key, entry, 0, 0, started.get(key, 0), kit.game.is_armor(entry))


def _change_to(kit: Kit, wanted: Holding) -> dict[str, Item]:
    """Return the changes after which a holding has the wanted counts, and no other armor is worn beside it."""
    holdings = [wanted]
    was_worn = wanted.key in kit.holdings and kit.holdings[wanted.key].in_use
    if wanted.is_armor and (wanted.in_use or was_worn):
        holdings += [
            each._replace(in_use=0) for each in kit.holdings.values() if each.is_armor and each.key != wanted.key
        ]
    changes = {}
    for key, entry, number, in_use, started, *_ in holdings:
        stored = kit.evaluation.character.belongings.items.get(key, Item(name=entry.name))
        count = number - started - stored.count
        worn = in_use - started - stored.in_use
        if count or worn:
            changes[key] = Item(name=entry.name, detail=entry.detail, count=count, in_use=worn, entry=entry)
    return changes


def _put_on(kit: Kit, holding: Holding) -> dict[str, Item]:
    evaluation = kit.evaluation
    unmet = holding.entry.find_unmet(evaluation.values.totals)
    if unmet and "requirements" not in evaluation.character.campaign_rules.waived:
        needs = join_words(f"{kit.label(key)} {figure(least)}" for key, least in unmet.items())
        raise PlayError(
            f"{holding.name} needs {needs}, and you have {join_words(str(kit.total(key)) for key in unmet)}."
        )
    return _change_to(kit, holding._replace(in_use=1 if holding.is_armor else holding.number))


def _remove(kit: Kit, holding: Holding, count: int, spent_uses: int) -> Effect:
    _check_count(count)
    if count > holding.number:
        raise PlayError(f"{holding.name}: you have only {figure(holding.number)}.")
    left = holding.number - count
    items = _change_to(kit, holding._replace(number=left, in_use=min(holding.in_use, left)))
    return Effect(items=items, spent={uses_key(holding.key): -spent_uses} if spent_uses else {})


def _count_spent_uses(kit: Kit, holding: Holding, count: int) -> int:
    """Return how many spent uses leave with items that go to somebody else. The full ones go first."""
    return max(kit.state.spent.get(uses_key(holding.key), 0) - holding.entry.uses * (holding.number - count), 0)


def _with_payment(kit: Kit, effect: Effect, amount: Amount, label: str) -> Outcome:
    paid = change_money(kit, amount, label[: limits.LINE])
    money = kit.evaluation.money
    if kit.game.money and amount < 0 and money + amount < 0:
        raise PlayError(f"That takes {counted(-amount, kit.game.money.unit)}, and you have {figure(money)}.")
    return paid._replace(effect=effect.model_copy(update={"money": paid.effect.money}))


def _check_count(count: int) -> None:
    if not 1 <= count <= limits.AMOUNT:
        raise PlayError(f"The count must be from 1 to {limits.AMOUNT:,}.")


def _name_items(holding: Holding, count: int) -> str:
    return holding.name if count == 1 else f"{holding.name} × {figure(count)}"


def _name(kit: Kit) -> str:
    return kit.evaluation.character.name or "Unnamed"
