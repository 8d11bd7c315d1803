"""A played campaign moves to an empty installation, and every page there says what it said."""

import re

import pytest
from django.urls import reverse
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from characters.history import views as history_views
from characters.models import Campaign, Character, User
from characters.services import hand_back
from characters.services.party import campaign_characters
from tests.characters.campaign_support import rolled_back
from tests.characters.support import GAMES, text_of, url
from tests.characters.test_roles import PAGES
from tests.characters.transfer.played_campaign import GM, MOVES, PLAYERS, PlayedCampaign, play_rich_campaign, sign_up
from tests.characters.transfer.support import download, upload

NOT_PAGES = re.compile("pdf|^play$|portrait$|archive|^file$|manifest|invitation|stream|events")
"""Downloads, streams, and the old address of the sheet, which only leads to it."""
OWN_PAST = ("history", "earlier_texts", "ledger", "career", "advance", "edit_portrait")
"""A player sees more on these than the GM, whose archive has only what a GM sees."""
MARKS = {
    r" \(imported\)": "",
    r"Imported \S+( \S+)? · [^·]+ · Revision \d+ View the sheet after: Imported ": "",
    r"(?i)\b(Server|Rolled here|Imported)\b": "Imported",
    r"/join/\S+": "",
}
"""The marks of an import, its own entry in each history, and the invitation, which is a secret."""
STAYS_BEHIND = re.compile(
    r'(?s)<form[^>]*/(?:undo|chance)/".*?</form>|<div id="news-.*?</div>|'
    r'<button[^>]*(?:id|value)="(?:un|re)do.*?</button>'
)
"""Undo, the second chances on the last roll, and the note of what the reader did last."""


@pytest.fixture(autouse=True)
def _histories_are_comparable(monkeypatch):
    monkeypatch.setattr(history_views, "ENTRIES", 1_000)
    monkeypatch.setattr(hand_back, "record_event", lambda *arguments: None)


def list_pages(kind):
    return [
        name
        for name, (arguments, who, _) in PAGES.items()
        if arguments == [kind] and who and not NOT_PAGES.search(name)
    ]


def list_character_paths(character, left_out=()):
    paths = {name: url(name, character) for name in list_pages("character") if name not in left_out}
    if not left_out:
        paths |= {each.income: f"{paths['ledger']}?account={each.income}" for each in character.game.accounts}
    return paths


def read(client, path):
    response = client.get(path, follow=True)
    response.content = STAYS_BEHIND.sub("", response.text)
    text = text_of(response) if response.status_code == 200 else str(response.status_code)
    for mark, replacement in MARKS.items():
        text = re.sub(mark, replacement, text)
    return text


def read_character(client, character, left_out=()):
    """Return the text of each of a character's pages, with two of its old sheets and all of its earlier texts."""
    paths = list_character_paths(character, left_out)
    if "history" in paths and (history := client.get(paths["history"])).status_code == 200:
        versions = [each.version for each in history.context["entries"] if each.title != "Imported"]
        paths |= {f"version {n}": url("version", character, versions[n].pk) for n in (len(versions) // 2, -1)}
        keys = client.get(paths["earlier_texts"]).context["fields"]
        paths |= {f"text {n}": f"{paths['earlier_texts']}?key={key}" for n, key in enumerate(keys)}
    return {name: read(client, path) for name, path in paths.items()}


def read_campaign(clients):
    """Return the text of every page, as the GM and as a player read it."""
    campaign = Campaign.objects.get()
    paths = {name: url(name, campaign) for name in list_pages("campaign")}
    paths |= {str(each): url("session", campaign, each.number) for each in campaign.sessions.all()}
    pages = {}
    for name in (GM, PLAYERS[0]):
        client = clients[name]
        # A player's characters outside the campaign, which "add_character" offers, are in their own download.
        pages |= {(name, page): read(client, paths[page]) for page in paths if name == GM or page != "add_character"}
        for number, character in enumerate(campaign_characters(campaign)):
            if name == GM or character.owner == client.user:
                has_own_past = name != GM and (
                    character.portrait_tag or character.versions.filter(event__startswith="Joined a")
                )
                read_pages = read_character(client, character, OWN_PAST if has_own_past else ())
                pages |= {(name, number, page): text for page, text in read_pages.items()}
    return pages | {name: read(clients[GM], reverse(name)) for name in ("home", "bin", "campaigns")}


def empty_the_installation():
    Campaign.objects.all().delete()
    User.objects.all().delete()
    assert not Character.objects.exists()


def move_house(played):
    """Import the GM's download into an empty installation, where the players join and get their characters back."""
    archive = download(played.clients[GM], reverse("account_archive"))
    empty_the_installation()
    clients = {name: sign_up(name) for name in played.clients}
    assert "Imported " in upload(clients[GM], archive).text
    campaign = Campaign.objects.get()
    for name in PLAYERS:
        member = campaign.members.create(user=clients[name].user)
        clients[GM].post(url("hand_back", campaign), {"player": name, "member": member.pk}, follow=True)
    return clients


def assert_same_pages(before, after):
    assert before.keys() == after.keys()
    for page in before:
        assert (page, after[page]) == (page, before[page])


@pytest.mark.slow
def test_a_campaign_in_which_everything_has_happened_reads_the_same(db):
    played = play_rich_campaign("cradle")
    before = read_campaign(played.clients)
    assert_same_pages(before, read_campaign(move_house(played)))


@pytest.mark.parametrize("game", GAMES)
@settings(
    max_examples=2,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.integers(0, 10**6))
def test_a_randomly_played_campaign_reads_the_same(db, game, seed):
    with rolled_back():
        played = PlayedCampaign(game, f"{game} {seed}")
        played.play(played.chance.choices(MOVES, k=14))
        before = read_campaign(played.clients)
        assert_same_pages(before, read_campaign(move_house(played)))


@pytest.mark.slow
def test_a_players_own_download_has_their_whole_past(db):
    def read_past(client):
        characters = client.user.characters.filter(deleted_at=None).order_by("created_at")
        others = set(list_pages("character")) - {"history", "earlier_texts", "ledger", "edit_portrait"}
        pages = {
            (n, *page) for n, each in enumerate(characters) for page in read_character(client, each, others).items()
        }
        # The campaign stays with its GM. The header names it, and an old sheet says what it would let be restored.
        pages = {(number, page, text) for number, page, text in pages if not page.startswith("version")}
        return {(number, page): re.sub(r".*? History (Campaign )?", "", text, count=1) for number, page, text in pages}

    client = play_rich_campaign("ail").clients[PLAYERS[0]]
    before = read_past(client)
    archive = download(client, reverse("account_archive"))
    empty_the_installation()
    upload(client := sign_up(PLAYERS[0]), archive)
    assert_same_pages(before, read_past(client))
