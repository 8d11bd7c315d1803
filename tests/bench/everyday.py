"""What players and GMs do all the time."""

import re
from functools import partial
from itertools import cycle

from characters.services import snapshots
from characters.services.play_state import build_kit
from characters.services.steps import REVIEW
from characters.ui.fragments import SHOWN_HEADER
from rulesets.core.evaluation import evaluate
from rulesets.core.generator import generate
from tests.bench.cast import Party, starting_characters
from tests.bench.changes import changes_in
from tests.bench.rows import EVERYDAY, timed
from tests.bench.timing import Case
from tests.bench.visitor import LIVE
from tests.characters.support import GAMES, url


def page(label, visitor, address):
    return Case(label, partial(visitor.get, address))


def first_view(label, visitor, address):
    """A party's page, from a worker that has none of its characters in memory."""
    return Case(label, partial(visitor.get, address), snapshots._snapshots.clear)


def check(label, visitor, address):
    tag = "".join(re.findall(r'tag" value="(\w+)"', visitor.get(address).text))
    return Case(label, partial(visitor.get, f"{address}?tag={tag}", LIVE, expect=204))


class OpenSheet:
    """A sheet in a browser, whose script tells the server which elements it has."""

    page = "sheet"
    action = "play_action"

    def __init__(self, visitor, subject):
        self.visitor = visitor
        self.subject = subject
        self.shown = {}
        self.show(visitor.get(url(self.page, subject)))

    def show(self, reply):
        self.shown |= re.findall(r' id="([^"]+)"[^>]* data-fingerprint="(\w+)"', reply.text)

    def ask(self, method, *arguments):
        return method(*arguments, LIVE | {SHOWN_HEADER: " ".join(self.shown.values())})

    def press(self, action, fields):
        """Make a press that is not timed, and return its answer."""
        reply = self.ask(self.visitor.post, url(self.action, self.subject, action), fields)
        self.show(reply)
        return reply

    def tap(self, label, *presses):
        """Return a case that makes the presses in turn. Each is an action and its fields."""
        turns = cycle([(url(self.action, self.subject, action), fields) for action, fields in presses])
        return Case(label, lambda: self.ask(self.visitor.post, *next(turns)), after=self.show)


class OpenScreen(OpenSheet):
    """A GM's screen, likewise."""

    page = "screen"
    action = "screen_action"


def party_tap(label, party):
    presses = (("pools", {"characters": party.players[0][1].pk, "sign": sign}) for sign in (-1, 1))
    return OpenScreen(party.gm, party.campaign).tap(label, *presses)


def pool_tap(label, visitor, character):
    presses = (("pool", {"key": find_pool(character), "sign": sign}) for sign in (-1, 1))
    return OpenSheet(visitor, character).tap(label, *presses)


def find_pool(character):
    return max(build_kit(character).pools.values(), key=lambda pool: pool.size).key


def _roll(character, field):
    """One of the character's own that costs nothing or, where it has none, plain dice."""
    free = ({field: roll.key, "dice": "2d6"} for roll, _ in build_kit(character).offered() if not roll.cost)
    return next(free, {"dice": "2d6+1"})


@timed("Evaluate a starting character")
def evaluation(run):
    for game in GAMES * 3:
        yield Case(game, partial(evaluate, generate(game, run.chance)))


@timed("A wizard change", EVERYDAY, patience=4)
def wizard_change(run):
    for label, visitor, character in starting_characters(run.chance, finish=False):
        for step in character.evaluation.steps:
            yield from changes_in(label, visitor, character, step)


@timed("Undo or Redo in the wizard", EVERYDAY)
def wizard_undo(run):
    for each in starting_characters(run.chance, finish=False):
        yield _undoing(*each)


