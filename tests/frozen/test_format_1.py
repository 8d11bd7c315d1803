"""What the first release wrote, which every later one must open. Never make the files in 1/ again: add a folder."""

import gzip
import json
import re
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest

from characters.models import Campaign, Character
from characters.services import portraits
from characters.services.approval import get_approval
from characters.services.party import campaign_characters
from characters.services.play_state import read_form_values
from tests.characters.support import url
from tests.characters.transfer.support import upload
from tests.server import PATIENCE, serving

FROZEN = Path(__file__).parent / "1"

VALUES = {
    # STR 2 and DEX 1, Combat Bonus, Physical from race and class; STR raised at level 3.
    "Tamsin Vor": {"level": 3, "hp": 10 + 3 + 2 * 2, "ac": 10 + 1 + 3, "melee": 3 + 3 + 1, "physical": 3 + 1 + 3},
    # 100 CP, then 20 more, spent on Firearms 5 to 6 and Senses 5 to 6.
    "Ione Marsh": {"cp_spent": 100 + 5 + 2 * 5, "cp_left": 5, "focus": 6, "skill:firearms": 6, "hero_level": 1},
    # Aged 25 with 57 XP spent, then 12 XP for Piloting. 41 oz, less a pistol, a suit and two custom flares,
    # and 0.1 spent in play.
    "Ilse Kade": {"hp": 2 * 13, "xp_left": 6 * 10 - 57 + 12 - 12, "skill:piloting": 1, "gold_left": 19.5},
    # The chapter's example, with a custom science of +2 HP and an adjustment of +4.
    "Gentlepaw": {"hp": 20 + 2 + 1 + 2 + 2, "pe_fp": 5 * 6 + 3 * 5 + 3 * 7 + 4, "isp_psi_energy": 2 * 6},
    # Ilse's start, with the campaign's Plating (2 oz, +4 HP) and 12 XP unspent.
    "Bram Oake": {"hp": 2 * 13 + 4, "xp_left": 6 * 10 - 57 + 12, "gold_left": 18.2},
    # A Neuro-Core that rolled 9, under the campaign's ruling of -4.
    "The Jar": {"hp": 5, "per": 9 - 4},
}
LEFT = {
    "Tamsin Vor": ("hp", 17 - 5),
    "Ione Marsh": ("focus", 6 - 2),
    "Ilse Kade": ("hp", 26 - 7),
    "Gentlepaw": ("pe_fp", 70 - 6),
    "Bram Oake": ("hp", 30 - 4),
    "The Jar": ("hp", 5),
}
PAGES = ("", "text/", "play/", "history/", "build/", "character.json")


def assert_whole(client, character):
    values, (pool, left) = character.evaluation.as_json()["values"], LEFT[character.name]
    assert {key: values[key] for key in VALUES[character.name]} == VALUES[character.name]
    assert (character.status, read_form_values(character).pools[pool]) == ("Finished", str(left))
    for page in PAGES:
        assert client.get(url("sheet", character) + page, follow=True).status_code == 200, page


@pytest.mark.parametrize(
    ("game", "custom", "event"),
    [
        ("ad-astra", "Gliding", "Granted Level 3"),
        ("ail", "Test Deadeye", "Granted 20 CP"),
        ("cradle", "Flare", "Granted 12 XP"),
        ("psi-morphs", "Thick Hide", "Adjusted: Training"),
    ],
)
def test_an_export_is_imported_whole(player, game, custom, event):
    upload(player, (FROZEN / f"{game}.json").read_bytes())
    character = Character.objects.get()
    assert_whole(player, character)
    assert custom in [entry.name for entry in character.document.content if entry.source == "custom"]
    assert portraits.load_portrait(character).startswith(b"\xff\xd8")
    assert read_form_values(character).notes == "Ask about the key."
    assert character.file["choices"]["story"] == "Owes Zoë a favour."
    assert event in player.get(url("history", character)).text
    if game == "cradle":
        assert read_form_values(character).pools["gold_left"] == "19.5"


def test_a_campaign_is_imported_whole(player):
    upload(player, (FROZEN / "campaign.zip").read_bytes())
    campaign = Campaign.objects.get()
    bram, jar = campaign_characters(campaign)
    for character in (bram, jar):
        assert_whole(player, character)
    assert (campaign.rerolls, [entry.name for entry in campaign.all_entries()]) == ("never", ["Plating"])
    assert (get_approval(bram).state, jar.seat.npc, jar.seat.gm_notes) == ("none", True, "A traitor")


@pytest.mark.slow
def test_the_database_is_migrated_and_served(tmp_path):
    (tmp_path / "musterbook.sqlite3").write_bytes(gzip.decompress((FROZEN / "musterbook.sqlite3.gz").read_bytes()))
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))

    with serving(tmp_path, env={"DATABASE_URL": ""}) as server:

        def fetch(path, form=None):
            request = Request(server.url + path, form and urlencode(form).encode(), {"Authorization": "Bearer frozen"})
            with browser.open(request, timeout=PATIENCE) as answer:
                assert form or "sign-in" in path or "sign-in" not in answer.url
                return answer.read().decode(errors="replace")

        def api(path):
            return json.loads(fetch(f"/api/v1{path}"))

        def sign_in(name):
            [csrf] = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', fetch("/accounts/sign-in/"))
            fetch("/accounts/sign-in/", {"csrfmiddlewaretoken": csrf, "login": name, "password": "seven red lanterns"})

        sign_in("Ann")
        characters = {each["name"]: each for each in api("/characters")["items"]}
        assert characters.keys() == VALUES.keys() - {"The Jar"}
        for name, character in characters.items():
            path, (pool, left) = f"/characters/{character['id']}", LEFT[name]
            assert {key: character["values"][key] for key in VALUES[name]} == VALUES[name]
            assert character["finished"]
            assert {each["key"]: each["left"] for each in api(f"{path}/play")["pools"]}[pool] == left
            assert all(name in fetch(f"{path}/{page}") for page in PAGES)
        assert "JFIF" in fetch(f"/characters/{characters['Ilse Kade']['id']}/portrait.jpg")

        bram = characters["Bram Oake"]
        assert bram["approval"] == "approved"
        assert "Bram Oake" in fetch(f"/campaigns/{bram['campaign']}/")
        assert "Plating" in fetch(f"/campaigns/{bram['campaign']}/content/?q=Plating")
        assert [each["label"] for each in api(f"/campaigns/{bram['campaign']}/rolls")["items"]] == ["Luck"]
