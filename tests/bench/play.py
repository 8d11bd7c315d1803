"""What else is done on a sheet: money, gear, abilities, real dice, Undo, and the party."""

import re
from functools import partial
from itertools import cycle

from django.urls import reverse

from characters.models import Campaign
from rulesets.core.inventory import list_gear
from tests.bench.cast import Party, starting_characters
from tests.bench.everyday import OpenSheet, find_pool, page
from tests.bench.rows import EVERYDAY, timed
from tests.bench.timing import Case
from tests.bench.visitor import LIVE
from tests.characters.support import GAMES, fresh, url

PARTY = 5
RICHES = {"sign": 1, "amount": 10**6, "label": "Treasure"}


def _open_sheets(run):
    for label, visitor, character in starting_characters(run.chance):
        yield label, OpenSheet(visitor, character)


def _parties(run):
    """Yield a party of each game, with the sheets of its first two players."""
    for game in GAMES:
        party = Party(game, run.chance, PARTY)
        yield game, *(OpenSheet(*player) for player in party.players[:2])


def _add_item(sheet, **fields):
    """Give the character an item, and return its key."""
    sheet.press("add_item", {"name": "Harpoon"} | fields)
    return _find_key(sheet, "Harpoon")


def _find_key(sheet, name):
    return next(key for key, holding in fresh(sheet.subject).evaluation.holdings.items() if holding.name == name)


@timed("Finding an item, or dropping it", EVERYDAY)
def trade(run):
    for label, sheet in _open_sheets(run):
        yield sheet.tap(label, ("drop", {"key": _add_item(sheet)}), ("add_item", {"name": "Harpoon"}))


@timed("Buying from the list, or selling", EVERYDAY)
def shop(run):
    for label, sheet in _open_sheets(run):
        if sheet.subject.game.money:
            entry = next(each for each in list_gear(sheet.subject.evaluation.library) if each.cost)
            buy = ("add_listed", {"entry": entry.key, "buy": "on"})
            sheet.press("money", RICHES)
            sheet.press(*buy)
            yield sheet.tap(label, buy, ("sell", {"key": _find_key(sheet, entry.name)}))


@timed("Receiving money, or spending it", EVERYDAY)
def money(run):
    for label, sheet in _open_sheets(run):
        if sheet.subject.game.money:
            yield sheet.tap(label, *(("money", {"sign": sign, "amount": 5, "label": "Dice"}) for sign in (1, -1)))


@timed("Equipping an item, or putting it away", EVERYDAY)
def wear(run):
    for label, sheet in _open_sheets(run):
        key = _add_item(sheet, bonus=1, bonus_to=sheet.subject.game.adjustable[0])
        yield sheet.tap(label, ("wear", {"key": key}), ("take_off", {"key": key}))


@timed("Using an item", EVERYDAY)
def use(run):
    for label, sheet in _open_sheets(run):
        yield sheet.tap(label, ("use", {"key": _add_item(sheet, uses=500)}))


@timed("A roll of several terms, with real dice", EVERYDAY)
def real_dice(run):
    for label, sheet in _open_sheets(run):
        Campaign.objects.filter(seats__character=sheet.subject).update(typed_dice=True)
        yield sheet.tap(label, ("roll", {"dice": "2d20kh1 + 1d4 - 1", "faces": "7 15 3"}))


@timed("Undo in play", EVERYDAY)
def undo(run):
    for label, sheet in _open_sheets(run):
        yield _undo_tap(label, sheet)


def _undo_tap(label, sheet):
    spend = {"key": find_pool(sheet.subject), "sign": -1}
    fields = {}

    def before():
        fields["event_id"] = re.search(r'id="done" value="(\d+)"', sheet.press("pool", spend).text)[1]

    case = sheet.tap(label, ("undo", fields))
    case.before = before
    return case


@timed(f"Handing an item to a fellow, in a party of {PARTY}", EVERYDAY)
def gift(run):
    for game, giver, receiver in _parties(run):
        key = _add_item(giver, count=500)
        yield giver.tap(game, ("give_item", {"key": key, "to": receiver.subject.pk}))


@timed(f"A sheet in a party of {PARTY}, as a whole page", EVERYDAY)
def party_sheet(run):
    for game, sheet, _ in _parties(run):
        yield page(game, sheet.visitor, url("sheet", sheet.subject))


@timed(f"A sheet's refresh after a fellow's tap, in a party of {PARTY}", EVERYDAY)
def party_refresh(run):
    for game, sheet, fellow in _parties(run):
        yield _refresh(game, sheet, fellow)


def _refresh(label, sheet, fellow):
    presses = cycle([{"key": find_pool(fellow.subject), "sign": sign} for sign in (-1, 1)])
    fetch = partial(sheet.ask, sheet.visitor.get, f"{url('sheet', sheet.subject)}?tag=old")
    return Case(label, fetch, lambda: fellow.press("pool", next(presses)), sheet.show)


@timed("A sheet by its share link", EVERYDAY)
def shared_sheet(run):
    for label, visitor, character in starting_characters(run.chance):
        visitor.post(url("share", character), {"share": "on"}, expect=302)
        yield page(label, visitor, reverse("shared", args=[fresh(character).share_token]))


@timed("A search of the table's gear", EVERYDAY)
def gear_search(run):
    for label, visitor, character in starting_characters(run.chance):
        yield Case(label, partial(visitor.get, f"{url('gear_list', character)}?q=a", LIVE))


@timed("Money and gear through the API", EVERYDAY)
def api_trade(run):
    for label, visitor, character in starting_characters(run.chance):
        post = partial(visitor.api, "POST")
        here = f"characters/{character.pk}"
        yield Case(f"{label}/items", partial(post, f"{here}/items", {"name": "Harpoon", "count": 1}))
        if character.game.money:
            yield Case(f"{label}/money", partial(post, f"{here}/money", {"amount": 5, "label": "Dice"}))