def _undoing(label, visitor, character):
    address = url("step", character, "concept")
    fields = visitor.get(address).forms[-1]["fields"]
    button = {}

    def find_button(reply):
        button["do"] = re.search(r'value="((?:undo|redo) [^"]+)"', reply.text)[1]

    find_button(visitor.post(address, fields | {"concept": "Changed for the benchmark"}, LIVE))
    return Case(label, partial(visitor.post, address, button, LIVE), after=find_button)


@timed("A wizard step, as a whole page", EVERYDAY, patience=4)
def wizard_page(run):
    for label, visitor, character in starting_characters(run.chance, finish=False):
        for step in (*character.evaluation.steps, REVIEW):
            yield page(f"{label}/{step}", visitor, url("step", character, step))


@timed("A sheet, as a whole page", EVERYDAY)
def sheet_page(run):
    for label, visitor, character in starting_characters(run.chance):
        yield page(label, visitor, url("sheet", character))


@timed("A pool change", EVERYDAY)
def pool(run):
    for each in starting_characters(run.chance):
        yield pool_tap(*each)


@timed("A roll", EVERYDAY)
def roll(run):
    for label, visitor, character in starting_characters(run.chance):
        yield OpenSheet(visitor, character).tap(label, ("roll", _roll(character, "key")))


@timed("An API read", EVERYDAY)
def api_read(run):
    for label, visitor, character in starting_characters(run.chance):
        for part in ("", "/play"):
            yield Case(label + part, partial(visitor.api, "GET", f"characters/{character.pk}{part}"))


@timed("An API write", EVERYDAY)
def api_write(run):
    for each in starting_characters(run.chance):
        yield from _api_writes(*each)


def _api_writes(label, visitor, character):
    here = f"characters/{character.pk}"
    revision = character.revision
    amounts = cycle((-1, 1))
    key = find_pool(character)

    def replace():
        nonlocal revision
        file = character.file | {"choices": character.file["choices"] | {"concept": f"Concept {revision}"}}
        revision += 1
        return visitor.api("PUT", f"{here}?revision={revision - 1}", file)

    yield Case(f"{label}/file", replace)
    yield Case(f"{label}/pool", lambda: visitor.api("POST", f"{here}/pools", {"pool": key, "amount": next(amounts)}))
    yield Case(f"{label}/roll", partial(visitor.api, "POST", f"{here}/rolls", _roll(character, "roll")))


@timed("A check of a roster with nothing new", EVERYDAY)
def roster_check(run):
    for game in GAMES:
        party = Party(game, run.chance, 8)
        yield check(game, party.gm, url("roster", party.campaign))


@timed("A check of a sheet with nothing new", EVERYDAY)
def play_check(run):
    for label, visitor, character in starting_characters(run.chance):
        yield check(label, visitor, url("sheet", character))


@timed("A roster of 8", EVERYDAY)
def roster(run):
    for game in GAMES:
        party = Party(game, run.chance, 8)
        yield page(game, party.gm, url("roster", party.campaign))


@timed("A roster of 8, on a worker's first view", EVERYDAY)
def roster_first(run):
    for game in GAMES:
        party = Party(game, run.chance, 8)
        yield first_view(game, party.gm, url("roster", party.campaign))


@timed("Damage from the GM's screen, with a party of 5", EVERYDAY)
def screen_tap(run):
    for game in GAMES:
        yield party_tap(game, Party(game, run.chance, 5))


@timed("Next turn or a condition, in a fight of 5", EVERYDAY)
def fight(run):
    for game in GAMES:
        party = Party(game, run.chance, 5)
        yield next_turn(f"{game}/turn", party)
        who = party.players[0][1].pk
        presses = (
            ("condition", {"characters": who, "name": "Dazed"}),
            ("remove_condition", {"key": f"{who} Dazed"}),
        )
        yield OpenScreen(party.gm, party.campaign).tap(f"{game}/condition", *presses)


def next_turn(label, party):
    screen = OpenScreen(party.gm, party.campaign)
    screen.press("start_fight", {})
    return screen.tap(label, ("next_turn", {}))
