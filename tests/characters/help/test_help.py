import re
from urllib.parse import urljoin

import pytest
from django.test import Client
from django.urls import reverse

from characters.help.guides import DOCS, find_guides
from characters.ui.terms import with_terms
from rulesets.core.game import games
from tests.characters.support import GAMES, Controls, text_of
from tests.support import FIFTH, fifth_game  # noqa: F401

pytestmark = pytest.mark.django_db


def test_the_top_bar_leads_a_visitor_to_help():
    assert reverse("help") in Controls(Client().get("/")).links


def test_help_lists_each_primer_and_players_guide():
    primers = {reverse("primer", args=[game]) for game in GAMES}
    guides = {reverse("guide", args=[f"players/{path.stem}"]) for path in DOCS.glob("players/*.md")}
    assert primers | guides <= set(Controls(Client().get(reverse("help"))).links)


@pytest.mark.parametrize("game", GAMES)
def test_a_visitor_reads_how_a_roll_works(game):
    assert games()[game].meanings.roll in text_of(Client().get(reverse("primer", args=[game])))


@pytest.mark.parametrize("fifth_game", [FIFTH.parents[1] / "frozen" / "games"], indirect=True)
def test_a_game_without_meanings_has_its_pitch_for_a_primer(fifth_game):  # noqa: F811
    assert fifth_game.pitch in text_of(Client().get(reverse("primer", args=[fifth_game.id])))


@pytest.mark.parametrize("name", find_guides())
def test_every_link_and_image_of_a_guide_leads_somewhere(name):
    here = reverse("guide", args=[name])
    article = re.search(r"(?s)<article.*</article>", Client().get(here).text)[0]
    for link in re.findall(r'<(?:a|img) (?:href|src)="((?!https?:)[^"]*)"', article):
        address, _, anchor = urljoin(here, link).partition("#")
        target = Client().get(address)
        assert link
        assert target.status_code == 200, link
        assert not anchor or f'id="{anchor}"' in target.text, link


@pytest.mark.parametrize("path", ["players/nothing", "../README", "developers/architecture", "games/chess"])
def test_nothing_else_is_served_as_help(path):
    assert Client().get(f"/help/{path}/").status_code == 404


def test_a_text_with_terms_stays_text():
    marked = with_terms("<b>3 CP</b>", games()["ail"])
    assert re.sub("</?button[^>]*>", "", marked) == "&lt;b&gt;3 CP&lt;/b&gt;"


@pytest.mark.parametrize("game", GAMES)
def test_each_term_on_a_page_opens_exactly_one_definition(game):
    page = Client().get(reverse("primer", args=[game])).text
    targets = set(re.findall(r'class="term" popovertarget="([^"]+)"', page))
    assert {page.count(f' id="{target}"') for target in targets} == {1}


def test_the_index_names_each_guides_sections(client):
    assert "Starting a character · " in client.get("/help/").text
