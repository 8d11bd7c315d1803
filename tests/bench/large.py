"""Large inputs, each beside the same at a tenth of the size."""

import time
from functools import partial
from urllib.parse import urlencode

from django.conf import settings
from django.db import connection, connections
from django.urls import reverse

from characters.models import Character, User
from characters.services.earlier_texts import keep_replaced_text
from characters.services.steps import build_step_url
from rulesets.ail.data import STATS
from rulesets.core import career
from rulesets.core.evaluation import evaluate
from rulesets.core.generator import fill, generate
from rulesets.core.planning.goals import list_goals
from tests.bench.cast import Party, multiply_characters, play_sessions, save
from tests.bench.changes import changes_in
from tests.bench.chores import approving_all, importing, pack_import, ruling_preview, starting_fight
from tests.bench.everyday import check, first_view, next_turn, page, party_tap, pool_tap
from tests.bench.printing import is_pdf, new_pdf
from tests.bench.rows import compared, grown, row
from tests.bench.timing import Case
from tests.bench.visitor import LIVE, Visitor
from tests.characters.support import url

GAME_WITH_GEAR = "cradle"


def _change(label, visitor, character, step):
    case = next(each for each in changes_in("", visitor, character, step) if each.label.endswith("Ranks"))
    case.label = label
    return case


def _make_npcs(party):
    return party.gm.post(url("npcs", party.campaign), {"way": "random", "count": 5}, expect=302)


def _delete_npcs(party):
    Character.objects.filter(seat__campaign=party.campaign, seat__npc=True).delete()


@grown("1,000 characters in an account", 1000)
def account(run, size):
    visitor = Visitor()
    multiply_characters(run.chance, [visitor.user], size)
    yield page("first page", visitor, reverse("home"))
    yield page("search", visitor, f"{reverse('home')}?q=an")
    yield Case("API list", partial(visitor.api, "GET", "characters"))


@grown("1,000 characters in an archive", 1000, with_progress=("export", "import"))
def archive(run, size):
    visitor = Visitor()
    multiply_characters(run.chance, [visitor.user], size)
    yield page("export", visitor, reverse("account_archive"))
    yield importing("import", visitor.get(reverse("account_archive")).content)


@grown("A roster of 80", 80, with_progress=("first view",))
def roster_80(run, size):
    party = Party("ail", run.chance, size)
    yield page("page", party.gm, url("roster", party.campaign))
    yield first_view("first view", party.gm, url("roster", party.campaign))
    yield check("check", party.gm, url("roster", party.campaign))


@grown(
    "A campaign of 80", 80, with_progress=("first view", "ruling preview", "shared loot", "grant to all", "Approve all")
)
def campaign_80(run, size):
    party = Party(GAME_WITH_GEAR, run.chance, size)
    yield page("GM's screen", party.gm, url("screen", party.campaign))
    yield first_view("first view", party.gm, url("screen", party.campaign))
    yield party_tap("a tap on the screen", party)
    yield page("digest", party.gm, url("digest", party.campaign))
    yield page("grants page", party.gm, url("grants", party.campaign))
    yield Case("API roster", partial(party.gm.api, "GET", f"campaigns/{party.campaign.pk}/roster"))
    yield ruling_preview("ruling preview", party)
    yield approving_all("Approve all", party)
    loot = {"money": 800, "label": "The wreck"}
    yield Case("shared loot", partial(party.gm.post, url("screen_action", party.campaign, "loot"), loot, LIVE))
    award = {"to": [character.pk for _, character in party.players]} | dict.fromkeys(party.campaign.game.awards, 1)
    yield Case("grant to all", partial(party.gm.post, url("grants", party.campaign), award, expect=302))


@grown("A fight of 50", 50, with_progress=("start",))
def fight_50(run, size):
    yield starting_fight("start", Party("ad-astra", run.chance, size))
    yield next_turn("Next turn", Party("ad-astra", run.chance, size))


@grown("200 sessions with 50,000 lines of log", 200)
def long_campaign(run, size):
    party = Party(GAME_WITH_GEAR, run.chance, 5)
    visitor, character = party.players[0]
    play_sessions(party, size)
    yield page("sheet", visitor, url("sheet", character))
    yield pool_tap("pool change", visitor, character)
    yield page("ledger", visitor, f"{url('ledger', character)}?account={character.game.money.income}")
    yield page("Rolls", party.gm, url("rolls", party.campaign))
    yield page("GM's screen", party.gm, url("screen", party.campaign))
    yield page("a session", party.gm, url("session", party.campaign, size))
    yield page("encounters", party.gm, url("encounters", party.campaign))
    yield Case("API rolls", partial(party.gm.api, "GET", f"campaigns/{party.campaign.pk}/rolls"))


