"""What the second release wrote, which every later one must open. Never make the files in 2/ again: add a folder."""

import gzip
import html
import json
import re
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest

from characters.models import Campaign, Character, PlayEvent
from characters.services import portraits
from characters.services.approval import get_approval
from characters.services.combatants import get_fight
from characters.services.earlier_texts import GM_NOTES, read_texts
from characters.services.party import campaign_characters
from characters.services.play_state import build_kit, read_form_values
from characters.services.seats import join_campaign
from config.commands import accounts
from rulesets.core.evaluation import evaluate
from rulesets.core.file import read_path
from rulesets.core.game import games
from rulesets.core.packs import read_pack
from tests.characters.support import fresh, text_of, url
from tests.characters.transfer.support import upload
from tests.server import PATIENCE, run_command, serving

FROZEN = Path(__file__).parent / "2"

NAMES = {"ad-astra": "Tamsin Vor", "ail": "Ione Marsh", "cradle": "Ilse Kade", "psi-morphs": "Gentlepaw"}
VALUES = {
    # STR 2 and DEX 1, Combat Bonus, Physical from race and class; STR raised at level 3. The plan changes nothing.
    "Tamsin Vor": {"level": 3, "hp": 10 + 3 + 2 * 2, "ac": 10 + 1 + 3, "melee": 3 + 3 + 1, "physical": 3 + 1 + 3},
    # 100 CP, then 20 more, spent on Firearms 5 to 6 and Senses 5 to 6. After that, an adjustment of +1 Focus.
    "Ione Marsh": {"cp_spent": 100 + 5 + 2 * 5, "focus": 6 + 1, "skill:firearms": 6, "skill:tactics": 5},
    # Aged 25 with 57 XP spent, then 12 XP for Piloting. 41 oz, less 1 for the pistol that replaces the Book's, 20 for
    # a suit and 0.6 for two flares. In play, 5 in wages and two medkits at 1 each.
    "Ilse Kade": {"hp": 2 * 13, "xp_left": 6 * 10 - 57 + 12 - 12, "skill:piloting": 1, "gold_left": 22.4},
    # The chapter's example, with a custom science of +2 HP and an adjustment of +4.
    "Gentlepaw": {"hp": 20 + 2 + 1 + 2 + 2, "pe_fp": 5 * 6 + 3 * 5 + 3 * 7 + 4, "isp_psi_energy": 2 * 6},
    # Ilse's start, with the campaign's pistol and its Plating (+4 HP), then 12 XP, the GM's +1 HP, loot and a tonic.
    "Bram Oake": {"hp": 2 * 13 + 4 + 1, "xp_left": 6 * 10 - 57 + 12, "gold_left": 41 - 1.5 - 20 - 2 + 10 - 0.5},
    # Ilse's start with no gear, and with Piloting, which is legal only by a waiver.
    "Cass Reed": {"hp": 2 * 13, "xp_left": 6 * 10 - 57 - 12, "gold_left": 41},
    "The Warden": {"hp": 2 * 13, "xp_left": 6 * 10 - 57, "gold_left": 41},
}
LEFT = {
    "Tamsin Vor": ("hp", 17 - 5),
    "Ione Marsh": ("focus", 7 - 2),
    "Ilse Kade": ("hp", 26 - 7),
    "Gentlepaw": ("pe_fp", 70 - 6),
    "Bram Oake": ("hp", 31 - 4 + 2),
    "Cass Reed": ("hp", 26 - 3),
    "The Warden": ("hp", 26),
}
ITEMS = {
    "Tamsin Vor": {"Mace": 1},
    "Ilse Kade": {"Heirloom Pistol": 1, "Armored Vac-Suit": 1, "Flare": 2, "Medkit": 2},
    "Gentlepaw": {"Rope": 2},
    "Bram Oake": {"Dock Pistol": 1, "Armored Vac-Suit": 1, "Plating": 1, "Gem": 3, "Tonic": 1},
}
PLANS = {"Tamsin Vor": [{}, {"raise": "str"}, {}, {}, {"raise": "dex"}], "Ione Marsh": [{"buy": {"skill:tactics": 6}}]}
STORY = "Owes Zoë a favour from the siege of the ninth dock, and means to pay it back before the year is out. Day {}."
STORIES = ["Owes Zoë a favour.", *(STORY.format(day) for day in range(1, 11))]
PAGES = ("", "text/", "history/", "advance/career/", "build/", "character.json")


