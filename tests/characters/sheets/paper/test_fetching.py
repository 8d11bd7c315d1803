import socket

import pytest
from weasyprint import HTML

from characters.sheets.paper import Paper, Printed, render
from characters.sheets.paper.engine import StaticFileFetcher
from characters.sheets.paper.stylesheets import STATIC
from rulesets.core.game import games
from tests.characters.sheets.paper.reading import Reading
from tests.characters.sheets.paper.samples import portrait, small


@pytest.fixture(autouse=True)
def _no_network(monkeypatch):
    """Should the guard ever fail, the request still goes nowhere."""
    for name in ("socket", "getaddrinfo"):
        monkeypatch.setattr(socket, name, lambda *args, **kwargs: pytest.fail("The network was asked."))


def test_our_own_static_files_are_loaded():
    for path in (STATIC / "paper" / "emblem.svg", games()["ail"].folder / "static" / "emblem.svg"):
        assert StaticFileFetcher().fetch(path.as_uri()).read() == path.read_bytes()


@pytest.mark.parametrize(
    "url",
    [
        (STATIC.parent / "pyproject.toml").as_uri(),
        f"{STATIC.as_uri()}/../pyproject.toml",
        f"{STATIC.as_uri()}/%2e%2e/pyproject.toml",
        (games()["ail"].folder / "book.json").as_uri(),
        "https://pictures.invalid/portrait.jpg",
        "data:text/css,p{color:red}",
    ],
)
def test_anything_else_is_refused(url):
    with pytest.raises(ValueError, match="only Musterbook's own static files"):
        StaticFileFetcher().fetch(url)


def test_a_page_cannot_show_another_file(tmp_path):
    (path := tmp_path / "private.jpg").write_bytes(portrait())
    page = f'<img src="{path.as_uri()}">'
    assert Reading(HTML(string=page).write_pdf()).images == 1
    assert Reading(HTML(string=page, url_fetcher=StaticFileFetcher()).write_pdf()).images == 0


def test_a_portrait_that_points_at_another_file_brings_nothing_in(tmp_path):
    (path := tmp_path / "private.jpg").write_bytes(portrait())
    drawing = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><image href="{path.as_uri()}"/></svg>'
    assert Reading(render([Printed(small("ail"), portrait=drawing.encode())], Paper())).images == 0
