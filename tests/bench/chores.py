"""What is done now and then: random characters, imports, exports, repairs and the ruling preview."""

import re
from functools import partial
from itertools import cycle
from secrets import token_hex

from django.urls import reverse

from characters.models import Campaign, CampaignContent
from rulesets.core.evaluation import evaluate
from rulesets.core.generator import generate
from rulesets.core.questions import Ranks
from rulesets.core.repairs import repairs
from tests.bench.cast import Party, save, starting_characters
from tests.bench.everyday import OpenScreen, page
from tests.bench.rows import EVERYDAY, timed
from tests.bench.timing import Case
from tests.bench.visitor import LIVE, Visitor
from tests.characters.files import picture
from tests.characters.support import GAMES, fresh, url
from tests.rulesets.core.packs.samples import workbook


def importing(label, content):
    return Case(label, partial(Visitor().upload, reverse("data"), {"file": content}))


def ruling_preview(label, party):
    """Proposes the opposite of every ruling, and the least of every number."""
    address = url("rules", party.campaign)
    fields = party.gm.get(address).forms[-1]["fields"]
    for key, ruling in party.campaign.game.ruling.items():
        fields[f"ruling_{key}"] = next(each for each in ruling.options if each != ruling.default)

    def previewed(reply):
        assert 'name="confirm"' in reply.text

    return Case(label, partial(party.gm.post, address, fields), after=previewed)


def starting_fight(label, party):
    screen = OpenScreen(party.gm, party.campaign)
    case = screen.tap(label, ("start_fight", {}))
    return Case(label, case.run, after=lambda _: screen.press("end_fight", {}))


def approving_all(label, party):
    address = url("digest", party.campaign)
    fields = party.gm.get(address).forms[-1]["fields"] | {"do": "approve"}
    seats = party.campaign.seats.all()
    as_they_were = list(seats)

    def take_back(reply):
        assert seats.exclude(approved_revision=None).count() == len(fields["approve"])
        for seat in as_they_were:
            seat.save()

    return Case(label, lambda: party.gm.post(address, fields | {"token": token_hex(8)}, expect=302), after=take_back)


def pack_import(label, party, count, *, as_workbook=False):
    """Pastes or uploads the rows, looks at the preview and confirms it."""
    rows = [("name", "cost", "text"), *((f"Widget {n}", 1 + n % 9, f"Part number {n}.") for n in range(count))]
    given = (
        {"file": workbook(Gear=rows)} if as_workbook else {"pasted": "\n".join(",".join(map(str, row)) for row in rows)}
    )

    def empty():
        CampaignContent.objects.filter(campaign=party.campaign).delete()
        Campaign.objects.filter(pk=party.campaign.pk).update(content_tag="")

    def run():
        preview = party.gm.upload(url("import_content", party.campaign), {"kind": "gear"} | given).headers["location"]
        shown = party.gm.get(preview)
        party.gm.post(preview, {"confirm": re.search(r'name="confirm" value="([^"]+)', shown.text)[1]}, expect=302)
        return shown

    return Case(label, run, empty)


def _overspent(chance):
    """Of each game, a random character with one rank far too high, and the problem that it brings."""
    for game in GAMES:
        document = generate(game, chance)
        for key, step in evaluate(document).steps.items():
            for question in step.questions:
                if isinstance(question, Ranks) and question.answer:
                    name, rank = next(iter(question.answer.items()))
                    for more in (3, 30, 300):
                        judged = evaluate(document.with_answers({question.key: question.answer | {name: rank + more}}))
                        if judged.broken:
                            yield f"{game}/{key}", judged, next(each for each in judged.errors if each.broken)
                            break


@timed("A random character, made and saved", patience=2)
def random(run):
    visitor = Visitor()
    for game in GAMES:
        yield Case(game, partial(visitor.post, reverse("start", args=[game]), {"way": "random"}, expect=302))


@timed("Export a character")
def export_character(run):
    for label, visitor, character in starting_characters(run.chance):
        yield page(label, visitor, url("file", character))


@timed("Import a character")
def import_character(run):
    for label, visitor, character in starting_characters(run.chance):
        yield importing(label, visitor.get(url("file", character)).content)


@timed("Export a campaign of 8")
def export_campaign(run):
    for game in GAMES:
        party = Party(game, run.chance, 8)
        yield page(game, party.gm, url("campaign_archive", party.campaign))


@timed("Import a campaign of 8")
def import_campaign(run):
    for game in GAMES:
        party = Party(game, run.chance, 8)
        yield importing(game, party.gm.get(url("campaign_archive", party.campaign)).content)


@timed("Find the repairs for a broken rule")
def repair_search(run):
    for label, judged, problem in _overspent(run.chance):
        yield Case(label, partial(repairs, judged, problem))


@timed("A wizard step that offers repairs", EVERYDAY)
def repair_page(run):
    visitor = Visitor()
    for label, judged, problem in _overspent(run.chance):
        yield page(label, visitor, url("step", save(visitor, judged.character, finish=False), problem.step))


@timed("The ruling preview for a party of 8")
def preview(run):
    for game in GAMES:
        yield ruling_preview(game, Party(game, run.chance, 8))


@timed("Starting a fight of 5, with initiative")
def start_fight(run):
    for game in GAMES:
        yield starting_fight(game, Party(game, run.chance, 5))


@timed("Approve all, for a party of 8")
def approve_all(run):
    for game in GAMES:
        yield approving_all(game, Party(game, run.chance, 8))


@timed("A portrait from a 12-megapixel photo", patience=2)
def portrait(run):
    visitor = Visitor()
    character = save(visitor, generate("cradle", run.chance), finish=False)
    photos = cycle([picture((width, 3000)).read() for width in (4000, 3900)])

    def upload():
        return visitor.upload(url("step", character, "details"), {"portrait": next(photos)}, LIVE, expect=200)

    def check_shown(reply):
        assert fresh(character).portrait_tag in reply.text

    yield Case("JPEG", upload, after=check_shown)