def assert_whole(client, character):
    values = character.evaluation.as_json()["values"]
    pool, left = LEFT[character.name]
    assert {key: values[key] for key in VALUES[character.name]} == VALUES[character.name]
    assert (character.status, read_form_values(character).pools[pool]) == ("Finished", str(left))
    assert {each.name: each.number for each in build_kit(character).holdings.values()} == ITEMS.get(character.name, {})
    assert character.document.plan == PLANS.get(character.name, [])
    for page in PAGES:
        assert client.get(url("sheet", character) + page, follow=True).status_code == 200, page


def list_stories(character):
    return list(dict.fromkeys(each.read_file()["choices"]["story"] for each in character.versions.order_by("id")))


def list_texts(character, key):
    return [text for _, text in read_texts(character.earlier_texts.filter(key=key).order_by("-id"))][::-1]


def import_export(client, game):
    upload(client, (FROZEN / f"{game}.json").read_bytes())
    return Character.objects.get()


@pytest.fixture
def campaign(player):
    """Import the GM's download: a campaign in the middle of a fight, and a character that has left it."""
    upload(player, (FROZEN / "campaign.zip").read_bytes())
    return Campaign.objects.get()


@pytest.mark.parametrize("game", NAMES)
def test_an_export_is_checked_without_a_server(game):
    report = evaluate(read_path(FROZEN / f"{game}.json")).as_json()
    expected = VALUES[NAMES[game]]
    assert (report["legal"], {key: report["values"][key] for key in expected}) == (True, expected)


@pytest.mark.parametrize("game", NAMES)
def test_an_export_is_imported_whole(player, game):
    character = import_export(player, game)
    assert_whole(player, character)
    assert portraits.load_portrait(character).startswith(b"\xff\xd8")
    assert read_form_values(character).notes == "Ask about the key."
    luck = character.play_events.get(roll__isnull=False)
    assert (luck.result.label, luck.result.total, luck.author) == ("Luck", 6 + 5 + 1, "Ann (imported)")


@pytest.mark.parametrize("game", NAMES)
def test_an_export_has_every_earlier_story(player, game):
    character = import_export(player, game)
    assert list_stories(character) == STORIES
    # The second story only added to the first.
    assert list_texts(character, "story") == STORIES[1:-1]


def test_the_host_imports_an_archives_overflow(user, monkeypatch):
    monkeypatch.setattr(accounts, "start_with_database", lambda: None)
    run_command(["import", "Robin", str(FROZEN / "overflow.zip")])
    ilse = user.characters.get(name="Ilse Kade")
    assert (list_stories(ilse), list_texts(ilse, "story")) == (STORIES, STORIES[1:-1])


def test_an_adjustment_keeps_its_time(player):
    [calm] = import_export(player, "ail").document.adjustments
    assert (calm.label, calm.from_advance) == ("Calm", 2)


def test_a_custom_entry_keeps_its_use_fields(player):
    [hide] = [entry for entry in import_export(player, "psi-morphs").document.content if entry.source == "custom"]
    assert (hide.carries, hide.spends) == (["hide"], {"pa_fp": 1})


def test_a_pack_is_read_whole():
    pack = read_pack(games()["cradle"], None, (FROZEN / "pack.json").read_bytes())
    plating, pistol, tonic, overdrive = pack.entries
    assert (pack.faults, plating.bonuses) == ([], {"hp": 4})
    assert (pistol.id, pistol.replaces) == ("holdout-pistol", "holdout-pistol")
    assert (pistol.attack, pistol.roll_bonuses) == ("skill:ranged-combat", {"skill:ranged-combat": 1})
    assert (tonic.uses, tonic.restores, overdrive.spends, overdrive.award_reminder) == (3, {"hp": 2}, {"hp": 1}, True)


def test_a_campaign_has_its_party_and_content(player, campaign):
    bram, cass, warden = campaign_characters(campaign)
    for character in (bram, cass, warden):
        assert_whole(player, character)
    assert [entry.name for entry in campaign.all_entries()] == ["Plating", "Dock Pistol", "Tonic", "Overdrive"]
    assert (bram.player, warden.seat.npc, campaign.review_spending) == ("Ann (imported)", True, True)


def test_a_campaign_has_its_gms_decisions(campaign):
    bram, cass, _ = campaign_characters(campaign)
    assert (get_approval(bram).state, cass.seat.waived) == ("approved", ["xp"])
    assert (bram.seat.gm_notes, list_texts(bram, f"{GM_NOTES}{campaign.pk}")) == ("Loyal after all", ["A traitor"])


def test_a_campaign_remembers_a_character_that_left(campaign, user):
    dov = Character.objects.get(name="Dov Lantern")
    join_campaign(dov, campaign, user)
    assert fresh(dov).seat.waived == ["gold"]