@grown("200 items", 200)
def inventory(run, size):
    visitor, character = Party(GAME_WITH_GEAR, run.chance, 1).players[0]
    for number in range(size):
        visitor.post(url("play_action", character, "add_item"), {"name": f"Knife {number}", "detail": "1d6"}, LIVE)
    yield page("sheet", visitor, url("sheet", character))
    yield pool_tap("pool change", visitor, character)
    yield Case("API read", partial(visitor.api, "GET", f"characters/{character.pk}/play"))


@grown("5,000 entries", 5000, with_progress=("import", "import of a workbook", "five NPCs"))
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
    yield page("gear list", visitor, f"{url('gear_list', character)}?q=widget")
    yield page("Content", party.gm, url("content", party.campaign))
    yield Case("API list", partial(party.gm.api, "GET", f"campaigns/{party.campaign.pk}/content"))
    yield Case("five NPCs", partial(_make_npcs, party), after=lambda _: _delete_npcs(party))
    yield pack_import("import", Party(GAME_WITH_GEAR, run.chance), size)
    yield pack_import("import of a workbook", Party(GAME_WITH_GEAR, run.chance), size, as_workbook=True)
    party = Party("ad-astra", run.chance)
    pack_import("", party, size).run()
    visitor, character = party.seat(generate("ad-astra", run.chance), finish=False)
    yield page("Ad Astra's equipment step", visitor, url("step", character, "equipment"))


@grown("200 rewritings of a story", 200)
def texts(run, size):
    visitor = Visitor()
    character = save(visitor, generate(GAME_WITH_GEAR, run.chance))
    for number in range(size):
        keep_replaced_text(character, "story", "Story", f"Draft {number} of a long story. " * 100, "", visitor.user)
    yield page("Earlier texts", visitor, url("earlier_texts", character))


@grown("A 1,000 CP hero with 200 advances", 200, with_progress=("PDF", "fixes", "way to a goal"))
def hero(run, size):
    """A fifth of the CP come at creation, and the rest in awards of 4."""
    document = generate("ail", run.chance, answers={"cp": size}).with_advances([{"cp": 4} for _ in range(size)])
    visitor = Visitor()
    character = save(visitor, fill(document, run.chance))
    last = [key for key, step in character.evaluation.steps.items() if step.advance is not None]
    spent = [key for key, advance in zip(last, character.document.advances, strict=True) if advance.get("buy")][-1]
    yield page("sheet", visitor, url("sheet", character))
    yield page("advancement page", visitor, url("career", character))
    yield page("history", visitor, url("history", character))
    yield page("an advance's step", visitor, build_step_url(character, spent))
    yield _change("change", visitor, character, spent)
    yield pool_tap("pool change", visitor, character)
    yield new_pdf("PDF", visitor, character)
    yield Case("API read", partial(visitor.api, "GET", f"characters/{character.pk}"))
    plan = url("plan_part", character, 1)
    yield page("plan", visitor, plan)
    ahead = evaluate(career.append_advance(character.document), career.get_step_key(size))
    goal = run.chance.choice(list_goals(ahead, career.list_steps(ahead)[-1]))
    yield page("way to a goal", visitor, f"{plan}?{urlencode({'find:goal': goal.id})}")
    buys = character.document.advances[-1].get("buy", [])
    dearer = {f"advances.{size - 1}.buy": [*buys, *[f"stat:{run.chance.choice(list(STATS))}"] * 3]}
    overspent = save(visitor, character.document.with_answers(dearer), finish=False)
    yield page("a broken advance", visitor, url("spend", overspent, size))
    yield page("fixes", visitor, f"{url('spend', overspent, size)}?fixes")


@grown("A party PDF of 20", 20, with_progress=("asking to download",))
def party_pdf(run, size):
    party = Party("ad-astra", run.chance, size)
    fields = {"kind": "party", "party": [character.pk for _, character in party.players], "size": "a4"}

    def printed():
        job = party.gm.post(url("campaign_print", party.campaign), fields, expect=302).headers["location"]
        while "data-tag" in party.gm.get(job, {"HX-Request": "true"}).text:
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
