"""What a new player meets: the first page, Help, the ways to start, advice, and the list of their characters."""

import re
from functools import partial

from django.urls import reverse

from characters.services.steps import REVIEW
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import evaluate
from rulesets.core.generator import archetypes, generate
from rulesets.core.repairs import find_pitfalls
from tests.bench.cast import save, starting_characters
from tests.bench.changes import posting
from tests.bench.everyday import page
from tests.bench.rows import EVERYDAY, timed
from tests.bench.timing import Case
from tests.bench.visitor import Visitor
from tests.characters.support import GAMES, fresh, url


@timed("The first page, signed out")
def front_page(run):
    stranger = Visitor()
    stranger.browser_headers = {}
    yield page("front", stranger, reverse("home"))


@timed("A game's primer, or a guide")
def help_page(run):
    visitor = Visitor()
    for game in GAMES:
        yield page(game, visitor, reverse("primer", args=[game]))
    for address in re.findall(r'href="(/help/(?!games/)[^"]+)"', visitor.get(reverse("help")).text):
        yield page(address, visitor, address)


@timed("The ways to start a character")
def start_page(run):
    visitor = Visitor()
    for game in GAMES:
        yield page(game, visitor, reverse("start", args=[game]))


@timed("Starting from a ready-made character, an archetype or scratch")
def start_character(run):
    visitor = Visitor()
    for game in GAMES:
        address = reverse("start", args=[game])
        offered = re.findall(r'name="way" value="((ready|archetype|blank)[^"]*)"', visitor.get(address).text)
        for kind, way in {kind: way for way, kind in offered}.items():
            yield Case(f"{game}/{kind}", partial(visitor.post, address, {"way": way}, expect=302))


@timed("Taking all of an archetype's suggestions")
def suggestions(run):
    visitor = Visitor()
    for game in GAMES:
        character = save(visitor, CharacterData.blank(game), finish=False)
        character.archetype = archetypes(character.game)[0].id
        character.save(update_fields=["archetype"])
        yield posting(game, visitor, character, REVIEW, {"do": "fill all"})


@timed("A review that warns of a pitfall, with its fixes", EVERYDAY)
def warning_page(run):
    visitor = Visitor()
    for game in GAMES:
        document = generate(game, run.chance)
        for key in evaluate(document).questions:
            regrettable = evaluate(document.with_answers({key: None}))
            if not regrettable.broken and list(find_pitfalls(regrettable)):
                character = save(visitor, regrettable.character, finish=False)
                yield page(f"{game}/without {key}", visitor, url("step", character, REVIEW))


@timed("My characters, with 12 of them")
def my_characters(run):
    visitor = Visitor()
    for game in GAMES * 3:
        save(visitor, generate(game, run.chance))
    for label, query in {"all": "", "search": "?q=an", "one game": "?game=ail", "by name": "?sort=name"}.items():
        yield page(label, visitor, reverse("home") + query)


@timed("The picture of a shared link")
def link_picture(run):
    for label, visitor, character in starting_characters(run.chance):
        visitor.post(url("share", character), {"share": "on"}, expect=302)
        yield page(label, visitor, reverse("shared_picture", args=[fresh(character).share_token]))