def test_a_campaign_has_its_logs(campaign):
    rolls = PlayEvent.objects.filter(campaign=campaign, roll__isnull=False).order_by("id")
    logged = {each.result.label: (each.result.total, each.secret) for each in rolls}
    assert logged.items() >= {"Luck": (6 + 5 + 1, False), "Trap": (3, False), "Omen": (13, True)}.items()
    strength = campaign.creation_rolls.filter(key="dice.str").order_by("id")
    assert [(each.character_name, each.faces) for each in strength] == [
        (name, [4, 4, 4]) for name in ("Bram Oake", "Cass Reed", "Dov Lantern")
    ]


def test_a_campaign_has_its_sessions(player, campaign):
    first, second = campaign.sessions.order_by("number")
    assert (first.notes, first.gm_notes, second.ended_at) == ("We won the dock.", "The warden lied.", None)
    assert "Granted 12 XP: The ninth dock" in text_of(player.get(url("session", campaign, 1)))


def test_a_campaigns_fight_goes_on(player, campaign):
    ambush, copy = campaign.encounters.all()
    assert (ambush.on_screen, copy.on_screen, [str(npc) for npc in ambush.npcs.all()]) == (True, False, ["The Warden"])
    guards = ambush.blocks.get()
    hit_points = [next(iter(guards.build_kit(campaign, number).pools.values())).current for number in (1, 2, 3)]
    assert (guards.stats.title, hit_points) == ("Guard ×3", [9, 9 - 3, 9])
    fight = get_fight(campaign)
    assert (fight.round, len(fight.order), Character.objects.get(pk=fight.turn).name) == (2, 4, "Cass Reed")
    assert "Prone" in text_of(player.get(url("screen", campaign)))


@pytest.mark.slow
def test_the_database_is_migrated_and_served(tmp_path):
    (tmp_path / "musterbook.sqlite3").write_bytes(gzip.decompress((FROZEN / "musterbook.sqlite3.gz").read_bytes()))
    cookies = CookieJar()
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(cookies))

    with serving(tmp_path, env={"DATABASE_URL": ""}) as server:

        def fetch(path, form=None):
            request = Request(server.url + path, form and urlencode(form).encode(), {"Authorization": "Bearer frozen"})
            with browser.open(request, timeout=PATIENCE) as answer:
                assert form or "sign-in" in path or "sign-in" not in answer.url
                return html.unescape(answer.read().decode(errors="replace"))

        def api(path):
            return json.loads(fetch(f"/api/v1{path}"))

        def sign_in(name):
            cookies.clear()
            [csrf] = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', fetch("/accounts/sign-in/"))
            fetch("/accounts/sign-in/", {"csrfmiddlewaretoken": csrf, "login": name, "password": "seven red lanterns"})

        sign_in("Ann")
        characters = {each["name"]: each for each in api("/characters")["items"]}
        assert characters.keys() == VALUES.keys() - {"The Warden"}
        for name, character in characters.items():
            path = f"/characters/{character['id']}"
            pool, left = LEFT[name]
            play = api(f"{path}/play")
            assert {key: character["values"][key] for key in VALUES[name]} == VALUES[name]
            assert character["finished"]
            assert {each["key"]: each["left"] for each in play["pools"]}[pool] == left
            assert {each["name"]: each["count"] for each in play["items"]} == ITEMS.get(name, {})
            assert api(path)["file"]["plan"] == PLANS.get(name, [])
            assert all(name in fetch(f"{path}/{page}") for page in PAGES)

        ilse = f"/characters/{characters['Ilse Kade']['id']}"
        assert "JFIF" in fetch(f"{ilse}/portrait.jpg")
        assert all(story in fetch(f"{ilse}/history/texts/") for story in STORIES[1:-1])
        versions = re.findall(rf'href="({ilse}/history/\d+/)"', fetch(f"{ilse}/history/?page=2"))
        assert STORIES[0] in fetch(versions[-1])

        bram = characters["Bram Oake"]
        campaign = f"/campaigns/{bram['campaign']}"
        assert bram["approval"] == "approved"
        assert {"Luck", "Trap", "Omen"} & {each["label"] for each in api(f"{campaign}/rolls")["items"]} == {
            "Luck",
            "Trap",
        }

        sign_in("Gale")
        assert "Dock Pistol" in fetch(f"{campaign}/content/?q=Dock")
        assert "The warden lied." in fetch(f"{campaign}/sessions/1/")
        screen = fetch(f"{campaign}/screen/")
        assert all(words in screen for words in ("Round 2", "Guard 2", "Prone", "The Warden", "Omen"))
