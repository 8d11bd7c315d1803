"""Large inputs, each beside the same at a tenth of the size."""

import time
from functools import partial

from django.conf import settings
from django.db import connection, connections
from django.urls import reverse
from django_htmx.http import HTMX_STOP_POLLING

from characters.models import Character, User
from characters.services.steps import build_step_url
from rulesets.core.evaluation import evaluate
from rulesets.core.generator import fill, generate
from tests.bench.cast import Party, multiply_characters, save
from tests.bench.changes import changes_in
from tests.bench.chores import importing, pack_import, ruling_preview
from tests.bench.everyday import page, poll, pool_tap
from tests.bench.printing import is_pdf, new_pdf
from tests.bench.rows import compared, grown, row
from tests.bench.timing import Case
from tests.bench.visitor import Visitor
from tests.characters.support import url

GAME_WITH_GEAR = "cradle"


def _change(label, visitor, character, step):
    case = next(each for each in changes_in("", visitor, character, step) if each.label.endswith("Ranks"))
    case.label = label
    return case


@grown("1,000 characters in an account", 1000)
def account(run, size):
    visitor = Visitor()
    multiply_characters(run.chance, [visitor.user], size)
    yield page("first page", visitor, reverse("home"))
    yield page("search", visitor, f"{reverse('home')}?q=an")
    yield Case("API list", partial(visitor.api, "GET", "characters"))


@grown("1,000 characters in an archive", 1000)
def archive(run, size):
    visitor = Visitor()
    multiply_characters(run.chance, [visitor.user], size)
    yield page("export", visitor, reverse("account_archive"))
    yield importing("import", visitor.get(reverse("account_archive")).content)


@grown("A roster of 80", 80)
def roster_80(run, size):
    party = Party("ail", run.chance, size)
    yield page("page", party.gm, url("roster", party.campaign))
    yield poll("poll", party.gm, url("roster", party.campaign))


@grown("A campaign of 80", 80)
def campaign_80(run, size):
    party = Party(GAME_WITH_GEAR, run.chance, size)
    yield page("GM's screen", party.gm, url("screen", party.campaign))
    yield ruling_preview("ruling preview", party)


@grown("5,000 entries", 5000)
def picker(run, size):
    party = Party(GAME_WITH_GEAR, run.chance)
    pack_import("", party, size).run()
    document = generate(GAME_WITH_GEAR, run.chance)
    visitor, character = party.seat(document.with_answers({"gear": {"widget-1": 1}}), finish=False)
    step = url("step", character, "gear")
    yield page("picker", visitor, step)
    yield page("search", visitor, f"{step}?find:gear=widget+12")
    yield _change("change", visitor, character, "gear")
    yield page("sheet", visitor, url("sheet", character))
    yield pack_import("import", Party(GAME_WITH_GEAR, run.chance), size)


@grown("A 1,000 CP hero with 200 advances", 200, unbound=("evaluate",))
def hero(run, size):
    """A fifth of the CP come at creation, and the rest in awards of 4."""
    document = generate("ail", run.chance, answers={"cp": size}).with_advances([{"cp": 4} for _ in range(size)])
    visitor = Visitor()
    character = save(visitor, fill(document, run.chance))
    last = [key for key, step in character.evaluation.steps.items() if step.advance is not None]
    spent = [key for key, advance in zip(last, character.document.advances, strict=True) if advance.get("buy")][-1]
    yield Case("evaluate", partial(evaluate, character.document))
    yield page("sheet", visitor, url("sheet", character))
    yield page("advancement page", visitor, url("career", character))
    yield page("history", visitor, url("history", character))
    yield page("an advance's step", visitor, build_step_url(character, spent))
    yield _change("change", visitor, character, spent)
    yield pool_tap("pool change", visitor, character)
    yield new_pdf("PDF", visitor, character)


@grown("A party PDF of 20", 20, unbound=("asking to download",))
def party_pdf(run, size):
    party = Party("ad-astra", run.chance, size)
    fields = {"kind": "party", "party": [character.pk for _, character in party.players], "size": "a4"}

    def printed():
        job = party.gm.post(url("campaign_print", party.campaign), fields, expect=302).headers["location"]
        while party.gm.get(job, {"HX-Request": "true"}, expect=(200, HTMX_STOP_POLLING)).status == 200:
            time.sleep(0.1)
        return party.gm.get(url("print_job_pdf", party.campaign, "party"))

    yield Case("asking to download", printed, after=is_pdf)


def _in_a_copy():
    """Copies the database as it stands, and returns a function that moves a case there."""
    own, other = connections["default"], connection.copy()
    other.settings_dict["NAME"] = settings.DATA_DIR / "smaller.sqlite3"
    other.connect()
    own.connection.backup(other.connection)

    def moved(case):
        def before():
            connections["default"] = other
            case.before()

        def after(result):
            case.after(result)
            connections["default"] = own

        return Case(case.label, case.run, before, after)

    return moved


@row("100,000 characters in the database")
def database(run):
    party = Party("ail", run.chance, 8)
    visitor, character = party.players[0]

    def cases():
        yield page("first page", visitor, reverse("home"))
        yield page("sheet", visitor, url("sheet", character))
        yield _change("wizard change", visitor, character, "stats")
        yield pool_tap("pool change", visitor, character)
        yield page("roster of 8", party.gm, url("roster", party.campaign))

    owners = User.objects.bulk_create(User(username=f"Other {n}", folded_name=f"other {n}") for n in range(5000))
    multiply_characters(run.chance, owners, 10_000 - Character.objects.count())
    moved = _in_a_copy()
    multiply_characters(run.chance, owners, 90_000)
    yield from compared(run, "100,000 characters in the database", map(moved, cases()), cases())
